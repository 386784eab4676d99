import { type Scalar, sql } from '@rowloom/sql';
import { present, STRING } from '@rowloom/values';
import type { Value } from '../flow.ts';
import { exactText } from '../lowering/to-text.ts';
import { type OperatorGraph, ref } from '../operator-graph.ts';
import type { Definition, Relation } from '../plan.ts';

export interface KeyGroups {
  /** One row for each key. */
  readonly rows: Relation;
  /** The number of rows with the key. */
  readonly count: Scalar;
  /** The key, as columns of `rows`. */
  readonly key: readonly Value[];
  /** Joins `rows` to a relation that has the values. NULL equals NULL. */
  matches(values: readonly Value[]): Scalar;
}

export function groupByKey(
  graph: OperatorGraph,
  input: Relation,
  key: readonly Value[],
  measures: readonly Definition[] = [],
): KeyGroups {
  // GROUP BY takes a constant for the position of a column.
  const named = key.map(({ scalar, type }) => graph.define('key', type, scalar));
  const groups = named.map((column) => graph.define('key', column.type, ref(column)));
  const count = graph.countOfRows();
  return {
    rows: graph.aggregate(graph.project(input, named), groups, [count, ...measures]),
    count: ref(count),
    key: groups.map((group) => ({ scalar: ref(group), type: group.type })),
    matches: (values) =>
      sql.and(groups.map((group, index) => sql.same(present(values[index]).scalar, ref(group)))),
  };
}

/** The keys that several rows have. There are rarely any, which makes joining them cheap. */
export function repeatedKeys(
  graph: OperatorGraph,
  input: Relation,
  key: readonly Value[],
): KeyGroups {
  const groups = groupByKey(graph, input, key);
  return {
    ...groups,
    rows: graph.materialise(
      graph.filter(groups.rows, sql.binary(groups.count, '>', sql.integer(1))),
    ),
  };
}

/** Several values as one text, for a message. */
export function keyText(values: readonly Value[]): Value {
  const parts = values.map(({ scalar, type }) =>
    sql.call('coalesce', exactText(scalar, type), sql.text('NULL')),
  );
  return {
    scalar: sql.call('concat', ...parts.flatMap((part) => [sql.text(', '), part]).slice(1)),
    type: STRING,
  };
}
