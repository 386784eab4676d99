/** In the order of their numbers: DD_INSERT is 0 and DD_REJECT is 3. */
export const ROW_FLAGS = ['insert', 'update', 'delete', 'reject'] as const;

export type RowFlag = (typeof ROW_FLAGS)[number];

export const FLAG_CODES: Record<RowFlag, number> = { insert: 0, update: 1, delete: 2, reject: 3 };

/** As in PowerCenter, a number that is not a flag means insert. */
export function flagOfCode(code: number): RowFlag {
  return ROW_FLAGS[code] ?? 'insert';
}
