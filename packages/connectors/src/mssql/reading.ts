import { mssql } from '@rowloom/sql';
import { type Cell, RowloomError } from '@rowloom/values';
import { binaryText, doubleText, singleText } from '../drivers/cell-text.ts';
import { nativeTypeOf } from '../drivers/shapes.ts';
import type { Stored, Wire } from './wire.ts';

/** The driver would round these through a double or a `Date`. The server's own text has every digit. */
const AS_TEXT = /^(?:decimal|numeric|date|time|datetime2|datetimeoffset)$/;
const TEXTS = /char$|text$/;
const MONEY_DIGITS = 4;

/** The places of the name, the type and the collation in a row of `sp_describe_first_result_set`. */
const DESCRIBED = { name: 2, native: 5, collation: 9 };

export interface ResultColumn {
  readonly name: string;
  readonly native: string;
  readonly collation: Cell;
}

/** A batch that has a query in `@query`. The cast keeps a long one whole. */
function withQuery(sql: string, statement: string): string {
  return `DECLARE @query NVARCHAR(MAX) = CAST(N'' AS NVARCHAR(MAX)) + ${mssql.text(sql)};\n${statement}`;
}

export function plainText(value: Stored): Cell {
  if (value === null || typeof value === 'string') return value;
  if (value instanceof Date) return value.toISOString().replace('T', ' ').slice(0, -1);
  return Buffer.isBuffer(value) ? binaryText(value) : doubleText(Number(value));
}

/** For a batch that gives only names and whole numbers. */
export async function plainRows(wire: Wire, sql: string): Promise<Cell[][]> {
  const rows: Cell[][] = [];
  for await (const batch of wire.batch(sql)) for (const row of batch) rows.push(row.map(plainText));
  return rows;
}

export async function resultColumnsOf(wire: Wire, sql: string): Promise<ResultColumn[]> {
  const rows = await plainRows(
    wire,
    withQuery(sql, 'EXECUTE sys.sp_describe_first_result_set @query, NULL, 0'),
  );
  return rows.map((row) => ({
    name: row[DESCRIBED.name] ?? '',
    native: row[DESCRIBED.native] ?? 'unknown',
    collation: row[DESCRIBED.collation] ?? null,
  }));
}

function moneyText(bytes: Buffer): string {
  const units = bytes.readBigInt64BE();
  const digits = String(units < 0n ? -units : units).padStart(MONEY_DIGITS + 1, '0');
  return `${units < 0n ? '-' : ''}${digits.slice(0, -MONEY_DIGITS)}.${digits.slice(-MONEY_DIGITS)}`;
}

interface Passage {
  /** The type that the server is to send it as. */
  readonly sent: string;
  readonly isConverted?: boolean;
  read(value: Stored): Cell;
}

function passageOf({ name: column, native }: ResultColumn): Passage {
  const { name } = nativeTypeOf(native);
  if (name === 'sql_variant' || name === 'unknown')
    throw new RowloomError(
      'unreadable-type',
      `The type of ${column} cannot be read without loss. Cast it in a query.`,
    );
  // The text of money has only two places, and its bytes count ten thousandths.
  if (name === 'money')
    return {
      sent: 'BINARY(8)',
      isConverted: true,
      read: (value) => (Buffer.isBuffer(value) ? moneyText(value) : null),
    };
  if (name === 'datetimeoffset')
    return {
      sent: 'NVARCHAR(40)',
      isConverted: true,
      read: (value) => plainText(value)?.replace(/ (?=[+-])/, '') ?? null,
    };
  if (AS_TEXT.test(name)) return { sent: 'NVARCHAR(50)', isConverted: true, read: plainText };
  if (name === 'real')
    return { sent: native, read: (value) => (value === null ? null : singleText(Number(value))) };
  if (name === 'timestamp') return { sent: 'BINARY(8)', read: plainText };
  return { sent: TEXTS.test(name) ? 'NVARCHAR(MAX)' : native, read: plainText };
}

/** The query runs as it is, and the server converts its result on the way out. */
export async function* exactRows(wire: Wire, sql: string): AsyncGenerator<Cell[][]> {
  const passages = (await resultColumnsOf(wire, sql)).map(passageOf);
  const declared = passages.map(({ sent }, at) => `c${at} ${sent}`).join(', ');
  const batch = passages.some(({ isConverted }) => isConverted)
    ? withQuery(sql, `EXECUTE (@query) WITH RESULT SETS ((${declared}))`)
    : sql;
  for await (const rows of wire.batch(batch))
    yield rows.map((row) => passages.map(({ read }, at) => read(row[at] ?? null)));
}
