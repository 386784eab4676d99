import { createReadStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { fieldText } from '@rowloom/compiler';
import type { FileOutput, OutputField } from '@rowloom/mapping';
import { duckdb, Printer, quoteName, quoteText, type Scalar, sql } from '@rowloom/sql';
import { type Cell, type DataType, STRING } from '@rowloom/values';
import type { Changes } from '../../writer/changes.ts';
import { inExecutor } from '../../writer/changes.ts';

const READ_BYTES = 4 * 1024 * 1024;

/** An embedded DuckDB, which can write only in its scratch folder. */
export interface RowEngine {
  /** Returns the number of rows written. */
  run(sql: string): Promise<number>;
  rows(sql: string): Promise<Cell[][]>;
  scratchFile(): string;
  newName(): string;
}

/** A field, with the type of the values that it gets, and the name under which queries give them. */
export interface Field extends OutputField {
  readonly id: string;
}

/** The rows of one file. */
export interface FileRows {
  readonly executor: RowEngine;
  readonly fields: readonly Field[];
  readonly count: number;
  /** For one part after another. There is at least one. */
  readonly queries: readonly string[];
  onRows(count: number): void;
}

/** The name under which queries give the value that names the file of a row. */
export const NAMING = 'naming';

export function printed(scalar: Scalar): string {
  return new Printer(duckdb).scalar(scalar);
}

export function textOf(field: Field): string {
  return printed(fieldText(sql.column(field.id), field.type, field));
}

function fieldsOf({ fields }: FileOutput, typeOf: (field: OutputField) => DataType): Field[] {
  return fields.map((field, at) => ({ ...field, type: typeOf(field), id: `c${at}` }));
}

function queryOf(fields: readonly Field[], cells: readonly Cell[]): string {
  const values = fields.map(
    ({ id, type }, at) =>
      `${printed(sql.cast(sql.literal(cells[at] ?? null, type), type))} AS ${id}`,
  );
  return `SELECT ${values.join(', ')}`;
}

/** Rows that are at hand, in their exact text forms. */
export function givenRows(
  executor: RowEngine,
  output: FileOutput,
  rows: readonly (readonly Cell[])[],
): FileRows {
  const fields = fieldsOf(output, ({ type }) => type);
  const query = rows.map((cells) => queryOf(fields, cells)).join(' UNION ALL ');
  return {
    executor,
    fields,
    count: rows.length,
    queries: [query || `${queryOf(fields, [])} WHERE false`],
    onRows() {},
  };
}

/** The names of the fields, as one row of text. */
export function headerRow({ executor }: FileRows, output: FileOutput): FileRows {
  const fields = output.fields.map((field) => ({ ...field, type: STRING, align: 'left' as const }));
  const names = fields.map(({ name }) => name);
  return givenRows(executor, { ...output, fields }, [names]);
}

/** A column that a target leaves unlinked is NULL. */
export function rowsOf(changes: Changes, output: FileOutput, onRows: FileRows['onRows']): FileRows {
  const { plan, batches, executor } = changes;
  const columns = new Map(plan.columns.map((one) => [one.column, one]));
  const fields = fieldsOf(output, ({ name, type }) => columns.get(name)?.type ?? type);
  const queries = batches.flatMap(({ rows, sets, range }) => {
    const sourceOf = (name: string | undefined, type: DataType): string => {
      const column = name !== undefined && sets.includes(name) && columns.get(name);
      return column ? quoteName(column.name) : printed(sql.cast(sql.nothing(type), type));
    };
    const values = fields.map(({ name, type, id }) => `${sourceOf(name, type)} AS ${id}`);
    if (output.nameColumn !== undefined)
      values.push(`${sourceOf(output.nameColumn, STRING)} AS ${NAMING}`);
    return inExecutor(rows(sets, range))
      .queries(output.format.kind !== 'parquet')
      .map((query) => `SELECT ${values.join(', ')} FROM (${query})`);
  });
  const count = batches.reduce((sum, batch) => sum + batch.count, 0);
  return count > 0 ? { executor, fields, count, queries, onRows } : givenRows(executor, output, []);
}

/** The same rows, from one query. */
export function inOnePart(rows: FileRows): FileRows {
  return { ...rows, queries: [rows.queries.map((query) => `(${query})`).join(' UNION ALL ')] };
}

/** The bytes that DuckDB writes for some values of each row. It writes each part while the one before is read. */
export async function* copied(
  { executor, queries, onRows }: FileRows,
  values: readonly string[],
  options: string,
): AsyncGenerator<Buffer> {
  const write = (query: string): Promise<{ path: string; count: number }> => {
    const path = executor.scratchFile();
    const written = executor
      .run(`COPY (SELECT ${values.join(', ')} FROM (${query})) TO ${quoteText(path)} (${options})`)
      .then((count) => ({ path, count }));
    // A failure is seen when the part's turn comes. Until then it must not count as unhandled.
    written.catch(() => {});
    return written;
  };
  let next = write(queries[0] ?? '');
  for (const following of [...queries.slice(1), undefined]) {
    const { path, count } = await next;
    if (following) next = write(following);
    yield* createReadStream(path, { highWaterMark: READ_BYTES });
    await rm(path);
    onRows(count);
  }
}

export function csvOptions(lineEnd: string | undefined): string {
  return `FORMAT csv, HEADER false, NEW_LINE '${lineEnd === 'crlf' ? '\\r\\n' : '\\n'}'`;
}

/** A line for each row, which has some texts end to end. A NULL among them counts as empty. */
export function linesOf(
  rows: FileRows,
  texts: readonly string[],
  lineEnd?: string,
): AsyncGenerator<Buffer> {
  return copied(
    rows,
    [`concat(${texts.join(', ')})`],
    `${csvOptions(lineEnd)}, QUOTE '', ESCAPE ''`,
  );
}
