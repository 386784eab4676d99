import { useDebouncedValue } from '@mantine/hooks';
import {
  type MappingNode,
  type NodePreview,
  type PreviewRow,
  type Probe,
  probeOf,
} from '@rowloom/mapping';
import { countOf, formatCount, groupBy } from '@rowloom/values';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo } from 'react';
import { client, describeError } from '../../api.ts';
import { ValueCell } from '../../rows/cell-text.tsx';
import { useMay } from '../../team/rights.tsx';
import { useAnalysed, useEditor } from '../editor.ts';

const AFTER_TYPING = 150;
const SHOWN = { rows: 4, ports: 2 };

interface Sampled extends Pick<Probe, 'reads' | 'result'> {
  readonly preview?: NodePreview;
}

/** The first bad row, and then rows whose results differ, which say more than the first few would. */
function tellingRows(rows: readonly PreviewRow[], result: number): PreviewRow[] {
  const alike = groupBy(rows, ({ error, values }) => (error ? undefined : values[result]));
  const firsts = [...alike.values()].map(([first]) => first);
  const ranked = new Set([
    ...firsts.filter(({ error }) => error),
    ...firsts,
    ...rows.slice(0, SHOWN.rows),
  ]);
  return [...ranked].slice(0, SHOWN.rows).sort((a, b) => a.row - b.row);
}

function SampleTable({
  reads,
  result,
  preview,
  isStale,
}: Required<Sampled> & { isStale: boolean }): ReactNode {
  const { columns, rows, totals } = preview;
  const positionOf = (port: string): number => columns.findIndex(({ name }) => name === port);
  const [ports, at] = [reads.slice(0, SHOWN.ports), positionOf(result)];
  const nulls = rows.filter(({ error, values }) => !error && values[at] === null).length;
  const tally = [
    countOf(rows.length, 'row'),
    nulls > 0 && `${formatCount(nulls)} NULL`,
    totals.bad > 0 && `${formatCount(totals.bad)} bad`,
  ];
  return (
    <table className="samples" aria-label="Values on sample rows" aria-busy={isStale}>
      <caption className="hint">{tally.filter(Boolean).join(', ')}</caption>
      <thead>
        <tr>
          {ports.map((port) => (
            <th key={port} title={port}>
              {port}
            </th>
          ))}
          <th className="result" style={{ width: ports.length > 0 ? '46%' : undefined }}>
            = {columns[at]?.type}
          </th>
        </tr>
      </thead>
      <tbody>
        {tellingRows(rows, at).map(({ row, values, error }) => (
          <tr key={row}>
            {ports.map((port) => (
              <ValueCell key={port} value={values[positionOf(port)] ?? null} />
            ))}
            {error ? (
              <td className="result failed" title={error}>
                {error.replace(`${preview.node}.${result}: `, '')}
              </td>
            ) : (
              <ValueCell className="result" value={values[at] ?? null} />
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** What an expression gives on the first rows of its source. While it is unfinished, the last values stay, dimmed. */
export function SampleValues({ node, field }: { node: MappingNode; field: string }): ReactNode {
  const { kind, name } = useEditor();
  const { graph, analysis, project, use } = useAnalysed();
  // A probe is a draft, which the server takes only from a designer.
  const mayEdit = useMay('designer');
  const probe = useMemo(
    () => (kind === 'mapping' && mayEdit ? probeOf(graph, analysis, node.name, field) : undefined),
    [kind, mayEdit, graph, analysis, node.name, field],
  );
  const fingerprint = useMemo(() => probe && JSON.stringify([probe, project]), [probe, project]);
  const [settled] = useDebouncedValue(fingerprint, AFTER_TYPING);
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ['sample', name, settled],
    async queryFn({ signal }): Promise<Sampled> {
      if (!probe) return { reads: [], result: '' };
      const { mapping, group, reads, result } = probe;
      const { nodes } = await client.mappings.preview.query(
        { name, mapping, as: use, groups: [group] },
        { signal },
      );
      return { reads, result, preview: nodes[0] };
    },
    enabled: probe !== undefined && settled === fingerprint,
    placeholderData: keepPreviousData,
    structuralSharing: false,
    gcTime: 0,
  });
  const isStale = !probe || isPlaceholderData || settled !== fingerprint;
  if (error) return <span className="hint">No sample values. {describeError(error)}</span>;
  return data?.preview && <SampleTable {...data} preview={data.preview} isStale={isStale} />;
}
