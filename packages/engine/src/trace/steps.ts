import { foldName, typedParts } from '@rowloom/expression';
import {
  type Analysis,
  groupKey,
  isLinkedOutput,
  type ResolvedNode,
  type TargetNode,
  type TracedValue,
  type TraceStep,
} from '@rowloom/mapping';
import { countOf } from '@rowloom/values';
import { explain } from '../bad-rows.ts';
import { contentOf } from '../preview/target-columns.ts';
import type { Sighting, Sightings } from './sightings.ts';
import { tell } from './tellers.ts';

const NAMED_COLUMNS = 6;

/** What the conditions of a node were given, whether or not the row got through. */
function testedValues(
  { node, inputs, expressions }: ResolvedNode,
  arrived: readonly Sighting[],
): TracedValue[] {
  if (node.kind !== 'filter' && node.kind !== 'router' && node.kind !== 'updateStrategy') return [];
  const parts = [...expressions.values()].flatMap((typed) => [...typedParts(typed)]);
  const tested = new Set(parts.flatMap((part) => (part.kind === 'port' ? part.name : [])));
  return inputs
    .flatMap(({ ports }) => ports)
    .flatMap(({ name: port, from }) => {
      const value =
        from && arrived.find((one) => groupKey(one) === groupKey(from))?.values.get(from.port);
      return value === undefined ? [] : { port, value, isNew: tested.has(port) };
    });
}

function valuesOf({ node, outputs }: ResolvedNode, row: Sighting | undefined): TracedValue[] {
  const carried = new Set(
    outputs.flatMap(({ ports }) =>
      ports.flatMap(({ name, carries }) => (carries === name ? name : [])),
    ),
  );
  const expressions = new Map(
    'outputs' in node ? node.outputs.map(({ name, expression }) => [name, expression]) : [],
  );
  return [...(row?.values ?? [])].map(([port, value]) => ({
    port,
    value,
    isNew: !carried.has(port) && !(row?.isMiss && value === null),
    expression: expressions.get(port),
  }));
}

/** An update that has no match is an insert if the target says so, and else writes nothing. */
function atTarget(
  analysis: Analysis,
  node: TargetNode,
  given: TraceStep,
  { changes, inserted, rivals }: Sightings,
): TraceStep {
  const others = rivals.get(node.name) ?? 0;
  const folding =
    others > 0
      ? ` Its key also comes with ${countOf(others, 'other row')}, and only their net effect is written.`
      : '';
  const step = { ...given, summary: given.summary + folding };
  const own = changes.filter((one) => one.node === node.name);
  if (node.updateElseInsert && step.fate === 'update' && inserted.has(node.name))
    return {
      ...step,
      fate: 'insert',
      summary: `No row has its key, so it is inserted into ${node.table}.${folding}`,
    };
  if (own.some(({ change }) => !change))
    return {
      ...step,
      fate: 'dropped',
      summary: `It is to ${step.fate === 'delete' ? 'be deleted from' : 'update'} ${node.table}, but no row there has its key.`,
    };
  const content = contentOf(analysis, node);
  const columns = new Map(own.flatMap(({ change }) => (change ? [[change.column, change]] : [])));
  const causes = [...columns.keys()].filter((column) => content.has(foldName(column)));
  const more = causes.length > NAMED_COLUMNS ? ` and ${causes.length - NAMED_COLUMNS} more` : '';
  const cause =
    causes.length > 0 ? ` It differs in ${causes.slice(0, NAMED_COLUMNS).join(', ')}${more}.` : '';
  const ranked = [...columns.values()].sort(
    (a, b) => Number(causes.includes(b.column)) - Number(causes.includes(a.column)),
  );
  return { ...step, summary: step.summary + cause, changes: ranked };
}

function stepAt(
  analysis: Analysis,
  resolved: ResolvedNode,
  sightings: Sightings,
): TraceStep | undefined {
  const { node, inputs, outputs } = resolved;
  const feeds = inputs.flatMap(({ ports }) => ports.flatMap(({ from }) => from ?? []));
  const arrived = sightings.groups.filter((one) =>
    feeds.some((from) => from.node === one.node && from.group === one.group),
  );
  const left = sightings.groups.filter((one) => one.node === node.name);
  if (arrived.length === 0 && left.length === 0) return undefined;
  const isWired = (group: string): boolean =>
    outputs.some(
      ({ name, ports }) =>
        name === group &&
        ports.some(({ name: port }) => isLinkedOutput(analysis, { node: node.name, group, port })),
    );
  const { summary, conditions = [] } = tell(node, { arrived, left, isWired });
  const groups = left.map(({ group }) => group);
  const tested = testedValues(resolved, arrived);
  const step = {
    node: node.name,
    kind: node.kind,
    summary,
    conditions,
    groups,
    values: tested.length > 0 ? tested : valuesOf(resolved, left[0]),
    changes: [],
  };
  const failure = sightings.errors.find(({ nodes, error }) =>
    nodes.includes(error.node)
      ? error.node === node.name
      : nodes.includes(node.name) || error.node === node.name,
  )?.error;
  if (failure) {
    const isCause = failure.node === node.name;
    const text = isCause
      ? `It goes bad at ${explain(failure).replace(/\.?$/, '.')}`
      : 'It is a bad row, and goes no further.';
    return { ...step, fate: isCause ? 'bad' : 'dropped', summary: text, conditions: [] };
  }
  if (node.kind === 'target')
    return atTarget(analysis, node, { ...step, fate: left[0]?.flags[0] ?? 'reject' }, sightings);
  if (groups.some(isWired)) return { ...step, fate: 'passed' };
  if (node.kind === 'sql' && left.length === 0) return { ...step, fate: 'lost' };
  const isLoose = left.length > 0 && node.kind !== 'router';
  return {
    ...step,
    fate: 'dropped',
    summary: isLoose ? `${summary} Nothing is wired to take it on.` : summary,
  };
}

export function stepsOf(
  analysis: Analysis,
  nodes: ReadonlySet<string>,
  sightings: Sightings,
): TraceStep[] {
  return [...analysis.nodes.values()].flatMap(
    (resolved) => (nodes.has(resolved.node.name) && stepAt(analysis, resolved, sightings)) || [],
  );
}

/** The nodes that the row goes on to, and that cannot be computed. */
export function blockedAt(
  analysis: Analysis,
  nodes: ReadonlySet<string>,
  steps: readonly TraceStep[],
): string[] {
  const reached = new Set(
    steps.flatMap(({ node, groups }) => groups.map((group) => groupKey({ node, group }))),
  );
  const isFed = ({ inputs }: ResolvedNode): boolean =>
    inputs.some(({ ports }) => ports.some(({ from }) => from && reached.has(groupKey(from))));
  return [...analysis.nodes].flatMap(([name, one]) => (!nodes.has(name) && isFed(one) ? name : []));
}

/** A bad row is written nowhere. A row that is written somewhere need not say where else it ends. */
export function verdictOf(steps: readonly TraceStep[], blocked: readonly string[] = []): string {
  if (blocked.length > 0)
    return `It cannot be followed into ${blocked.join(' and ')} until the problems there are mended.`;
  const bad = steps.filter(({ fate }) => fate === 'bad');
  if (bad[0]) return `${bad[0].summary} It fails the run, unless an error limit leaves it out.`;
  const written = steps.filter(({ kind, fate }) => kind === 'target' && fate !== 'dropped');
  const sentences = [
    ...new Set(written.flatMap(({ summary }) => summary.split(/ (?=It differs)/))),
  ];
  const isCause = (sentence: string): number => Number(sentence.startsWith('It differs'));
  for (const { node } of steps.filter(({ fate }) => fate === 'lost'))
    sentences.push(`It goes into the query of ${node}, and cannot be followed beyond that.`);
  if (sentences.length > 0) return sentences.sort((a, b) => isCause(b) - isCause(a)).join(' ');
  const ends = steps.filter(({ fate }) => fate === 'dropped');
  return ['It is not written.', ...ends.map(({ node, summary }) => `At ${node}: ${summary}`)].join(
    ' ',
  );
}
