import type { LookupNode } from '@rowloom/mapping';
import { type Scalar, sql } from '@rowloom/sql';
import { BIGINT, present } from '@rowloom/values';
import { Measures } from '../combining/groups.ts';
import type { Flow, Value } from '../flow.ts';
import { convert } from '../lowering/convert.ts';
import type { NodeContext } from '../node-context.ts';
import { drawBlock } from '../nodes/sequence.ts';
import { ref } from '../operator-graph.ts';
import { beside, numbered } from '../ordinals.ts';
import type { Stream } from '../stream.ts';
import type { Cached } from './cache-history.ts';
import { shapeOfColumn } from './read-table.ts';

/** The row that a dynamic lookup inserts for a row's key, be it that row or another. NULL for a key that gets none. */
export interface Inserted {
  /** The ordinal of the row that inserts it. */
  readonly ordinal: Scalar;
  readonly columns: Cached;
}

/**
 * Gives each row of a stream the row that is inserted for its key.
 * @param key the values of the conditions, as they are compared
 * @param absent those of its rows that may be inserted, and whose key the table lacks
 */
export function joinInserted(
  node: LookupNode,
  stream: Stream,
  absent: Stream,
  { brought, key }: { readonly brought: Cached; readonly key: readonly Value[] },
  table: Flow,
  context: NodeContext,
): Inserted {
  const { graph } = context;
  const measures = new Measures(graph, absent);
  const ordinal = measures.add(BIGINT, sql.call('min', measures.ordinal));
  const columns = new Map(
    [...brought].map(([name, { scalar, type }]) => [
      name,
      measures.of('inFirstRow', { scalar, type }),
    ]),
  );
  const groups = measures.grouped(absent, key);
  for (const [at, { column }] of node.conditions.entries())
    if (!node.ignoreCase) columns.set(column, present(groups.key[at]));
  const { rows, ordinal: place } = numbered(graph, groups.rows, [{ value: ordinal }]);
  const inserted = stream.subset(rows);
  const port = node.dynamic?.generatedKey;
  if (port !== undefined)
    columns.set(port, generatedKey(node, port, inserted, ref(place), table, context));
  stream.extend((all) => graph.join('left', all, inserted.relation(), groups.matches(key)));
  return { ordinal, columns };
}

/** New keys are numbered in the order of their first rows, from above every key that there is. */
function generatedKey(
  node: LookupNode,
  port: string,
  inserted: Stream,
  place: Scalar,
  table: Flow,
  context: NodeContext,
): Value {
  const { graph, draft, shape } = context;
  const { name, connection, columns } = node;
  const keys = [shapeOfColumn(shape, present(columns.find((one) => one.name === port))).name];
  // Only some rows of a table may have been read.
  const above =
    node.sql === undefined && !shape.planned
      ? { connection, table: { schema: shape.schema, name: shape.name }, keys }
      : undefined;
  const first = drawBlock(
    { node: name, port, start: 1, increment: 1, persistent: false, above },
    draft,
    inserted,
    inserted.base,
  );
  const { scalar, type } = present(table.ports.get(port));
  const greatest = graph.define(
    'greatest',
    BIGINT,
    sql.tryCast(sql.call('max', scalar), type, BIGINT),
  );
  inserted.extend((rows) =>
    beside(graph, rows, { rows: graph.aggregate(table.stream.relation(), [], [greatest]) }),
  );
  const floor = sql.call('greatest', sql.minus(first, sql.integer(1)), ref(greatest));
  const scope = context.scope(inserted, port);
  return scope.settle(convert({ scalar: sql.plus(floor, place), type: BIGINT }, type, scope));
}
