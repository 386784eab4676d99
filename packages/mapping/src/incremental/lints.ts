import { mentionsIn, sameName } from '@rowloom/expression';
import type { Diagnostic, Fix } from '@rowloom/values';
import { downstreamOf, upstreamOf } from '../analysis/lineage.ts';
import type { Analysis, ResolvedNode } from '../analysis/resolved.ts';
import type { NodeScope } from '../nodes/node-kind.ts';
import type { SourceNode } from '../nodes/source.ts';
import { columnName, isSameTable } from '../nodes/table-settings.ts';
import type { TargetNode } from '../nodes/target.ts';
import { parametersIn, withFragments } from '../parameters/resolve.ts';
import { LAST_RUN_NAMES } from '../parameters/supplied.ts';

const STRICTLY_AFTER =
  /([\p{L}\p{N}_$#]+)"?\s*(?<![<-])>(?!=)((?:(?!\b(?:and|or)\b)[\s\S]){0,300})/giu;

const [EMPTIED, INSERTED_AGAIN] = ['emptied-by-increment', 'inserted-again'];

/** It is no problem of a load that reads all rows, whatever the watermark says. */
export function isOfIncrement({ code }: Diagnostic): boolean {
  return code === EMPTIED || code === INSERTED_AGAIN;
}

/** A strict comparison with the last run's value loses the rows that tie with it, or that commit late. */
export function lintHandWrittenWatermark(node: SourceNode, scope: NodeScope): void {
  if (node.load?.type === 'incremental') return;
  const { parameters } = scope;
  const moves = (text: string): boolean =>
    parametersIn(mentionsIn(text), parameters).some(
      ({ name, aggregation }) =>
        aggregation === 'max' || LAST_RUN_NAMES.some((one) => one === name),
    );
  for (const field of ['filter', 'sql'] as const) {
    const text = withFragments(node[field] ?? '', parameters);
    const [, name = ''] =
      [...text.matchAll(STRICTLY_AFTER)].find(([, , rest = '']) => moves(rest)) ?? [];
    const port = node.columns.find(
      (one) => sameName(one.name, name) || sameName(columnName(one), name),
    );
    if (!port) continue;
    const isAlone = field === 'filter' && !/\b(?:and|or)\b/i.test(text);
    const load = { ...node.load, type: 'incremental', changedAt: port.name };
    const fix: Fix = {
      kind: 'settings',
      title: 'Use a watermark',
      settings: { load, filter: null },
    };
    const advice = isAlone ? '' : ' Make the load incremental, and take the comparison out.';
    const message =
      `${port.name} > the last run's value misses rows that tie with it, commit late or have none. ` +
      `A watermark reads them.${advice}`;
    scope.warn('strict-watermark', message, { field }, isAlone ? [fix] : []);
  }
}

function looksBefore(target: TargetNode, nodes: Analysis['nodes']): boolean {
  const before = [...upstreamOf(nodes, [target.name])].flatMap((name) => nodes.get(name) ?? []);
  return before.some(({ bound, searches }) => {
    if (bound.kind !== 'lookup') return searches.length > 0;
    return bound.sql === undefined
      ? isSameTable(bound, target)
      : bound.connection === target.connection;
  });
}

function problemAt(
  source: SourceNode,
  resolved: ResolvedNode,
  nodes: Analysis['nodes'],
): Diagnostic[] {
  const { bound: target, flags, connection, inputs } = resolved;
  if (target.kind !== 'target') return [];
  const place = { severity: 'error', node: target.name } as const;
  if (connection?.kind === 'file') {
    const message =
      `${source.name} reads its latest rows again, which would be appended twice. ` +
      'Look their key up in this file, or write a file for each run.';
    return target.append && !looksBefore(target, nodes)
      ? [{ ...place, code: INSERTED_AGAIN, message }]
      : [];
  }
  const isEmptied = [...nodes.values()].some(
    ({ bound }) => bound.kind === 'target' && bound.truncate && isSameTable(bound, target),
  );
  const key = target.columns.filter((column) => column.key);
  const isKeyed =
    key.length > 0 &&
    key.every(({ name }) => inputs[0]?.ports.find((port) => port.name === name)?.from);
  const settings = { updateElseInsert: true, truncate: null, treatRowsAs: null };
  const fixes: Fix[] = isKeyed ? [{ kind: 'settings', title: 'Update else insert', settings }] : [];
  if (isEmptied) {
    const message =
      `It is emptied, but ${source.name} reads only what has changed. ` +
      'If it is a stage for later tasks, give the watermark a name that they share.';
    return source.load?.watermark ? [] : [{ ...place, code: EMPTIED, message, fixes }];
  }
  const inserts = flags ? flags.has('insert') : !target.updateElseInsert;
  if (!inserts || looksBefore(target, nodes)) return [];
  const message =
    `${source.name} reads its latest rows again, which would be inserted twice. ` +
    'Look their key up in this table, or mark its key and update else insert.';
  return [{ ...place, code: INSERTED_AGAIN, message, fixes: flags ? [] : fixes }];
}

/** An incremental read repeats some rows and leaves most out, so not every target can take it. */
export function unfitTargets(analysis: Pick<Analysis, 'nodes'>): Diagnostic[] {
  const { nodes } = analysis;
  return [...nodes.values()].flatMap(({ node }) => {
    if (node.kind !== 'source' || node.load?.type !== 'incremental') return [];
    const reached = [...downstreamOf(analysis, { node: node.name })].flatMap(
      (name) => nodes.get(name) ?? [],
    );
    return reached.flatMap((resolved) => problemAt(node, resolved, nodes));
  });
}
