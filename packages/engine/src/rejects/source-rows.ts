import { FIELD, type NamedColumn, shownText } from '@rowloom/compiler';
import { fields, quoteName, sql } from '@rowloom/sql';
import { present } from '@rowloom/values';
import type { Computation } from '../computation.ts';

/** A read, or a node whose rows go by their key, that some rows were made from. */
export interface Ancestor {
  readonly node: string;
  readonly isRead: boolean;
  readonly columns: readonly string[];
}

/** What puts the values of their ancestors beside some rows, which are called `r`. */
export interface Ancestry {
  readonly ancestors: Ancestor[];
  /** For each ancestor, its ordinal and then its columns. */
  readonly selected: string[];
  readonly joins: string[];
}

/** A row that is made of many, as by an Aggregator without groups, goes by the first of each ancestor. */
export function ancestryOf(computation: Computation, start: number): Ancestry {
  const { origins, reads } = computation.stage;
  const ancestry: Ancestry = { ancestors: [], selected: [], joins: [] };
  const seen = new Set<number>();
  const join = (query: string, on: string): string => {
    const name = `j${ancestry.joins.length}`;
    ancestry.joins.push(`LEFT JOIN (${query}) AS ${name} ON ${name}.own = ${on}`);
    return name;
  };
  const visit = (position: number, row: string): void => {
    if (seen.has(position)) return;
    seen.add(position);
    const { node, rows, key, ordinal, parents } = present(origins[position]);
    const own = { value: sql.column(ordinal), as: 'own' };
    const read = reads.find(({ id }) => id === rows);
    const columns: readonly NamedColumn[] | undefined =
      read?.columns.filter(({ remark }) => !remark) ?? key;
    if (columns) {
      const texts = columns.map(({ name, type }) => ({
        value: shownText(sql.column(name), type),
        as: name,
      }));
      const table = join(computation.sql(rows, { columns: [own, ...texts] }), row);
      ancestry.ancestors.push({
        node,
        isRead: read !== undefined,
        columns: columns.map(({ column }) => column),
      });
      ancestry.selected.push(row, ...columns.map(({ name }) => `${table}.${quoteName(name)}`));
      return;
    }
    for (const parent of parents) {
      const first = { value: sql.call('min', sql.column(parent.ordinal)), as: 'parent' };
      const groupBy = fields(ordinal).map(({ value }) => value);
      visit(
        parent.origin,
        `${join(computation.sql(parent.pairs, { columns: [own, first], groupBy }), row)}.parent`,
      );
    }
  };
  visit(start, `r.${quoteName(FIELD.row)}`);
  return ancestry;
}
