import { type ChangeColumn, exactText, FIELD, type RowError } from '@rowloom/compiler';
import { ORDINAL, type Refusal, type RowRange } from '@rowloom/connectors';
import { fields, type Scalar, type Selected, sql } from '@rowloom/sql';
import { BIGINT, type Cell, present } from '@rowloom/values';
import { type BadRow, RefusedRows, showValue } from './bad-rows.ts';
import type { Computation, QueryParts } from './computation.ts';

export type RowStore = Pick<Computation, 'executor' | 'store' | 'sql'>;

const ROWS_AT_ONCE = 10_000;
const ORDINALS: ChangeColumn = { name: FIELD.row, column: ORDINAL, type: BIGINT, stored: BIGINT };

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

/** The same rows within a range, with some of the columns. */
export function partOf(selection: Selection, names: readonly string[], range: RowRange): Selection {
  const columns = [...selection.columns, ORDINALS].filter(({ column }) => names.includes(column));
  return { ...selection, range, columns };
}

/** Some rows of a change set, wherever they are. */
export class SelectedRows {
  readonly columns: readonly ChangeColumn[];
  protected readonly source: RowStore;
  protected readonly selection: Selection;

  constructor(source: RowStore, selection: Selection) {
    this.source = source;
    this.selection = selection;
    this.columns = selection.columns;
  }

  /** Of several rows that were folded into one, the last is to blame. */
  async blame(refusals: readonly Refusal[]): Promise<Error> {
    const { node } = this.selection;
    const causes = new Map(refusals.toReversed().map((one) => [one.row, one]));
    const columns = [
      ...fields(FIELD.row, FIELD.lastOrigin, FIELD.lastRow),
      ...this.columns.map(asText),
    ];
    const ordinals = [...causes.keys()].sort((a, b) => a - b).map(sql.bigint);
    const rows: BadRow[] = [];
    for (let at = 0; at < ordinals.length; at += ROWS_AT_ONCE) {
      const where = sql.among(sql.column(FIELD.row), ordinals.slice(at, at + ROWS_AT_ONCE));
      for (const [ordinal, origin, row, ...cells] of await this.source.store.rows(
        this.sql({ columns, where }),
      )) {
        const cause = this.#causeOf(present(causes.get(Number(ordinal))), cells);
        rows.push({ origin: Number(origin), row: Number(row), error: { node, ...cause } });
      }
    }
    return new RefusedRows(rows);
  }

  /** The rows of one instance all come from one origin, so their ordinals order them. */
  protected sql(parts: QueryParts, range: RowRange = this.selection.range): string {
    return this.source.sql(this.selection.relation, {
      orderBy: fields(FIELD.row),
      ...parts,
      where: sql.and([this.within(range), parts.where ?? sql.TRUE]),
    });
  }

  protected within({ after, upTo }: RowRange): Scalar {
    return sql.and([this.selection.where, isAfter(after), sql.not(isAfter(upTo))]);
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
}

function isAfter(row: number): Scalar {
  return sql.binary(sql.column(FIELD.row), '>', sql.literal(String(row), BIGINT));
}

export function asText({ name, type }: ChangeColumn): Selected {
  return { value: exactText(sql.column(name), type) };
}
