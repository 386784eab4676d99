import { downstreamOf, MAIN_GROUP, type SequenceNode } from '@rowloom/mapping';
import { type Scalar, sql } from '@rowloom/sql';
import { BIGINT, familyOf, groupBy, present } from '@rowloom/values';
import type { InstanceDraft } from '../change-set/instance.ts';
import type { NodeCompiler } from '../node-context.ts';
import { ref } from '../operator-graph.ts';
import type { SequencePlan } from '../plan.ts';
import type { Draw, StageDraft } from '../stage-draft.ts';

function parameterOf(node: string): string {
  return `${node}.first`;
}

function liveDraws({ draws, live }: StageDraft, generator: string): Draw[] {
  return draws.filter((draw) => draw.generator === generator && live.has(draw.consumer));
}

export const sequence: NodeCompiler<SequenceNode> = {
  compile: () => [],

  /** Each node that it is linked to takes the next block of values, in the order of its source. */
  draw(node, draft, stream) {
    const { graph } = draft;
    const { ordinal } = stream.identity;
    // Sorting the ordinals alone and joining them back is several times quicker than sorting whole rows.
    const place = graph.define(
      'place',
      BIGINT,
      sql.over(sql.call('rowNumber'), { order: [{ value: ordinal }] }),
    );
    const row = graph.define('row', BIGINT, ordinal);
    const places = graph.only(graph.window(stream.base, [place]), [
      row,
      { ...place, value: ref(place) },
    ]);
    stream.extend((rows) => graph.join('inner', rows, places, sql.equal(ordinal, ref(row))));
    let steps: Scalar = sql.binary(ref(place), '-', sql.integer(1));
    for (const earlier of liveDraws(draft, node.name)) {
      const count = graph.countOfRows();
      stream.extend((rows) =>
        graph.join('inner', rows, graph.aggregate(earlier.rows, [], [count]), sql.TRUE),
      );
      steps = sql.binary(steps, '+', ref(count));
    }
    draft.draws.push({ generator: node.name, consumer: graph.node, rows: stream.base });
    const first = sql.parameter(parameterOf(node.name), BIGINT);
    const value = sql.binary(first, '+', sql.binary(steps, '*', sql.integer(node.increment)));
    return { scalar: stream.define(node.name, BIGINT, value), type: BIGINT };
  },
};

export function planSequences(draft: StageDraft): SequencePlan[] {
  return [...new Set(draft.draws.map((draw) => draw.generator))].flatMap((name) => {
    const { node } = present(draft.analysis.nodes.get(name));
    if (node.kind !== 'sequence') return [];
    const reached = downstreamOf(draft.analysis, { node: name, group: MAIN_GROUP });
    const tables = [...groupBy(draft.instances, (instance) => instance.tableKey).values()]
      .filter((instances) => instances.some((instance) => reached.has(instance.node.name)))
      .map((instances) => ({
        connection: instances[0].node.connection,
        table: instances[0].table,
        keys: keysFedBy(name, instances),
      }));
    const { start, increment, reset } = node;
    const draws = liveDraws(draft, name).map((draw) => draw.rows);
    return [
      {
        node: name,
        parameter: parameterOf(name),
        start,
        increment,
        persistent: !reset,
        tables,
        draws,
      },
    ];
  });
}

/** The columns of a table that take the generator's values and belong to a key, in the mapping or in the database. */
function keysFedBy(generator: string, instances: readonly InstanceDraft[]): string[] {
  const { shape } = present(instances[0]);
  if (shape.planned || instances.some(({ node }) => node.truncate)) return [];
  const keys = new Set([
    ...shape.uniqueKeys.flat(),
    ...instances.flatMap((instance) => instance.key),
  ]);
  const fed = instances
    .flatMap((instance) => instance.columns)
    .filter(({ maker, value }) => maker?.node === generator && familyOf(value.type) === 'number');
  return [...new Set(fed.map(({ column }) => column))].filter((column) => keys.has(column));
}
