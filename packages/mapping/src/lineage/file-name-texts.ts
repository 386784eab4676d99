import { groupBy } from '@rowloom/values';
import type { Analysis } from '../analysis/resolved.ts';
import { targetsOf } from '../analysis/stages.ts';
import { MAIN_GROUP } from '../links.ts';
import { formulasOf } from '../nodes/index.ts';
import { flowsOf } from './flows.ts';
import { type Point, pointKey } from './node-flows.ts';

/** A query may give any of its columns any value. */
const QUERY_FIELDS = ['sql', 'query'];

/** The expressions and queries that make the values after which targets name their files. */
export function fileNameTexts(analysis: Analysis): string[] {
  const starts = targetsOf(analysis).flatMap(({ name: node, namePort: port }): Point[] =>
    port === undefined ? [] : [{ side: 'in', node, group: MAIN_GROUP, port }],
  );
  if (starts.length === 0) return [];
  const flows = flowsOf(analysis).filter(({ decides }) => !decides);
  const into = groupBy(flows, ({ to }) => pointKey(to));
  const points = new Map(starts.map((point) => [pointKey(point), point]));
  for (const key of points.keys())
    for (const { from } of into.get(key) ?? []) points.set(pointKey(from), from);
  return [...points.values()].flatMap(({ node, port }) => {
    const written = analysis.nodes.get(node)?.written;
    return (written ? formulasOf(written) : [])
      .filter(({ field }) => QUERY_FIELDS.includes(field) || field.split('.')[1] === port)
      .map(({ text }) => text);
  });
}
