import {
  type GroupRef,
  groupKey,
  MAIN_GROUP,
  type ResolvedNode,
  type RowCounts,
  shortLabelOf,
} from '@rowloom/mapping';
import { type Diagnostic, formatCount, isError, type RowFlag } from '@rowloom/values';
import { IconChevronDown, IconChevronUp, IconClock } from '@tabler/icons-react';
import { Handle, type Node, type NodeProps, Position, useUpdateNodeInternals } from '@xyflow/react';
import { type MouseEvent, memo, type ReactNode, useEffect } from 'react';
import { CardHead } from '../../board/card.tsx';
import { FLAG_ICONS } from '../../rows/flags.tsx';
import type { NodeTime } from '../../runs/node-times.ts';
import { useEditor, useView } from '../editor.ts';
import { captionOf, LOOKS } from '../kinds.ts';
import { handleOf, type Side, setExpanded, useCanvas } from './canvas-state.ts';
import { PortList } from './port-list.tsx';

export type CardData = {
  readonly resolved: ResolvedNode;
  /** Each input group, with the first output group that is wired to it. */
  readonly inputs: readonly { readonly group: string; readonly from?: GroupRef }[];
  readonly outputs: readonly string[];
  /** For a target, what its rows may be flagged. */
  readonly flags: readonly RowFlag[];
  readonly problems: readonly Diagnostic[];
  readonly counts?: RowCounts;
  /** In the last run. */
  readonly time?: NodeTime;
};

export type CardNode = Node<CardData, 'card'>;

function GroupHandle({ side, group }: { side: Side; group: string }): ReactNode {
  const id = handleOf(side, { group });
  return side === 'in' ? (
    <Handle type="target" position={Position.Left} id={id} isConnectableStart={false} />
  ) : (
    <Handle type="source" position={Position.Right} id={id} />
  );
}

interface GroupRowProps extends GroupRef {
  readonly side: Side;
  /** What feeds an input group. A click selects that wire. */
  readonly from?: GroupRef;
  readonly count?: number;
}

function GroupRow({ side, node, group, from, count }: GroupRowProps): ReactNode {
  const editor = useEditor();
  const isSelected = useView(({ selection: { nodes, group: chosen, edge } }) =>
    side === 'in'
      ? edge?.to.node === node && edge.to.group === group
      : nodes[0] === node && chosen === group,
  );
  const select = (event: MouseEvent): void => {
    event.stopPropagation();
    if (from) editor.select({ edge: { from, to: { node, group } } });
    else editor.select({ nodes: [node], group: side === 'out' ? group : undefined });
  };
  return (
    <div
      className="card-group"
      data-group={group}
      data-landing={side === 'in' ? handleOf(side, { group }) : undefined}
    >
      <button
        type="button"
        aria-label={side === 'in' ? `Input ${group} of ${node}` : undefined}
        aria-pressed={isSelected}
        onClick={select}
      >
        <span className="clipped">{group}</span>
        {count !== undefined && <span className="hint">{formatCount(count)}</span>}
      </button>
      <GroupHandle side={side} group={group} />
    </div>
  );
}

export const NodeCard = memo(function NodeCard({ id, data }: NodeProps<CardNode>): ReactNode {
  const { resolved, inputs, outputs, flags, problems, counts, time } = data;
  const { node } = resolved;
  const editor = useEditor();
  const isExpanded = useCanvas(({ expanded }) => expanded.has(id));
  const [total, missed] = [counts?.[id], counts?.[`${id}:missed`]];
  const updateHandles = useUpdateNodeInternals();
  const groups = [
    ...inputs.map((input): GroupRowProps => ({ side: 'in', node: id, ...input })),
    ...outputs.map((group): GroupRowProps => {
      const count = counts?.[groupKey({ node: id, group })];
      return { side: 'out', node: id, group, count };
    }),
  ];
  const named = groups.filter(({ group }) => group !== MAIN_GROUP);
  const handles = named.map(({ group }) => group).join();
  useEffect(() => {
    if (handles !== '') updateHandles(id);
  }, [id, handles, updateHandles]);
  return (
    <div
      className="card"
      data-expanded={isExpanded || undefined}
      title={node.description}
      data-invalid={problems.some(isError) || undefined}
    >
      <CardHead
        look={LOOKS[node.kind]}
        kind={shortLabelOf(node.kind)}
        name={node.name}
        caption={captionOf(node)}
        problems={problems}
        signs={flags.map((flag) => {
          const Sign = FLAG_ICONS[flag];
          return <Sign key={flag} size={13} stroke={2.6} color={`var(--${flag})`} title={flag} />;
        })}
      >
        {groups.map(
          ({ side, group }) =>
            group === MAIN_GROUP && <GroupHandle key={side} side={side} group={group} />,
        )}
        <button
          type="button"
          className="card-expand nodrag"
          aria-label={`Ports of ${id}`}
          aria-expanded={isExpanded}
          onClick={() => setExpanded(editor, [id], !isExpanded)}
        >
          {isExpanded ? <IconChevronUp size={14} /> : <IconChevronDown size={14} />}
        </button>
      </CardHead>
      {time && (
        <div className="card-time" title={time.parts} data-slowest={time.isSlowest || undefined}>
          <IconClock size={11} aria-hidden /> {time.total}
        </div>
      )}
      {total !== undefined && missed !== undefined && (
        <div className="card-hits">
          <span>{formatCount(total - missed)} hit</span> <span>{formatCount(missed)} missed</span>
        </div>
      )}
      {named.map((row) => (
        <GroupRow key={handleOf(row.side, row)} {...row} />
      ))}
      {isExpanded && <PortList resolved={resolved} />}
    </div>
  );
});
