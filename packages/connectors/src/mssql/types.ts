import type { ColumnShape } from '@rowloom/mapping';
import { BIGINT, BINARY, BOOLEAN, DATE, DOUBLE, decimal, INTEGER, STRING } from '@rowloom/values';
import {
  columnOf,
  decimalOf,
  nativeTypeOf,
  passing,
  SMALLINT,
  timestampOf,
} from '../drivers/shapes.ts';

const FINITE = ['no-infinity'] as const;

/** Those of the CLR pass through as their bytes. A `timestamp` is a row version. */
export const BYTES = /^(?:(?:var)?binary|image|timestamp|geography|geometry|hierarchyid)$/;

const PLAIN: Readonly<Record<string, Partial<ColumnShape>>> = {
  bit: { type: BOOLEAN },
  tinyint: { type: SMALLINT },
  smallint: { type: SMALLINT },
  int: { type: INTEGER },
  bigint: { type: BIGINT },
  money: { type: decimal(19, 4) },
  smallmoney: { type: decimal(10, 4) },
  float: { type: DOUBLE, limits: FINITE },
  real: { type: { kind: 'double', single: true }, limits: FINITE },
  date: { type: DATE },
  // These round to a 300th of a second, and to a minute.
  datetime: { type: timestampOf(3), respelledAs: 'datetime' },
  smalldatetime: { type: timestampOf(0), respelledAs: 'smalldatetime' },
  uniqueidentifier: passing('uuid'),
  text: passing(),
  ntext: passing(),
};

function traitsOf(native: string): Partial<ColumnShape> {
  const { name, size, scale } = nativeTypeOf(native);
  if (BYTES.test(name))
    return { type: BINARY, respelledAs: name === 'binary' ? native : undefined };
  switch (name) {
    case 'decimal':
    case 'numeric':
      return decimalOf(size ?? 18, scale ?? 0);
    case 'datetime2':
      return { type: timestampOf(size ?? 7) };
    case 'datetimeoffset':
      // It comes with its own offset, which only the plan's reading of text heeds.
      return { type: timestampOf(size ?? 7, true), enforced: false };
    case 'char':
    case 'nchar':
      return { type: { kind: 'string', length: size, padded: true } };
    case 'varchar':
    case 'nvarchar':
      return { type: size ? { kind: 'string', length: size } : STRING };
    default:
      return PLAIN[name] ?? passing(native);
  }
}

/** @param native as `sp_describe_first_result_set` spells it */
export function columnOfType(name: string, native: string): ColumnShape {
  return columnOf(name, traitsOf(native));
}
