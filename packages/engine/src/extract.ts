import type { Read } from '@rowloom/compiler';
import { type Timer, UNTIMED } from '@rowloom/connectors';
import { REFERENCE_SAMPLE } from '@rowloom/mapping';
import type { Select } from '@rowloom/sql';
import { columnsOf, Printer, type Scalar, select, sql } from '@rowloom/sql';
import { present } from '@rowloom/values';
import { atNode } from './environment.ts';
import type { Executor } from './executor.ts';
import { landFiles } from './files/land-file.ts';
import { Landing } from './landing.ts';
import { narrowed } from './narrowing.ts';
import type { Readers } from './readers.ts';

const READS_AT_ONCE = 4;
/**
 * A lookup stops waiting for the keys of a source that grows beyond this. Some rows of a table are
 * likely to have a small share of the keys, and so are worth a longer wait.
 */
const SMALL_BYTES = { whole: 4 * 2 ** 20, part: 64 * 2 ** 20 };

export interface ExtractOptions {
  /** Read no more rows than this from each source. */
  readonly sample?: number;
  onRows?(count: number): void;
  readonly timed?: Timer;
}

export interface Extracted {
  readonly node: string;
  readonly role: Read['role'];
  readonly sql?: string;
  readonly rows: number;
  /** The columns by which the database was to find its rows. */
  readonly searched: readonly string[];
  /** The source has rows beyond the sample. */
  readonly cut: boolean;
}

/** @param fillers the number of further columns, which hold nothing */
export function queryOfRead(read: Read, where: readonly Scalar[], fillers = 0): Select {
  const names = read.columns.map(({ column }) => column.toLowerCase());
  const values = [
    ...read.columns.map((one) => sql.column(one.column, one.table)),
    ...Array.from({ length: fillers }, () => sql.integer(0)),
  ];
  // A connector may read the query within another, where each column needs a name of its own.
  const firsts = new Map(names.map((name, at) => [name, at] as const).reverse());
  const columns = values.map((value, at) => ({
    value,
    as: firsts.get(names[at] ?? '') === at ? undefined : `rowloom_${at}`,
  }));
  return select({ columns, from: read.from, where: where.length > 0 ? sql.and(where) : undefined });
}

/** The keys of a lookup come last, and narrow the most. */
export function searchedIn(where: readonly Scalar[]): string[] {
  return [...columnsOf(sql.and(where.toReversed()))];
}

/** Fetches the reads of a stage into tables of the executor. */
export class Extraction {
  readonly #executor: Executor;
  readonly #readers: Readers;
  readonly #options: ExtractOptions;
  /** For each source: its rows once it has been read whole, or nothing as soon as it proves large. */
  readonly #smallSizes = new Map<string, Promise<number | undefined>>();
  /** The reads that other rows look for partners in. They share a sample. */
  #references = 0;
  #failure: { readonly cause: unknown } | undefined;

  constructor(executor: Executor, readers: Readers, options: ExtractOptions) {
    this.#executor = executor;
    this.#readers = readers;
    this.#options = options;
  }

  async all(reads: readonly Read[]): Promise<Extracted[]> {
    this.#references = reads.filter(
      ({ isReference, role }) => isReference && role === 'source',
    ).length;
    const queue = reads.toSorted(
      (a, b) => Number(a.role === 'lookup') - Number(b.role === 'lookup'),
    );
    const results = new Map<Read, Extracted>();
    const { timed = UNTIMED } = this.#options;
    const work = async (): Promise<void> => {
      while (queue.length > 0 && !this.#failure) {
        const read = present(queue.shift());
        results.set(read, await timed(read.node, () => this.#one(read)));
      }
    };
    await Promise.allSettled(Array.from({ length: READS_AT_ONCE }, work));
    if (this.#failure) throw this.#failure.cause;
    await this.#executor.shareAgain();
    return reads.map((read) => present(results.get(read)));
  }

  #sampleOf({ role, isReference }: Read): number | undefined {
    const { sample } = this.#options;
    if (role !== 'source' || sample === undefined) return undefined;
    return isReference ? Math.max(sample, Math.floor(REFERENCE_SAMPLE / this.#references)) : sample;
  }

  async #one(read: Read): Promise<Extracted> {
    let settle: (rows: number | undefined) => void = () => {};
    this.#smallSizes.set(
      read.id,
      new Promise((resolve) => {
        settle = resolve;
      }),
    );
    try {
      const table = new Landing(this.#executor, read, (count) => this.#options.onRows?.(count));
      await table.create();
      const onLarge = (): void => settle(undefined);
      if (read.file) await this.#fetchFiles(read, table, onLarge);
      const where = read.from ? [...read.where, ...(await this.#narrowings(read))] : [];
      const query = read.from && (await this.#fetch(read, where, table, onLarge));
      const sample = this.#sampleOf(read);
      const cut = sample !== undefined && table.rows > sample;
      await table.publish(cut ? sample : undefined);
      settle(table.rows);
      const searched = searchedIn(where);
      return {
        node: read.node,
        role: read.role,
        sql: query,
        rows: cut ? sample : table.rows,
        cut,
        searched,
      };
    } catch (error) {
      this.#failure ??= { cause: atNode(read.node, error) };
      settle(undefined);
      throw error;
    }
  }

  async #fetch(
    read: Read,
    where: readonly Scalar[],
    table: Landing,
    onLarge: () => void,
  ): Promise<string> {
    const sample = this.#sampleOf(read);
    const limit = sample === undefined ? undefined : sample + 1;
    const small = read.where.length > 0 ? SMALL_BYTES.part : SMALL_BYTES.whole;
    const query = { ...queryOfRead(read, where, table.fillers), limit };
    return this.#readers.with(read.connection, async (session) => {
      const text = new Printer(session.dialect).query(query);
      try {
        for await (const chunk of session.extract(
          text,
          read.columns.map(({ stored }) => stored),
        )) {
          if (this.#failure) throw this.#failure.cause;
          if (table.bytes > SMALL_BYTES.whole) await this.#executor.stopSharing();
          await table.append(chunk);
          if (limit === undefined && table.bytes > small) onLarge();
        }
      } finally {
        await table.finish();
      }
      return text;
    });
  }

  #fetchFiles(read: Read, landing: Landing, onLarge: () => void): Promise<void> {
    const sample = this.#sampleOf(read);
    let bytes = 0;
    return landFiles({
      read,
      landing,
      folder: present(this.#readers.folder(read.connection)),
      limit: sample === undefined ? undefined : sample + 1,
      onBytes: async (count) => {
        if (this.#failure) throw this.#failure.cause;
        bytes += count;
        if (sample === undefined && bytes > SMALL_BYTES.whole) onLarge();
        if (landing.bytes > SMALL_BYTES.whole) await this.#executor.stopSharing();
      },
    });
  }

  async #narrowings(read: Read): Promise<Scalar[]> {
    const conditions: Scalar[] = [];
    for (const narrowing of read.narrowings) {
      const rows = await this.#smallSizes.get(narrowing.source);
      if (rows === undefined) continue;
      const condition = await narrowed(read, narrowing, this.#executor, this.#readers, rows);
      if (condition) conditions.push(condition);
    }
    return conditions;
  }
}
