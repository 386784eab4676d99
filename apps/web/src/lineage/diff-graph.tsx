import { type DiffState, type GraphDiff, type Mapping, NODE_KINDS } from '@rowloom/mapping';
import { type Edge, type Node, Position, ReactFlow, ReactFlowProvider } from '@xyflow/react';
import type { ReactNode } from 'react';

export const SIGNS: Record<DiffState, string> = {
  added: '+',
  removed: '−',
  changed: '≠',
  same: '',
};

/** Leaves room for a sign on each wire. */
const SPREAD = 1.4;
/** Another node may have taken the place of one that was removed. */
const ASIDE = 56;

/** A read-only graph of both versions. */
export function DiffGraph({
  diff,
  layout,
}: {
  diff: GraphDiff;
  layout: Mapping['layout'];
}): ReactNode {
  const nodes = diff.nodes.map(
    ({ name, kind, state }, at): Node => ({
      id: name,
      position: {
        x: (layout[name]?.x ?? at * 200) * SPREAD,
        y: (layout[name]?.y ?? -120) + (state === 'removed' ? ASIDE : 0),
      },
      className: `diff-node diff-${state}`,
      sourcePosition: Position.Right,
      targetPosition: Position.Left,
      data: {
        label: (
          <>
            <b className="clipped">{name}</b>
            {state === 'same' ? NODE_KINDS[kind].label : `${SIGNS[state]} ${state}`}
          </>
        ),
      },
    }),
  );
  const edges = diff.wires.map(
    ({ id, from, to, state }): Edge => ({
      id,
      source: from.node,
      target: to.node,
      className: `diff-wire diff-${state}`,
      label: SIGNS[state] || undefined,
    }),
  );
  return (
    <div className="diff-graph">
      <ReactFlowProvider>
        <ReactFlow
          id="diff"
          defaultNodes={nodes}
          defaultEdges={edges}
          fitView
          minZoom={0.1}
          nodesDraggable={false}
          nodesConnectable={false}
          nodesFocusable={false}
          edgesFocusable={false}
          elementsSelectable={false}
        />
      </ReactFlowProvider>
    </div>
  );
}
