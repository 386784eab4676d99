import type { Analysis } from '../analysis/resolved.ts';
import { targetsOf } from '../analysis/stages.ts';
import { MAIN_GROUP } from '../links.ts';
import { formulasOf } from '../nodes/index.ts';
import { valueSourcesIn } from './flows.ts';

/** A query may give any of its columns any value. */
const QUERY_FIELDS = ['sql', 'query'];

/** The expressions and queries that make the values after which targets name their files. */
export function fileNameTexts(analysis: Analysis): string[] {
  const starts = targetsOf(analysis).flatMap(({ name: node, namePort: port }) =>
    port === undefined ? [] : [{ node, group: MAIN_GROUP, port }],
  );
  if (starts.length === 0) return [];
  return starts.flatMap(valueSourcesIn(analysis)).flatMap(({ node, port }) => {
    const written = analysis.nodes.get(node)?.written;
    return (written ? formulasOf(written) : [])
      .filter(({ field }) => QUERY_FIELDS.includes(field) || field.split('.')[1] === port)
      .map(({ text }) => text);
  });
}
