import { type KindName, kindOf, type MappingNode, NODE_KINDS } from '@rowloom/mapping';
import { Tile } from '../../board/card.tsx';
import type { Choice } from '../../commands/chooser.tsx';
import { LOOKS } from '../kinds.ts';

export function kindChoice(kind: KindName, run: () => void): Choice {
  const { label, summary } = NODE_KINDS[kind];
  return { label, detail: summary, sign: <Tile look={LOOKS[kind]} size={20} />, run };
}

export function nodeChoice(node: MappingNode, run: () => void): Choice {
  return { ...kindChoice(node.kind, run), label: node.name, detail: kindOf(node).label };
}
