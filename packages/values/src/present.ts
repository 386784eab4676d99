/** For a value that the surrounding code guarantees. Its absence is a fault in Rowloom. */
export function present<T>(value: T | undefined | null, what = 'a value'): T {
  if (value === undefined || value === null) throw new Error(`Internal error: ${what} is missing.`);
  return value;
}
