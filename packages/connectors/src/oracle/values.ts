import { quoteName, quoteNames, quoteTable, type TableName } from '@rowloom/sql';
import { type Cell, RowloomError } from '@rowloom/values';
import { binaryText, doubleText, singleText } from '../drivers/cell-text.ts';
import { nativeTypeOf } from '../drivers/shapes.ts';
import type { Batches } from '../drivers/tab-lines.ts';
import type { BindKind, ResultColumn, Stored, Wire } from './wire.ts';

const CHARSET = "SELECT value FROM nls_database_parameters WHERE parameter = 'NLS_CHARACTERSET'";
const SECONDS = 'YYYY-MM-DD HH24:MI:SS';
const FRACTION = `${SECONDS}.FF9`;
const OFFSET = `${FRACTION}TZH:TZM`;

/** The driver would make a `Date` of a time, and parse an interval or JSON. Undefined if it gives the value as it is. */
function textOf({ name: column, native }: ResultColumn): string | undefined {
  const [value, { name }] = [quoteName(column), nativeTypeOf(native)];
  const era = ` || CASE WHEN ${value} < DATE '0001-01-01' THEN ' BC' END`;
  if (name === 'date') return `TO_CHAR(${value}, '${SECONDS}')${era}`;
  if (name === 'timestamp') return `TO_CHAR(${value}, '${FRACTION}')${era}`;
  if (name.startsWith('timestamp'))
    return `TO_CHAR(CAST(${value} AS TIMESTAMP(9) WITH TIME ZONE), '${OFFSET}')${era}`;
  if (name.startsWith('interval')) return `TO_CHAR(${value})`;
  if (name === 'vector') return `VECTOR_SERIALIZE(${value} RETURNING CLOB)`;
  return name === 'json' ? `JSON_SERIALIZE(${value} RETURNING CLOB)` : undefined;
}

function cellOf(value: Stored, { name, native }: ResultColumn): Cell {
  if (value === null || typeof value === 'string') return value;
  if (Buffer.isBuffer(value)) return binaryText(value);
  if (typeof value === 'boolean') return String(Number(value));
  if (typeof value === 'number')
    return native === 'BINARY_FLOAT' ? singleText(value) : doubleText(value);
  throw new RowloomError(
    'unreadable-type',
    `${name} is an object, which cannot be read. Take it apart in a query.`,
  );
}

export async function* exactRows(wire: Wire, sql: string): AsyncGenerator<Cell[][]> {
  const columns = await wire.columnsOf(sql);
  const texts = columns.map(textOf);
  const values = columns.map(({ name }, at) => texts[at] ?? quoteName(name));
  const query = texts.some(Boolean) ? `SELECT ${values.join(', ')} FROM (${sql})` : sql;
  for await (const rows of wire.rows(query))
    yield rows.map((row) => columns.map((column, at) => cellOf(row[at] ?? null, column)));
}

/** For a query that gives only texts and numbers. */
export async function plainRows(wire: Wire, sql: string): Promise<Cell[][]> {
  const all: Cell[][] = [];
  for await (const rows of wire.rows(sql))
    for (const row of rows) all.push(row.map((value) => (value === null ? null : String(value))));
  return all;
}

/** With every part that a mask names. */
function wholeTime(text: string, zoned: boolean): string {
  const [, day, time = ' 00:00:00', fraction = '.0', offset = '+00:00'] =
    /^(\d{4}-\d\d-\d\d)( [\d:]+)?(\.\d+)?([+-].*)?$/.exec(text) ?? [];
  return day === undefined ? text : day + time + fraction + (zoned ? offset : '');
}

interface Binding {
  value(placeholder: string): string;
  bound(text: string): string | Buffer;
  readonly kind?: BindKind;
}

function bindingOf({ native }: ResultColumn): Binding {
  const { name } = nativeTypeOf(native);
  const plain = { value: (placeholder: string) => placeholder, bound: (text: string) => text };
  if (/raw$|^blob$/.test(name))
    return { ...plain, bound: (text) => Buffer.from(text.slice(2), 'hex'), kind: 'bytes' };
  if (name === 'date' || name === 'timestamp')
    return {
      value: (text) => `TO_TIMESTAMP(${text}, '${FRACTION}')`,
      bound: (text) => wholeTime(text, false),
    };
  if (name.startsWith('timestamp'))
    return {
      value: (text) => `TO_TIMESTAMP_TZ(${text}, '${OFFSET}')`,
      bound: (text) => wholeTime(text, true),
    };
  if (name.startsWith('binary_'))
    return {
      value: (text) => `TO_${name.toUpperCase()}(${text})`,
      bound: (text) => text.toUpperCase().replace('INFINITY', 'INF'),
    };
  const kind = /^n(?:var)?char|^nclob/.test(name) ? 'national' : undefined;
  return /^n?char$/.test(name)
    ? { ...plain, kind, bound: (text) => text || ' ' }
    : { ...plain, kind };
}

/** By arrays of texts. The direct path would commit by itself. */
export async function insertTexts(
  wire: Wire,
  table: TableName,
  columns: readonly string[],
  batches: Batches,
): Promise<number> {
  const bindings = (
    await wire.columnsOf(`SELECT ${quoteNames(columns)} FROM ${quoteTable(table)}`)
  ).map(bindingOf);
  const values = bindings.map(({ value }, at) => value(`:${at + 1}`));
  const insert = `INSERT INTO ${quoteTable(table)} (${quoteNames(columns)}) VALUES (${values.join(', ')})`;
  const [[charset] = []] = await plainRows(wire, CHARSET);
  let stored = 0;
  for await (const batch of batches) {
    const rows = batch.map((row) =>
      bindings.map(({ bound }, at) => (typeof row[at] === 'string' ? bound(row[at]) : null)),
    );
    // A character that the database lacks is an error in national text, and else becomes a question mark.
    const mayLose = (at: number): boolean =>
      charset !== 'AL32UTF8' && batch.some((row) => /[^\0-~]/.test(row[at] ?? ''));
    const kinds = bindings.map(({ kind }, at) => kind ?? (mayLose(at) ? 'national' : 'text'));
    stored += await wire.runMany(insert, rows, kinds);
  }
  return stored;
}
