import { useDebouncedValue } from '@mantine/hooks';
import { MAIN_GROUP, type TargetNode, upstreamOf, writtenColumnsOf } from '@rowloom/mapping';
import { isError } from '@rowloom/values';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo } from 'react';
import { client, describeError } from '../../../api.ts';
import { Section } from '../../../fields/section.tsx';
import { useMay } from '../../../team/rights.tsx';
import { useAnalysed, useEditor } from '../../editor.ts';

const AFTER_TYPING = 250;
const SHOWN_ROWS = 5;

/** The start of the file, from the rows of a preview and by the code of a run. */
export function FirstLines({ node }: { node: TargetNode }): ReactNode {
  const { name } = useEditor();
  const { graph, analysis, project, use } = useAnalysed();
  const bound = analysis.nodes.get(node.name)?.bound;
  const upstream = upstreamOf(analysis.nodes, [node.name]);
  const isBlocked = analysis.diagnostics.some(
    (one) => isError(one) && upstream.has(one.node ?? ''),
  );
  const fingerprint = useMemo(() => JSON.stringify([graph, project, use]), [graph, project, use]);
  const [settled] = useDebouncedValue(fingerprint, AFTER_TYPING);
  const mayEdit = useMay('designer');
  const { data, error, isFetching } = useQuery({
    queryKey: ['sample', name, node.name, settled],
    async queryFn({ signal }) {
      const groups = [{ node: node.name, group: MAIN_GROUP }];
      const { nodes } = await client.mappings.preview.query(
        { name, mapping: graph, as: use, groups },
        { signal },
      );
      const { columns = [], rows: all = [] } = nodes[0] ?? {};
      const places = writtenColumnsOf(node).map((port) =>
        columns.findIndex((one) => one.name === port.name),
      );
      const rows = all
        .filter((row) => !row.error && row.flags.includes('insert'))
        .slice(0, SHOWN_ROWS)
        .map(({ values }) => places.map((at) => values[at] ?? null));
      const target = bound?.kind === 'target' ? bound : node;
      const text = await client.fileTargets.firstLines.query({ target, rows }, { signal });
      return { text, bad: all.find((row) => row.error)?.error };
    },
    enabled: mayEdit && !isBlocked && settled === fingerprint,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  if (!mayEdit) return null;
  const obstacle = isBlocked
    ? 'They show once the errors up to here are fixed.'
    : error && describeError(error);
  return (
    <Section title="First lines">
      {obstacle ? (
        <span className="hint">{obstacle}</span>
      ) : (
        <pre
          className="first-lines mono"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, also by keyboard
          tabIndex={0}
          aria-busy={isFetching || settled !== fingerprint}
        >
          {data?.text}
        </pre>
      )}
      {!obstacle && data?.bad && <span className="hint bad-sample">A row is bad. {data.bad}</span>}
    </Section>
  );
}
