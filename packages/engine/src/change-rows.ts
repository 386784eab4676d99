import { createReadStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { type ChangeColumn, exactText, FIELD, type RowError } from '@rowloom/compiler';
import {
  type Batch,
  ORDINAL,
  type Refusal,
  type RowRange,
  type Rows,
  type SavedRows,
} from '@rowloom/connectors';
import { fields, quoteText, type Scalar, type Selected, sql } from '@rowloom/sql';
import { BIGINT, type Cell, present } from '@rowloom/values';
import { type BadRow, RefusedRows, showValue } from './bad-rows.ts';
import type { Computation, QueryParts } from './computation.ts';

const READ_BYTES = 256 * 1024;
/**
 * A database's first part is small, so that it starts early. Rows that are not stored in order are all
 * scanned for each part, so a large load has larger parts rather than more.
 */
const PART_ROWS = {
  database: { first: 20_000, usual: 160_000, leastShare: 1 / 8 },
  file: { first: Infinity, usual: 1_000_000, leastShare: 1 / 5 },
};
type PartSizes = (typeof PART_ROWS)['file'];
const TAB_SEPARATED = `FORMAT csv, HEADER false, DELIMITER '\t', QUOTE '', ESCAPE '', NULLSTR '\\N', NEW_LINE '\\n'`;
/** A column with more values than this is not worth the search for a dictionary. */
const PARQUET = 'FORMAT parquet, DICTIONARY_SIZE_LIMIT 1000';
const ESCAPES = Object.entries({ '\\': '\\\\', '\t': '\\t', '\n': '\\n', '\r': '\\r' });

/** Relations in an executor. */
export type RowStore = Pick<Computation, 'executor' | 'sql'>;

const ROWS_AT_ONCE = 10_000;
const ORDINALS: ChangeColumn = { name: FIELD.row, column: ORDINAL, type: BIGINT, stored: BIGINT };

/** What gives some columns of a range of the selected rows. */
export function batchRows(store: RowStore, selection: Selection): Batch['rows'] {
  return (names, range) => {
    const columns = [...selection.columns, ORDINALS].filter(({ column }) => names.includes(column));
    return new ChangeRows(store, { ...selection, range, columns });
  };
}

export interface Selection {
  /** The target instance that the rows reached. */
  readonly node: string;
  readonly relation: string;
  readonly where: Scalar;
  readonly range: RowRange;
  /** The share of the ordinals that are rows of the selection. */
  readonly density: number;
  /** The relation gives its rows in source order by itself. */
  readonly isInOrder?: boolean;
  readonly columns: readonly ChangeColumn[];
}

type Spell = (column: ChangeColumn) => Selected;

interface Part {
  readonly path: string;
  readonly count: number;
}

interface Started {
  readonly first: Promise<Part>;
  readonly later: readonly RowRange[];
}

/** Some rows of a change set, in source order, for a connector to load. */
export class ChangeRows implements Rows {
  readonly columns: readonly ChangeColumn[];
  readonly #store: RowStore;
  readonly #selection: Selection;
  #ahead: Started | undefined;

  constructor(store: RowStore, selection: Selection) {
    this.#store = store;
    this.#selection = selection;
    this.columns = selection.columns;
  }

  prepareLines(): void {
    this.#ahead = this.#start({ ...PART_ROWS.database, first: Infinity }, asField);
  }

  /** Each part is written while the one before it is loaded, so that the target need not wait. */
  async *lines(onRows: (count: number) => void, spelling = 'usual'): AsyncGenerator<Buffer> {
    const spell = spelling === 'exact' ? asExactField : asField;
    const { first, later } = this.#ahead ?? this.#start(PART_ROWS.database, spell);
    this.#ahead = undefined;
    let next = first;
    for (const following of [...later, undefined]) {
      const { path, count } = await next;
      if (following) next = this.#writePart(following, spell);
      yield* createReadStream(path, { highWaterMark: READ_BYTES });
      await rm(path);
      onRows(count);
    }
  }

  queries(inParts: boolean): string[] {
    const columns = fields(...this.columns.map(({ name }) => name));
    const order = this.#selection.isInOrder && { orderBy: [] };
    const parts = inParts ? this.#parts(PART_ROWS.file) : [this.#selection.range];
    return parts.map((part) => this.#sql({ columns, ...order }, part));
  }

  /** Of several rows that were folded into one, the last is to blame. */
  async blame(refusals: readonly Refusal[]): Promise<Error> {
    const { node } = this.#selection;
    const causes = new Map(refusals.toReversed().map((one) => [one.row, one]));
    const columns = [
      ...fields(FIELD.row, FIELD.lastOrigin, FIELD.lastRow),
      ...this.columns.map(asText),
    ];
    const ordinals = [...causes.keys()].sort((a, b) => a - b).map(sql.bigint);
    const rows: BadRow[] = [];
    for (let at = 0; at < ordinals.length; at += ROWS_AT_ONCE) {
      const where = sql.among(sql.column(FIELD.row), ordinals.slice(at, at + ROWS_AT_ONCE));
      for (const [ordinal, origin, row, ...cells] of await this.#store.executor.rows(
        this.#sql({ columns, where }),
      )) {
        const cause = this.#causeOf(present(causes.get(Number(ordinal))), cells);
        rows.push({ origin: Number(origin), row: Number(row), error: { node, ...cause } });
      }
    }
    return new RefusedRows(rows);
  }

  async save(path: string): Promise<SavedRows> {
    const { executor } = this.#store;
    const { relation } = this.#selection;
    const names = [
      FIELD.row,
      FIELD.lastOrigin,
      FIELD.lastRow,
      ...this.columns.map(({ name }) => name),
    ];
    const draft = executor.scratchFile();
    const rows = this.#store.sql(relation, {
      columns: fields(...new Set(names)),
      where: this.#within(this.#selection.range),
    });
    await executor.run(`COPY (${rows}) TO ${quoteText(draft)} (${PARQUET})`);
    await rename(draft, path);
    return this.columns;
  }

  #causeOf({ columns, reason }: Refusal, cells: readonly Cell[]): Omit<RowError, 'node'> {
    const named = this.columns.flatMap(({ column }, at) =>
      columns.includes(column) ? { column, value: cells[at] ?? null } : [],
    );
    const refused = `was refused by the database: ${reason}`;
    const port = named.map(({ column }) => column).join(', ') || undefined;
    if (named.length === 1) return { port, value: named[0]?.value, reason: refused };
    const subject =
      named.length === 0 ? 'The row' : `(${named.map(({ value }) => showValue(value)).join(', ')})`;
    return { port, reason: `${subject} ${refused}` };
  }

  #start(sizes: PartSizes, spell: Spell): Started {
    const [first, ...later] = this.#parts(sizes);
    return { first: this.#writePart(present(first), spell), later };
  }

  #parts({ first, usual, leastShare }: PartSizes): RowRange[] {
    const { density, range } = this.#selection;
    const parts: RowRange[] = [];
    const most = Math.max(usual, (range.upTo - range.after) * density * leastShare);
    let rows = Math.min(first, most);
    for (let { after } = range; after < range.upTo; rows = Math.min(rows * 2, most)) {
      const upTo = Math.min(after + Math.ceil(rows / density), range.upTo);
      parts.push({ after, upTo });
      after = upTo;
    }
    return parts;
  }

  #writePart(part: RowRange, spell: Spell): Promise<Part> {
    const { executor } = this.#store;
    const path = executor.scratchFile();
    const rows = this.#sql({ columns: this.columns.map(spell) }, part);
    const written = executor
      .run(`COPY (${rows}) TO ${quoteText(path)} (${TAB_SEPARATED})`)
      .then((count) => ({ path, count }));
    // A failure is seen when the part's turn comes. Until then it must not count as unhandled.
    written.catch(() => {});
    return written;
  }

  /** The rows of one instance all come from one origin, so their ordinals order them. */
  #sql(parts: QueryParts, range: RowRange = this.#selection.range): string {
    return this.#store.sql(this.#selection.relation, {
      orderBy: fields(FIELD.row),
      ...parts,
      where: sql.and([this.#within(range), parts.where ?? sql.TRUE]),
    });
  }

  #within({ after, upTo }: RowRange): Scalar {
    return sql.and([this.#selection.where, isAfter(after), sql.not(isAfter(upTo))]);
  }
}

function isAfter(row: number): Scalar {
  return sql.binary(sql.column(FIELD.row), '>', sql.literal(String(row), BIGINT));
}

function asText({ name, type }: ChangeColumn): Selected {
  return { value: exactText(sql.column(name), type) };
}

function asExactField(column: ChangeColumn): Selected {
  const { kind } = column.type;
  return kind === 'string' || kind === 'binary' ? asField(column) : asText(column);
}

/** A database also reads DuckDB's own spelling of most other types. */
function asField(column: ChangeColumn): Selected {
  const { type, name } = column;
  if (type.kind === 'decimal' && type.floating) return asText(column);
  if (type.kind !== 'string' && type.kind !== 'binary') return { value: sql.column(name) };
  const { value } = asText(column);
  const escaped = ESCAPES.reduce(
    (text, [plain, spelling]) => sql.call('replace', text, sql.text(plain), sql.text(spelling)),
    value,
  );
  // Each replacement copies the text, and searching it is much quicker.
  const needs = ESCAPES.map(([plain]) => sql.call('contains', value, sql.text(plain)));
  return { value: sql.when(sql.or(needs), escaped, value) };
}
