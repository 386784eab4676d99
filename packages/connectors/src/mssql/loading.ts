import { mssql, quoteNames, quoteTable, type TableName } from '@rowloom/sql';
import type { Cell } from '@rowloom/values';
import { nativeTypeOf } from '../drivers/shapes.ts';
import type { Batches } from '../drivers/tab-lines.ts';
import { refusal } from './errors.ts';
import { plainRows, type ResultColumn, resultColumnsOf } from './reading.ts';
import { BYTES } from './types.ts';
import { TURN, type Wire } from './wire.ts';

const TEXTS = '#rowloom_texts';

/** Returns the number of rows that a statement changed, without those of its triggers. */
export async function changedBy(wire: Wire, sql: string): Promise<number> {
  return Number((await plainRows(wire, `${sql}\n;SELECT ROWCOUNT_BIG()`)).at(-1)?.[0]);
}

/** Lets an insert give its own values to an identity column, if it has one among its columns. */
export async function withIdentity(
  wire: Wire,
  table: TableName,
  columns: readonly string[],
  work: () => Promise<number>,
): Promise<number> {
  const name = quoteTable(table);
  const [[identity] = []] = await plainRows(
    wire,
    `SELECT name FROM sys.identity_columns WHERE object_id = OBJECT_ID(${mssql.text(name)})`,
  );
  if (!identity || !columns.includes(identity)) return work();
  await plainRows(wire, `SET IDENTITY_INSERT ${name} ON`);
  return work().finally(() => plainRows(wire, `SET IDENTITY_INSERT ${name} OFF`));
}

interface Conversion {
  readonly value: string;
  /** A condition that is true of a text that the column cannot hold as it is. */
  readonly misfits?: string;
}

/** A conversion drops what follows an identifier, rounds a time of day, and makes midnight of empty text. */
function isAltered(type: string, text: string, value: string): string {
  const fails = `${value} IS NULL`;
  if (type === 'uniqueidentifier')
    return `(${fails} OR LEN(REPLACE(REPLACE(${text}, '{', ''), '}', '')) > 36)`;
  if (type === 'time')
    return `(${fails} OR ${text} = '' OR ${value} <> TRY_CONVERT(TIME, ${text}))`;
  return fails;
}

/** Texts and bytes are given no length, since CONVERT would cut them and an INSERT refuses to. */
function conversionOf({ native, collation }: ResultColumn, text: string): Conversion {
  const { name } = nativeTypeOf(native);
  if (/^n(?:var)?char$|^ntext$/.test(name)) return { value: text };
  if (/^(?:var)?char$|^text$/.test(name)) {
    // A character that the code page lacks would become a question mark.
    const value = `CONVERT(VARCHAR(MAX), ${text} COLLATE ${collation})`;
    return {
      value,
      misfits: `CONVERT(VARBINARY(MAX), CONVERT(NVARCHAR(MAX), ${value})) <> CONVERT(VARBINARY(MAX), ${text})`,
    };
  }
  if (BYTES.test(name)) {
    const bytes = `CONVERT(VARBINARY(MAX), SUBSTRING(${text}, 3, 2147483647), 2)`;
    return { value: /binary|image/.test(name) ? bytes : `CONVERT(${native}, ${bytes})` };
  }
  // A conversion that fails would end the whole transaction.
  const given = /^(?:small)?datetime$/.test(name) ? `TRY_CONVERT(DATETIME2, ${text})` : text;
  const value = `TRY_CONVERT(${name === 'sql_variant' ? 'NVARCHAR(4000)' : native}, ${given})`;
  return { value, misfits: `${text} IS NOT NULL AND ${isAltered(name, text, value)}` };
}

async function* numbered(batches: Batches): AsyncGenerator<(Cell | number)[]> {
  let turn = 0;
  for await (const batch of batches) for (const row of batch) yield [++turn, ...row];
}

/** The driver writes decimals and times with loss, so all goes in bulk as text, and the server converts it. */
export async function insertTexts(
  wire: Wire,
  table: TableName,
  columns: readonly string[],
  rows: Batches,
): Promise<number> {
  const natives = await resultColumnsOf(
    wire,
    `SELECT ${quoteNames(columns)} FROM ${quoteTable(table)}`,
  );
  const conversions = natives.map((column, at) => conversionOf(column, `c${at}`));
  const texts = columns.map((_, at) => `c${at} NVARCHAR(MAX) COLLATE DATABASE_DEFAULT NULL`);
  await plainRows(wire, `DROP TABLE IF EXISTS ${TEXTS}`);
  await plainRows(wire, `CREATE TABLE ${TEXTS} (${TURN} INT NOT NULL, ${texts.join(', ')})`);
  await wire.bulk(TEXTS, columns.length, numbered(rows));

  const tests = conversions.flatMap(({ misfits }, at) =>
    misfits ? `WHEN ${misfits} THEN ${at}` : [],
  );
  const [[misfit] = []] =
    tests.length > 0
      ? await plainRows(wire, `SELECT MIN(CASE ${tests.join(' ')} END) FROM ${TEXTS}`)
      : [];
  const refused = typeof misfit === 'string' ? natives[Number(misfit)] : undefined;
  if (refused)
    throw refusal(wire.name, `${refused.name} is ${refused.native}, and cannot hold it.`, [
      refused.name,
    ]);

  const values = conversions.map(({ value }) => value).join(', ');
  const insert = `${mssql.insert(quoteTable(table), quoteNames(columns))} SELECT ${values} FROM ${TEXTS} ORDER BY ${TURN}`;
  return withIdentity(wire, table, columns, () => changedBy(wire, insert));
}
