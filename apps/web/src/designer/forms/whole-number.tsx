import {
  type NormalizerNode,
  normalizerSchema,
  type SequenceNode,
  sequenceSchema,
} from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { DraftNumber, useDraft } from '../../fields/draft.tsx';
import { useEditor } from '../editor.ts';

type WholeNumberProps = { readonly label: string; readonly placeholder?: string } & (
  | { readonly node: SequenceNode; readonly setting: 'start' | 'increment' | 'end' | 'cycleTo' }
  | { readonly node: NormalizerNode; readonly setting: 'start' }
);

function numberIn(typed: string): number | undefined {
  return typed === '' ? undefined : Number(typed);
}

/** A setting of a counter, which takes only what the node's file may hold. */
export function WholeNumber({ node, setting, label, placeholder }: WholeNumberProps): ReactNode {
  const editor = useEditor();
  const [value, schema] =
    node.kind === 'sequence'
      ? [node[setting], sequenceSchema.shape[setting]]
      : [node.start, normalizerSchema.shape.start];
  const draft = useDraft(
    String(value ?? ''),
    (typed) => schema.safeParse(numberIn(typed)).error?.issues[0]?.message,
    (typed) => editor.set(node, { [setting]: numberIn(typed) }),
  );
  return <DraftNumber draft={draft} label={label} placeholder={placeholder} />;
}
