import { appendFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Column, Read } from '@rowloom/compiler';
import { duckdb, quoteName, quoteNames, quoteText } from '@rowloom/sql';
import { explainNoRoom, familyOf, messageOf, RowloomError } from '@rowloom/values';
import { awaitedLater } from './awaited-later.ts';
import type { Executor } from './executor.ts';

/** DuckDB takes in one part of a read while the next is being fetched. */
const PART_BYTES = 20 * 1024 * 1024;
/** DuckDB drops one at the start of a file, which must not be that of a value. */
const BYTE_ORDER_MARK = '\ufeff';

/** A typed column held something, such as NaN or a year before 1, that only the plan's checks can explain. */
export class UnreadableValue extends RowloomError {}

type Landed = Pick<Read, 'id' | 'node' | 'ordinal'> & { readonly columns: readonly Column[] };

interface Part {
  readonly path: string;
  bytes: number;
}

/** The table in which the CSV of one read lands, part by part. */
export class Landing {
  rows = 0;
  bytes = 0;
  readonly #executor: Executor;
  readonly #read: Landed;
  readonly #table: string;
  readonly #onRows: (count: number) => void;
  readonly #hasDates: boolean;
  #part: Part | undefined;
  #loading: Promise<void> = Promise.resolve();

  constructor(executor: Executor, read: Landed, onRows: (count: number) => void) {
    this.#executor = executor;
    this.#read = read;
    this.#table = quoteName(`${read.id}_landed`);
    this.#onRows = onRows;
    this.#hasDates = read.columns.some(({ type }) => familyOf(type) === 'date');
  }

  async create(): Promise<void> {
    const columns = this.#fields().map(([name, type]) => `${quoteName(name)} ${type}`);
    await this.#executor.run(`CREATE OR REPLACE TABLE ${this.#table} (${columns.join(', ')})`);
  }

  /** @param chunk whole rows */
  async append(chunk: Buffer): Promise<void> {
    if (this.#hasDates && hasYearBeforeChrist(chunk)) throw this.#unreadable();
    this.#part ??= this.#newPart();
    this.#write(this.#part.path, chunk);
    this.#part.bytes += chunk.length;
    this.bytes += chunk.length;
    if (this.#part.bytes >= PART_BYTES) await this.#finishPart();
  }

  /** Takes rows that DuckDB reads by itself. Returns their number. */
  async insert(values: readonly string[], from: string): Promise<number> {
    const all = [...values, ...Array.from({ length: this.fillers }, () => '0')];
    const count = await this.#executor.run(
      `INSERT INTO ${this.#table} SELECT ${all.join(', ')} FROM ${from}`,
    );
    this.rows += count;
    this.#onRows(count);
    return count;
  }

  async finish(): Promise<void> {
    await this.#finishPart();
    await this.#loading;
  }

  /** Makes the rows visible to the plan, numbered in the order in which they came. */
  async publish(limit: number | undefined): Promise<void> {
    const { id, ordinal } = this.#read;
    const names = quoteNames(this.#fields().map(([name]) => name));
    const rows = `SELECT rowid + 1 AS ${quoteName(ordinal)}, ${names} FROM ${this.#table}`;
    const sampled = limit === undefined ? '' : ` WHERE rowid < ${limit}`;
    await this.#executor.run(`CREATE OR REPLACE VIEW ${quoteName(id)} AS ${rows}${sampled}`);
  }

  /** A read has at least two fields, since a line with one empty field would be an empty line. */
  get fillers(): number {
    return Math.max(0, 2 - this.#read.columns.length);
  }

  #fields(): [name: string, type: string][] {
    return [
      ...this.#read.columns.map(({ name, type }): [string, string] => [
        name,
        duckdb.valueType(type),
      ]),
      ...Array.from({ length: this.fillers }, (_, index): [string, string] => [
        `filler${index}`,
        'INTEGER',
      ]),
    ];
  }

  #newPart(): Part {
    const path = this.#executor.scratchFile();
    this.#write(path, BYTE_ORDER_MARK);
    return { path, bytes: 0 };
  }

  /** Writing to the page cache is quicker than handing the chunk to another thread. */
  #write(path: string, content: Buffer | string): void {
    try {
      appendFileSync(path, content);
    } catch (error) {
      // The part may end within a row, and the failure to load that would hide this one.
      this.#part = undefined;
      throw explainNoRoom(error, dirname(path));
    }
  }

  async #finishPart(): Promise<void> {
    const part = this.#part;
    this.#part = undefined;
    await this.#loading;
    if (!part) return;
    this.#loading = awaitedLater(this.#load(part));
  }

  async #load({ path, bytes }: Part): Promise<void> {
    const columns = this.#fields().map(([name, type]) => `${quoteText(name)}: '${type}'`);
    const size = Math.max(bytes + 16, 1024);
    const dialect = `auto_detect = false, header = false, delim = ',', quote = '"', escape = '"', new_line = '\\n'`;
    const options = `${dialect}, allow_quoted_nulls = false, max_line_size = ${size}, buffer_size = ${size}, parallel = false`;
    try {
      const csv = `read_csv(${quoteText(path)}, columns = {${columns.join(', ')}}, ${options})`;
      const count = await this.#executor.run(`INSERT INTO ${this.#table} SELECT * FROM ${csv}`);
      this.rows += count;
      this.#onRows(count);
    } catch (error) {
      if (!messageOf(error).includes('Conversion Error')) throw error;
      throw this.#unreadable();
    }
    await rm(path);
  }

  #unreadable(): UnreadableValue {
    const message = 'The database gave a value that is not of its type.';
    return new UnreadableValue('unreadable', message, { node: this.#read.node });
  }
}

/** DuckDB would read `0044-03-15 BC` as a date in the year 44. */
function hasYearBeforeChrist(chunk: Buffer): boolean {
  for (let at = chunk.indexOf('BC'); at >= 0; at = chunk.indexOf('BC', at + 1)) {
    if (/\d{4}-\d\d-\d\d[ \d:.+]* $/.test(chunk.toString('latin1', Math.max(0, at - 32), at)))
      return true;
  }
  return false;
}
