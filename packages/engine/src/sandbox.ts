import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type DuckDBConnection, DuckDBInstance, StatementType } from '@duckdb/node-api';
import type { UserQuery } from '@rowloom/compiler';
import { CLOSED_SETTINGS } from '@rowloom/connectors';
import { didYouMean } from '@rowloom/expression';
import { findByName, freeName } from '@rowloom/mapping';
import { duckdb, quoteName, quoteText } from '@rowloom/sql';
import { type DataType, messageOf, RowloomError } from '@rowloom/values';

const RESULT = 'rowloom result';

/** The port types of DuckDB's types. Any other becomes text. */
const PORT_TYPES: readonly (readonly [RegExp, string])[] = [
  [/^(?:U?TINYINT|U?SMALLINT|INTEGER)$/, 'integer'],
  [/^(?:UINTEGER|BIGINT)$/, 'bigint'],
  [/^(?:UBIGINT|U?HUGEINT)$/, 'decimal(38,0)'],
  [/^(?:DECIMAL\(\d+,\d+\)|BOOLEAN|DATE)$/, '$&'],
  [/^(?:FLOAT|DOUBLE)$/, 'double'],
  [/^TIMESTAMP WITH TIME ZONE$/, 'timestamptz'],
  [/^TIMESTAMP(?:_\w+)?$/, 'timestamp'],
  [/^BLOB$/, 'binary'],
];

export interface QueryColumn {
  readonly name: string;
  readonly type: string;
}

export function portTypeOf(type: string): string {
  const [pattern, port] = PORT_TYPES.find(([one]) => one.test(type)) ?? [/.*/s, 'string'];
  return type.replace(pattern, port).toLowerCase();
}

/**
 * A DuckDB of its own for the query of a SQL node. It holds the node's inputs and nothing else, and reaches
 * no file outside its folder. It has one thread, so that rows and sums come out alike on every machine.
 */
async function inSandbox<T>(
  folder: string,
  work: (connection: DuckDBConnection) => Promise<T>,
): Promise<T> {
  const instance = await DuckDBInstance.create(':memory:', {
    ...CLOSED_SETTINGS,
    threads: '1',
    memory_limit: '384MB',
    temp_directory: join(folder, 'spill'),
  });
  const connection = await instance.connect();
  try {
    await connection.run(`
      SET TimeZone = 'UTC';
      SET Calendar = 'gregorian';
      SET allowed_directories = [${quoteText(folder)}];
      SET enable_external_access = false;
      SET lock_configuration = true`);
    return await work(connection);
  } catch (error) {
    if (error instanceof RowloomError) throw error;
    const [cause] = messageOf(error)
      .replace(/^Failed to \w+ \w+: /, '')
      .split(/\n+LINE \d/);
    throw new RowloomError(
      'query',
      `The query failed. ${cause
        ?.replace(/Did you mean "(?:\w+\.)?(?:pg|sqlite|duckdb|pragma)_\w+"\?/, '')
        .replace(/\s+/g, ' ')
        .trim()}`,
      {
        field: 'query',
      },
    );
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

/** Makes the query a view, if it is one SELECT, and returns its columns with DuckDB's names of their types. */
async function defineResult(connection: DuckDBConnection, text: string): Promise<QueryColumn[]> {
  const statements = await connection.extractStatements(text);
  if (
    statements.count !== 1 ||
    (await statements.prepare(0)).statementType !== StatementType.SELECT
  ) {
    // DuckDB makes two statements of a PIVOT that has to find its own columns.
    const hint = /\bpivot/i.test(text)
      ? ' A PIVOT must list its values, as in ON year IN (2025, 2026).'
      : '';
    throw new RowloomError('query', `The query must be one SELECT.${hint}`, { field: 'query' });
  }
  await connection.run(`CREATE VIEW ${quoteName(RESULT)} AS ${text}`);
  const described = await connection.runAndReadAll(`DESCRIBE ${quoteName(RESULT)}`);
  return described.getRows().map(([name, type]) => ({ name: String(name), type: String(type) }));
}

/** The ports for a query's columns, under the names that it knows them by. */
function portsOf(columns: readonly QueryColumn[]): (QueryColumn & { column: QueryColumn })[] {
  const taken: string[] = [];
  return columns.map((column) => {
    taken.push(freeName(column.name, taken));
    return { name: taken.at(-1) ?? '', type: portTypeOf(column.type), column };
  });
}

/** A column in the text form that a link would give it. */
function asText({ name, type }: QueryColumn): string {
  const value = quoteName(name);
  if (type === 'BLOB') return `'\\x' || lower(hex(${value}))`;
  return `CAST(${type === 'BOOLEAN' ? `CAST(${value} AS INTEGER)` : value} AS TEXT)`;
}

export interface QueryRequest {
  readonly text: string;
  readonly tables: readonly {
    readonly name: string;
    readonly columns: readonly { readonly name: string; readonly type: DataType }[];
  }[];
  readonly scratch: string;
}

/** The ports that a SQL node's query gives. */
export function describeUserQuery({ text, tables, scratch }: QueryRequest): Promise<QueryColumn[]> {
  return inSandbox(scratch, async (connection) => {
    for (const { name, columns } of tables) {
      const list = columns.map(
        (column) => `${quoteName(column.name)} ${duckdb.valueType(column.type)}`,
      );
      await connection.run(`CREATE TABLE ${quoteName(name)} (${list.join(', ')})`);
    }
    return portsOf(await defineResult(connection, text)).map(({ name, type }) => ({ name, type }));
  });
}

/**
 * Runs a SQL node's query. Rows go in and come out as Parquet files in a new folder.
 * @param hooks write the rows of the table at a position, and take in the result
 */
export async function runUserQuery(
  { text, tables, results }: UserQuery,
  scratch: string,
  hooks: {
    give(position: number, path: string): Promise<unknown>;
    take(path: string): Promise<unknown>;
  },
): Promise<void> {
  const folder = await mkdtemp(join(scratch, 'query-'));
  const pathOf = (name: string | number): string => join(folder, `${name}.parquet`);
  for (const position of tables.keys()) await hooks.give(position, pathOf(position));
  await inSandbox(folder, async (connection) => {
    for (const [position, { name }] of tables.entries())
      await connection.run(
        `CREATE VIEW ${quoteName(name)} AS FROM read_parquet(${quoteText(pathOf(position))}, hive_partitioning = false)`,
      );
    const ports = portsOf(await defineResult(connection, text));
    const texts = results.map(({ name, column: port }) => {
      const found = findByName(ports, port)?.column;
      if (!found) {
        const hint = didYouMean(
          port,
          ports.map((one) => one.name),
        );
        throw new RowloomError(
          'unknown-column',
          `The query has no column ${port}.${hint} Read its columns again.`,
          { port, field: 'ports' },
        );
      }
      return `${asText(found)} AS ${quoteName(name)}`;
    });
    await connection.run(
      `COPY (SELECT ${texts.join(', ')} FROM ${quoteName(RESULT)}) TO ${quoteText(pathOf('result'))}`,
    );
  });
  await hooks.take(pathOf('result'));
  await rm(folder, { recursive: true });
}
