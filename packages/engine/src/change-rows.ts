import { open, rm } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import { type ChangeColumn, exactText, FIELD } from '@rowloom/compiler';
import type { Refusal, Rows } from '@rowloom/connectors';
import { fields, quoteText, type Scalar, type Selected, sql } from '@rowloom/sql';
import { type Cell, RowloomError } from '@rowloom/values';
import { rowFailure, showValue } from './bad-rows.ts';
import type { Computation, QueryParts } from './computation.ts';

const READ_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

export interface Selection {
  /** The target instance that the rows reached. */
  readonly node: string;
  readonly relation: string;
  readonly where: Scalar;
  readonly count: number;
  readonly columns: readonly ChangeColumn[];
}

function textOf({ name, type }: ChangeColumn): Scalar {
  return exactText(sql.column(name), type);
}

/** Some rows of a change set, in source order, for a connector to load. */
export class ChangeRows implements Rows {
  readonly columns: readonly ChangeColumn[];
  readonly count: number;
  readonly #computation: Computation;
  readonly #selection: Selection;

  constructor(computation: Computation, selection: Selection) {
    this.#computation = computation;
    this.#selection = selection;
    this.columns = selection.columns;
    this.count = selection.count;
  }

  cells(): AsyncIterable<Cell[][]> {
    return this.#computation.executor.stream(
      this.#sql({ columns: this.columns.map((column) => ({ value: textOf(column) })) }),
    );
  }

  /** The file is read while DuckDB is still writing it, so that the database need not wait. */
  async *csv(onRows: (count: number) => void): AsyncGenerator<Buffer> {
    const { executor } = this.#computation;
    const path = executor.scratchFile();
    const file = await open(path, 'w+');
    // Alone on a line, an unquoted \. would end the data.
    const quoting = this.columns.length === 1 ? ', FORCE_QUOTE *' : '';
    const copy = `COPY (${this.#sql({ columns: this.columns.map(csvColumn) })}) TO ${quoteText(path)}`;
    let isWritten = false;
    const writing = executor
      .run(`${copy} (FORMAT csv, HEADER, NEW_LINE '\\n', USE_TMP_FILE false${quoting})`)
      .finally(() => {
        isWritten = true;
      });
    writing.catch(() => {});
    let reported = 0;
    try {
      for (let position = 0, isLast = false; ; isLast = isWritten) {
        const { buffer, bytesRead } = await file.read(
          Buffer.allocUnsafe(READ_BYTES),
          0,
          READ_BYTES,
          position,
        );
        if (bytesRead === 0 && isLast) break;
        position += bytesRead;
        if (bytesRead === 0) {
          await Promise.race([writing, setTimeout(5)]);
          continue;
        }
        const chunk = buffer.subarray(0, bytesRead);
        yield chunk;
        const lines = Math.min(countLines(chunk), this.count - reported);
        reported += lines;
        onRows(lines);
      }
      await writing;
    } finally {
      await file.close();
      await rm(path, { force: true });
    }
  }

  async blame({ at, columns: named, reason }: Refusal): Promise<Error> {
    const { node } = this.#selection;
    const index = 'index' in at ? at.index : await this.#indexOfLine(at.line);
    const shown = this.columns.filter(({ column }) => named.includes(column));
    const columns = [
      ...fields(FIELD.read, FIELD.row),
      ...shown.map((column) => ({ value: textOf(column) })),
    ];
    const [found] = await this.#computation.executor.rows(
      this.#sql({ columns, limit: 1, offset: index }),
    );
    if (!found)
      return new RowloomError('database', `The database refused a row: ${reason}`, { node });
    const [read, row, ...values] = found;
    const refused = `was refused by the database: ${reason}`;
    const port = shown.map(({ column }) => column).join(', ') || undefined;
    const error =
      values.length === 1
        ? { node, port, value: values[0], reason: refused }
        : {
            node,
            port,
            reason: `${values.length === 0 ? 'The row' : `(${values.map(showValue).join(', ')})`} ${refused}`,
          };
    return rowFailure(this.#computation, { read: Number(read), row: Number(row), error });
  }

  /** A value with line breaks in it takes several lines. */
  async #indexOfLine(line: number): Promise<number> {
    let index = 0;
    let lines = 1;
    for await (const batch of this.cells()) {
      for (const row of batch) {
        lines += row.join('').split('\n').length;
        if (lines >= line) return index;
        index++;
      }
    }
    return index;
  }

  #sql(parts: QueryParts): string {
    const { relation, where } = this.#selection;
    return this.#computation.sql(relation, {
      ...parts,
      where,
      orderBy: fields(FIELD.read, FIELD.row),
    });
  }
}

/** DuckDB's CSV writer gives the exact text of most types by itself, and faster. */
function csvColumn(column: ChangeColumn): Selected {
  const { type, name } = column;
  const needsHelp = type.kind === 'binary' || (type.kind === 'decimal' && type.floating);
  return { value: needsHelp ? textOf(column) : sql.column(name), as: name };
}

function countLines(chunk: Buffer): number {
  let count = 0;
  for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1)) count++;
  return count;
}
