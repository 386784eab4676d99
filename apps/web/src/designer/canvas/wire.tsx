import type { GroupRef } from '@rowloom/mapping';
import { formatCount } from '@rowloom/values';
import {
  BaseEdge,
  type Edge,
  EdgeLabelRenderer,
  type EdgeProps,
  getBezierPath,
} from '@xyflow/react';
import { memo, type ReactNode } from 'react';

export type WireEdge = Edge<
  { readonly from: GroupRef; readonly to: GroupRef; readonly count?: number },
  'wire'
>;

export const Wire = memo(function Wire(props: EdgeProps<WireEdge>): ReactNode {
  const [path, x, y] = getBezierPath(props);
  const count = props.data?.count;
  return (
    <>
      <BaseEdge path={path} />
      {count !== undefined && (
        <EdgeLabelRenderer>
          <div
            className="wire-count"
            data-edge={props.id}
            data-empty={count === 0 || undefined}
            style={{ transform: `translate(-50%, -50%) translate(${x}px, ${y}px)` }}
          >
            {formatCount(count)}
          </div>
        </EdgeLabelRenderer>
      )}
    </>
  );
});
