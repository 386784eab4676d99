const SINGLE_DIGITS = [6, 7, 8, 9];

export function binaryText(bytes: Buffer): string {
  return `\\x${bytes.toString('hex')}`;
}

export function doubleText(value: number): string {
  return Object.is(value, -0) ? '-0' : String(value);
}

/** A driver widens a single-precision number, and 1.1 then shows as 1.100000023841858. */
export function singleText(value: number): string {
  const shortest = SINGLE_DIGITS.map((digits) => Number(value.toPrecision(digits))).find(
    (near) => Math.fround(near) === value,
  );
  return doubleText(shortest ?? value);
}
