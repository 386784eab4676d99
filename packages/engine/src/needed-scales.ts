import type { TableShape } from '@rowloom/mapping';
import { fields, fromTable, Printer, select } from '@rowloom/sql';
import {
  asDecimal,
  decimal,
  FLOATING_DECIMAL,
  isUndeclaredDecimal,
  MAX_PRECISION,
} from '@rowloom/values';
import type { Reader } from './readers.ts';

const SAMPLED_ROWS = 1000;
/** That of a quotient in PostgreSQL. */
const LEAST_WIDE_SCALE = 20;

/** Marks the decimals without a scale whose first values have more places than such a column is read with. */
export async function withNeededScales(session: Reader, shape: TableShape): Promise<TableShape> {
  const open = shape.columns.filter(({ type }) => isUndeclaredDecimal(type));
  if (open.length === 0) return shape;
  const columns = fields(...open.map(({ name }) => name));
  const from = fromTable({ schema: shape.schema, name: shape.name });
  const rows = await session.query(
    new Printer(session.dialect).query(select({ columns, from, limit: SAMPLED_ROWS })),
  );
  const mostOf = (at: number, part: RegExp): number =>
    Math.max(0, ...rows.map((row) => part.exec(row[at] ?? '')?.[1]?.length ?? 0));
  return {
    ...shape,
    columns: shape.columns.map((column) => {
      const at = open.indexOf(column);
      const [whole, places] = [mostOf(at, /^-?0*(\d*)/), mostOf(at, /\.(\d*?)0*$/)];
      if (places <= asDecimal(FLOATING_DECIMAL).scale || whole + places > MAX_PRECISION)
        return column;
      const scale = Math.max(places, Math.min(LEAST_WIDE_SCALE, MAX_PRECISION - whole));
      return { ...column, needed: decimal(MAX_PRECISION, scale) };
    }),
  };
}
