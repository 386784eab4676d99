import { Tooltip } from '@mantine/core';
import { KIND_NAMES, NODE_KINDS } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { SectionTitle } from '../../shell/parts.tsx';
import { KindTile } from '../kinds.tsx';
import { startDrag } from './dragged.ts';
import { useAdding } from './use-adding.ts';

export function Palette(): ReactNode {
  const { addKind } = useAdding();
  return (
    <>
      <SectionTitle title="Nodes" />
      <ul style={{ margin: 0, padding: 0 }} aria-label="Nodes">
        {KIND_NAMES.map((kind) => (
          <Tooltip key={kind} label={NODE_KINDS[kind].summary} position="right" openDelay={700}>
            <li className="item" draggable onDragStart={(event) => startDrag(event, { kind })}>
              <button type="button" className="item-main" onClick={() => addKind(kind)}>
                <KindTile kind={kind} size={19} />
                {NODE_KINDS[kind].label}
              </button>
            </li>
          </Tooltip>
        ))}
      </ul>
    </>
  );
}
