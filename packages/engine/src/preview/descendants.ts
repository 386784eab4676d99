import { FIELD, type Relation, type Tap } from '@rowloom/compiler';
import {
  type From,
  fields,
  fromTable,
  type Query,
  type Scalar,
  type Select,
  type Step,
  select,
  sql,
} from '@rowloom/sql';
import type { Computation, QueryParts } from '../computation.ts';

/** The column that has the ordinal of a row of the tap. */
export const SHOWN = 'shown';
const MADE = 'made';

function stepName(origin: number): string {
  return `made of shown ${origin}`;
}

function joinedTo(origin: number, rows: Relation, ordinal: string, ...others: Scalar[]): From {
  const on = sql.and([sql.equal(sql.column(MADE), sql.column(ordinal)), ...others]);
  return {
    kind: 'join',
    type: 'inner',
    left: fromTable(stepName(origin)),
    right: fromTable(rows),
    on,
  };
}

/** Pairs some rows of a tap with themselves, and with all the rows that some nodes make of them. */
export class Descendants {
  readonly #computation: Computation;
  readonly #steps: Map<number, Step>;
  readonly #read: Relation[];

  constructor(computation: Computation, tap: Tap, which: QueryParts, nodes: ReadonlySet<string>) {
    const columns = [SHOWN, MADE].map((as) => ({ value: sql.column(FIELD.row), as }));
    const shown = select({ ...which, columns, from: fromTable(tap.rows) });
    this.#computation = computation;
    this.#steps = new Map([[tap.origin, { name: stepName(tap.origin), query: shown }]]);
    this.#read = [tap.rows];
    for (const [position, { node, ordinal, parents }] of computation.stage.origins.entries()) {
      const reached = parents.filter(
        ({ origin }) => position > tap.origin && nodes.has(node) && this.#steps.has(origin),
      );
      const parts = reached.map(
        ({ origin, pairs, ordinal: parent }): Select =>
          select({
            columns: [...fields(SHOWN), { value: sql.column(ordinal), as: MADE }],
            from: joinedTo(origin, pairs, parent),
            groupBy: [sql.column(SHOWN), sql.column(ordinal)],
          }),
      );
      if (parts.length > 0)
        this.#steps.set(position, { name: stepName(position), query: { kind: 'union', parts } });
      this.#read.push(...reached.map(({ pairs }) => pairs));
    }
  }

  /** The SQL of a query over those rows of a relation or a table that are among them, each with `SHOWN`. */
  within(rows: Relation, parts: QueryParts): string {
    const selects = [...this.#steps.keys()].map((origin) => {
      const isOfOrigin = sql.equal(sql.column(FIELD.origin), sql.integer(origin));
      return select({ ...parts, from: joinedTo(origin, rows, FIELD.row, isOfOrigin) });
    });
    const result: Query = { kind: 'union', parts: selects };
    const isOfPlan = this.#computation.stage.operators.some(({ id }) => id === rows);
    const read = isOfPlan ? [...this.#read, rows] : this.#read;
    return this.#computation.sqlOver(read, [...this.#steps.values()], result);
  }
}
