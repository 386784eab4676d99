import { KIND_NAMES, type KindName, NODE_KINDS } from '@rowloom/mapping';
import { groupBy } from '@rowloom/values';
import type { ReactNode } from 'react';
import { Palette } from '../../board/palette.tsx';
import { type Editor, useEditor } from '../editor.ts';
import { LOOKS } from '../kinds.ts';
import { useAdding } from './use-adding.ts';

/** Where rows start and end comes first. Of the others, those of one colour stand together. */
function familyOf(kind: KindName): string {
  const { role } = NODE_KINDS[kind];
  return role === 'origin' || role === 'target' ? 'ends' : LOOKS[kind].colour;
}

const ORDERED = [...groupBy(KIND_NAMES, familyOf).values()].flat();

export function kindsWithin(within: Editor['kind']): KindName[] {
  return ORDERED.filter((kind) => (NODE_KINDS[kind].onlyIn ?? within) === within);
}

export function NodePalette(): ReactNode {
  const { addKind } = useAdding();
  const items = kindsWithin(useEditor().kind).map((kind) => ({
    ...NODE_KINDS[kind],
    look: LOOKS[kind],
    dragged: { kind },
    add: () => addKind(kind),
  }));
  return <Palette title="Nodes" items={items} />;
}
