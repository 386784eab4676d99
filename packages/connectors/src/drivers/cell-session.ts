import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type { TableShape } from '@rowloom/mapping';
import { type Dialect, quoteName, quoteTable, type TableName } from '@rowloom/sql';
import { type Cell, type DataType, jsonLine } from '@rowloom/values';
import type { Rows } from '../connector.ts';
import { csvLine } from './cell-text.ts';
import { type Batches, batchesOf } from './tab-lines.ts';

const ROWS_AT_ONCE = 2000;

async function* dumpedRows(dump: Readable): AsyncGenerator<Cell[][]> {
  let batch: Cell[][] = [];
  for await (const line of createInterface({ input: dump })) {
    if (batch.push(JSON.parse(line)) < ROWS_AT_ONCE) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

/** What follows from a way to read rows as text and a way to write them. */
export abstract class CellSession {
  abstract readonly dialect: Dialect;

  abstract describe(table: TableName): Promise<TableShape | undefined>;

  /**
   * Each value is in a text from which `insert` stores just the same.
   * @param types those of the columns, if they are known
   */
  protected abstract rows(sql: string, types?: readonly DataType[]): AsyncIterable<Cell[][]>;

  /** Returns the number of rows that the table stored. */
  protected abstract insert(
    table: TableName,
    columns: readonly string[],
    rows: Batches,
  ): Promise<number>;

  async query(sql: string): Promise<Cell[][]> {
    const batches: Cell[][][] = [];
    for await (const batch of this.rows(sql)) batches.push(batch);
    return batches.flat();
  }

  async canRead(table: TableName): Promise<boolean> {
    return (await this.describe(table)) !== undefined;
  }

  async greatest(table: TableName, column: string): Promise<Cell> {
    const [[value = null] = []] = await this.query(
      `SELECT max(${quoteName(column)}) AS greatest FROM ${quoteTable(table)}`,
    );
    return value;
  }

  async *extract(sql: string, types: readonly DataType[]): AsyncGenerator<Buffer> {
    for await (const batch of this.rows(sql, types))
      yield Buffer.from(`${batch.map(csvLine).join('\n')}\n`);
  }

  load(table: TableName, rows: Rows, onRows: (count: number) => void): Promise<number> {
    return this.insert(
      table,
      rows.columns.map(({ column }) => column),
      batchesOf(rows.lines(onRows, 'exact')),
    );
  }

  async *dump(sql: string): AsyncGenerator<Buffer> {
    for await (const batch of this.rows(sql))
      yield Buffer.from(batch.map((row) => `${jsonLine(row)}\n`).join(''));
  }

  restore(staged: TableName, columns: readonly string[], dump: Readable): Promise<number> {
    return this.insert(staged, columns, dumpedRows(dump));
  }
}
