import type { Narrowing, Read } from '@rowloom/compiler';
import { Printer, quoteName, type Scalar, select, sql } from '@rowloom/sql';
import { BIGINT, type Cell, INTEGER, STRING } from '@rowloom/values';
import type { Executor } from './executor.ts';
import type { Readers } from './readers.ts';

/** So many keys are sent whatever the size of the table. */
const FEW_KEYS = 5000;
export const MOST_KEYS = 100_000;
/** Finding a row by its key costs about as much as reading so many in order. */
const ROWS_PER_KEY = 10;

export const SENDABLE: Record<Narrowing['form'], RegExp> = {
  text: /^[^\0]{0,500}$/,
  whole: /^-?\d{1,18}$/,
  uuid: /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/,
};

/** A condition that finds a lookup's rows by the keys of a source, if that is quicker than reading them all. */
export async function narrowed(
  read: Read,
  { column, form, source, key }: Narrowing,
  executor: Executor,
  readers: Readers,
  sourceRows = Infinity,
): Promise<Scalar | undefined> {
  const distinct = `SELECT DISTINCT CAST(${quoteName(key)} AS TEXT) AS k FROM ${quoteName(source)}`;
  if (sourceRows > FEW_KEYS) {
    const [[counted] = []] = await executor.rows(`SELECT count(*) FROM (${distinct})`);
    const count = Number(counted);
    if (count > MOST_KEYS) return undefined;
    if (count > FEW_KEYS && !(await hasMoreRows(read, count * ROWS_PER_KEY, readers)))
      return undefined;
  }
  const keys = (await executor.rows(`${distinct} ORDER BY k`)).map(([text]) => text ?? null);
  return keysAmong(column, form, keys);
}

/** Undefined if one of the keys cannot be sent. */
export function keysAmong(
  column: string,
  form: Narrowing['form'],
  keys: readonly Cell[],
): Scalar | undefined {
  const texts = keys.filter((text) => text !== null);
  if (!texts.every((text) => SENDABLE[form].test(text))) return undefined;
  const values = texts.map((text) =>
    sql.literal(text, form !== 'whole' ? STRING : text.length < 10 ? INTEGER : BIGINT),
  );
  const found = sql.among(sql.column(column), values);
  return keys.includes(null) ? sql.or([found, sql.isNull(sql.column(column))]) : found;
}

/** Counting stops where the answer is known, so that the cost follows the keys. */
function hasMoreRows({ connection, from }: Read, rows: number, readers: Readers): Promise<boolean> {
  const probe = select({ columns: [], from, limit: 1, offset: rows });
  return readers.with(connection, async (reader) => {
    if (reader.dialect.longestList) return false;
    const found = await reader.query(new Printer(reader.dialect).query(probe));
    return found.length > 0;
  });
}
