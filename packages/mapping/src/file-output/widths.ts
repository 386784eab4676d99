import type { DataType, TypeKind } from '@rowloom/values';

const USUAL: Record<TypeKind, number> = {
  string: 50,
  integer: 11,
  bigint: 20,
  decimal: 40,
  double: 24,
  boolean: 1,
  date: 10,
  timestamp: 19,
  binary: 50,
};

/** The characters that any value of a type takes, where it has a limit. */
export function usualWidthOf(type: DataType): number {
  if (type.kind === 'string') return type.length ?? USUAL.string;
  if (type.kind === 'decimal')
    return 1 + Math.max(1, type.precision - type.scale) + (type.scale && type.scale + 1);
  if (type.kind !== 'timestamp') return USUAL[type.kind];
  return USUAL.timestamp + (type.precision && type.precision + 1) + (type.zoned ? 6 : 0);
}
