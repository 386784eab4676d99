import {
  FIRST_ORDER,
  loadGroupOf,
  loadOrderOf,
  orderSchema,
  type TargetNode,
} from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { DraftNumber, useDraft } from '../../fields/draft.tsx';
import { useAnalysed, useEditor } from '../editor.ts';

interface OrderInputProps {
  readonly label: string;
  readonly description: string;
  readonly value: number;
  /** The first order is left out of the file. */
  onCommit(order: number | undefined): void;
}

export function OrderInput({ value, onCommit, ...texts }: OrderInputProps): ReactNode {
  const draft = useDraft(
    String(value),
    (typed) => orderSchema.safeParse(Number(typed || undefined)).error?.issues[0]?.message,
    (typed) => onCommit(Number(typed) === FIRST_ORDER ? undefined : Number(typed)),
  );
  return (
    <DraftNumber
      draft={draft}
      {...texts}
      inputWrapperOrder={['label', 'input', 'description', 'error']}
      allowNegative={false}
    />
  );
}

export function LoadOrderField({ node }: { node: TargetNode }): ReactNode {
  const editor = useEditor();
  const group = loadGroupOf(useAnalysed().analysis, node.name);
  const others = [...group].filter((name) => name !== node.name).join(', ');
  const set = (loadOrder: number | undefined): void =>
    editor.edit(({ nodes }) => {
      for (const one of nodes)
        if (one.kind === 'target' && group.has(one.name)) one.loadOrder = loadOrder;
    });
  return (
    <OrderInput
      label="Load order"
      description={`A higher order is loaded later, and reads what the lower ones wrote.${others && ` This also sets ${others}, fed by the same source.`}`}
      value={loadOrderOf(node)}
      onCommit={set}
    />
  );
}
