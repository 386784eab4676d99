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
import { useEditor } from '../editor.ts';

export type WireEdge = Edge<
  { readonly from: GroupRef; readonly to: GroupRef; readonly count?: number },
  'wire'
>;

export const Wire = memo(function Wire(props: EdgeProps<WireEdge>): ReactNode {
  const [path, x, y] = getBezierPath(props);
  const editor = useEditor();
  const count = props.data?.count;
  return (
    <>
      <BaseEdge path={path} interactionWidth={26} />
      {count !== undefined && (
        <EdgeLabelRenderer>
          <button
            type="button"
            tabIndex={-1}
            className="wire-count nopan"
            onClick={(event) => {
              event.stopPropagation();
              editor.select({ edge: props.data && { from: props.data.from, to: props.data.to } });
            }}
            data-edge={props.id}
            data-empty={count === 0 || undefined}
            style={{ transform: `translate(-50%, -50%) translate(${x}px, ${y}px)` }}
          >
            {formatCount(count)}
          </button>
        </EdgeLabelRenderer>
      )}
    </>
  );
});
