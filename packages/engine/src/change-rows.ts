import { createReadStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { type ChangeColumn, FIELD } from '@rowloom/compiler';
import type { Batch, RowRange, Rows, SavedRows } from '@rowloom/connectors';
import { fields, quoteText, type Selected, sql } from '@rowloom/sql';
import { present } from '@rowloom/values';
import { awaitedLater } from './awaited-later.ts';
import { RemoteStore } from './engines/remote-store.ts';
import { RowsInDatabase } from './engines/rows-in-database.ts';
import { asText, partOf, type RowStore, SelectedRows, type Selection } from './selected-rows.ts';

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

/** What gives some columns of a range of the selected rows. */
export function batchRows(source: RowStore, selection: Selection): Batch['rows'] {
  const Kind = source.store instanceof RemoteStore ? RowsInDatabase : ChangeRows;
  return (names, range) => new Kind(source, partOf(selection, names, range));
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
export class ChangeRows extends SelectedRows implements Rows {
  #ahead: Started | undefined;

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
    const order = this.selection.isInOrder && { orderBy: [] };
    const parts = inParts ? this.#parts(PART_ROWS.file) : [this.selection.range];
    return parts.map((part) => this.sql({ columns, ...order }, part));
  }

  async save(path: string): Promise<SavedRows> {
    const { executor } = this.source;
    const { relation } = this.selection;
    const names = [
      FIELD.row,
      FIELD.lastOrigin,
      FIELD.lastRow,
      ...this.columns.map(({ name }) => name),
    ];
    const draft = executor.scratchFile();
    const rows = this.source.sql(relation, {
      columns: fields(...new Set(names)),
      where: this.within(this.selection.range),
    });
    await executor.run(`COPY (${rows}) TO ${quoteText(draft)} (${PARQUET})`);
    await rename(draft, path);
    return this.columns;
  }

  #start(sizes: PartSizes, spell: Spell): Started {
    const [first, ...later] = this.#parts(sizes);
    return { first: this.#writePart(present(first), spell), later };
  }

  #parts({ first, usual, leastShare }: PartSizes): RowRange[] {
    const { density, range } = this.selection;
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
    const { executor } = this.source;
    const path = executor.scratchFile();
    const rows = this.sql({ columns: this.columns.map(spell) }, part);
    const copying = executor.run(`COPY (${rows}) TO ${quoteText(path)} (${TAB_SEPARATED})`);
    return awaitedLater(copying.then((count) => ({ path, count })));
  }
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
