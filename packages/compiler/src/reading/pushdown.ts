import type { Typed } from '@rowloom/expression';
import type { ColumnShape } from '@rowloom/mapping';
import { type Scalar, sql } from '@rowloom/sql';
import { type DataType, familyOf, isWhole } from '@rowloom/values';

/** Whether the database finds at least the rows that are equal to a value of the port's type. */
export function isSearchable(column: ColumnShape, portType: DataType): boolean {
  if (!column.searchable || familyOf(column.type) !== familyOf(portType)) return false;
  return portType.kind === 'string'
    ? !portType.padded
    : isWhole(portType) || portType.kind === 'decimal';
}

/**
 * A condition for the database that keeps at least the rows that a portable filter keeps.
 * The filter is applied again afterwards, so this only saves transfer.
 */
export function supersetOf(
  filter: Typed,
  columnOf: (port: string) => ColumnShape,
): Scalar | undefined {
  switch (filter.kind) {
    case 'logical': {
      const parts = filter.operands.flatMap((operand) => supersetOf(operand, columnOf) ?? []);
      if (filter.operator === 'AND') return parts.length > 0 ? sql.and(parts) : undefined;
      return parts.length === filter.operands.length ? sql.or(parts) : undefined;
    }
    case 'not': {
      const test = nullTest(filter.operand, columnOf);
      return test && sql.not(test);
    }
    case 'comparison':
      return comparison(filter, columnOf);
    default:
      return nullTest(filter, columnOf);
  }
}

function nullTest(filter: Typed, columnOf: (port: string) => ColumnShape): Scalar | undefined {
  const subject = filter.kind === 'call' && filter.name === 'ISNULL' ? filter.args[0] : undefined;
  return subject?.kind === 'port' ? sql.isNull(sql.column(columnOf(subject.name).name)) : undefined;
}

function comparison(
  { left, operator, right }: Extract<Typed, { kind: 'comparison' }>,
  columnOf: (port: string) => ColumnShape,
): Scalar | undefined {
  if (left.kind !== 'port' || right.kind !== 'literal') return undefined;
  const column = columnOf(left.name);
  // A collation may order text otherwise, or find more texts equal, but never fewer.
  const isSafe = right.type.kind === 'string' ? operator === '=' : isWhole(right.type);
  if (!isSafe || !isSearchable(column, left.type)) return undefined;
  return sql.binary(sql.column(column.name), operator, sql.literal(right.text, right.type));
}
