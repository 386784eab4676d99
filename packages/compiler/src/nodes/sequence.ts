import { CURRVAL, downstreamOf, NEXTVAL, type SequenceNode } from '@rowloom/mapping';
import { type Scalar, sql } from '@rowloom/sql';
import { BIGINT, familyOf, groupBy, present, STRING } from '@rowloom/values';
import type { InstanceDraft } from '../change-set/instance.ts';
import type { Value } from '../flow.ts';
import type { Scope } from '../lowering/scope.ts';
import type { NodeCompiler } from '../node-context.ts';
import { ref } from '../operator-graph.ts';
import { beside, placeAmong } from '../ordinals.ts';
import type { Relation, SequencePlan } from '../plan.ts';
import type { Draw, StageDraft } from '../stage-draft.ts';
import type { Stream } from '../stream.ts';

/** A port of a node that gives out numbers. */
export interface Generator
  extends Pick<SequencePlan, 'node' | 'shared' | 'start' | 'increment' | 'persistent'> {
  readonly port: string;
  /** It cycles, and so starts above no key. */
  readonly repeats?: boolean;
  /** A key that it must start above, beside those of the targets that it feeds. */
  readonly above?: SequencePlan['tables'][number];
}

/** Generators that share a counter have the same. */
function parameterOf({ node, shared }: Generator): string {
  return shared === undefined ? `${node}.first` : `${shared}.shared`;
}

function liveDraws({ draws, live }: StageDraft, generator: Generator): Draw[] {
  return draws.filter(
    (draw) => parameterOf(draw.generator) === parameterOf(generator) && live.has(draw.consumer),
  );
}

/** Takes the next block of a generator's values for some rows, and returns the first of them. */
export function drawBlock(
  generator: Generator,
  draft: StageDraft,
  stream: Stream,
  rows: Relation,
): Scalar {
  const { graph } = draft;
  let first = sql.parameter(parameterOf(generator), BIGINT);
  for (const earlier of liveDraws(draft, generator)) {
    const count = graph.countOfRows();
    stream.extend((all) =>
      beside(graph, all, { rows: graph.aggregate(earlier.rows, [], [count]) }),
    );
    first = sql.plus(first, sql.times(ref(count), sql.integer(generator.increment)));
  }
  draft.draws.push({ generator, consumer: graph.node, rows });
  return first;
}

/** A value for each row of a stream, in its order. */
export function drawValues(generator: Generator, draft: StageDraft, stream: Stream): Value {
  const steps = sql.minus(placeAmong(draft.graph, stream, stream.base), sql.integer(1));
  const value = sql.plus(
    drawBlock(generator, draft, stream, stream.base),
    sql.times(steps, sql.integer(generator.increment)),
  );
  return { scalar: stream.define(generator.node, BIGINT, value), type: BIGINT };
}

/** What is counted and saved only ever grows. This brings it within the end. */
function bounded(count: Value, node: SequenceNode, scope: Scope): Value {
  const { start, increment, end, cycleTo } = node;
  if (end === undefined) return count;
  const isBeyond = sql.binary(count.scalar, '>', sql.integer(end));
  if (cycleTo === undefined) {
    const reason = `is beyond the end of ${node.name}, which is ${end}`;
    const error = scope.errorAt({ reason, aborts: true }, sql.cast(count.scalar, STRING));
    return { ...count, error: sql.when(isBeyond, error) };
  }
  const spanFrom = (first: number): number =>
    Math.max(0, Math.floor((end - first) / increment) + 1) * increment;
  const excess = sql.minus(count.scalar, sql.integer(start + spanFrom(start)));
  const turned = sql.plus(
    sql.integer(cycleTo),
    sql.call('modulo', excess, sql.integer(spanFrom(cycleTo))),
  );
  return scope.bind({ ...count, scalar: sql.when(isBeyond, turned, count.scalar) });
}

export const sequence: NodeCompiler<SequenceNode> = {
  compile: () => [],
  draw(node, ports, scope, draft) {
    const { name, shared, start, increment, reset, cycleTo } = node;
    const { stream } = scope;
    const repeats = cycleTo !== undefined;
    const generator = {
      node: name,
      shared,
      port: NEXTVAL,
      start,
      increment,
      persistent: !reset,
      repeats,
    };
    if (!ports.includes(NEXTVAL)) {
      const none = draft.graph.filter(stream.base, sql.FALSE);
      const scalar = drawBlock(generator, draft, stream, none);
      return new Map([[CURRVAL, bounded({ scalar, type: BIGINT }, node, scope)]]);
    }
    const next = bounded(drawValues(generator, draft, stream), node, scope);
    const current = { ...next, scalar: sql.plus(next.scalar, sql.integer(increment)) };
    return new Map([
      [NEXTVAL, next],
      [CURRVAL, current],
    ]);
  },
};

export function planSequences(draft: StageDraft): SequencePlan[] {
  const generators = new Map(draft.draws.map(({ generator }) => [generator.node, generator]));
  return [...groupBy([...generators.values()], parameterOf)].map(([parameter, sharers]) => {
    const { node, shared, start, increment, persistent } = sharers[0];
    return {
      node,
      shared,
      start,
      increment,
      persistent,
      parameter,
      tables: sharers.flatMap((generator) => tablesFedBy(generator, draft)),
      draws: liveDraws(draft, sharers[0]).map((draw) => draw.rows),
    };
  });
}

function tablesFedBy(generator: Generator, draft: StageDraft): SequencePlan['tables'] {
  const { node, repeats, above } = generator;
  const reached = downstreamOf(draft.analysis, { node });
  const tables = [...groupBy(draft.instances, (instance) => instance.tableKey).values()]
    .filter((instances) => instances.some((instance) => reached.has(instance.node.name)))
    .map((instances) => ({
      connection: instances[0].node.connection,
      table: instances[0].table,
      ...(repeats ? { keys: [] } : columnsFedBy(generator, instances)),
    }));
  return above ? [above, ...tables] : tables;
}

/** The columns of a table that take the generator's values. `keys` belong to a key, in the mapping or in the database. */
function columnsFedBy(
  generator: Generator,
  instances: readonly InstanceDraft[],
): Pick<SequencePlan['tables'][number], 'keys' | 'others'> {
  const { shape } = present(instances[0]);
  if (shape.planned || instances.some(({ node }) => node.truncate)) return { keys: [] };
  const keys = new Set([
    ...shape.uniqueKeys.flat(),
    ...instances.flatMap((instance) => instance.key),
  ]);
  const fed = instances
    .flatMap((instance) => instance.columns)
    .filter(({ makers }) =>
      makers.some(({ node, port }) => node === generator.node && port === generator.port),
    )
    .filter(({ value }) => familyOf(value.type) === 'number');
  const names = [...new Set(fed.map(({ column }) => column))];
  return {
    keys: names.filter((name) => keys.has(name)),
    others: names.filter((name) => !keys.has(name)),
  };
}
