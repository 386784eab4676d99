import {
  columnName,
  type GroupRef,
  idlePorts,
  isTableNode,
  MAIN_GROUP,
  tableLabel,
} from '@rowloom/mapping';
import {
  IconArrowBigRightLines,
  IconBinaryTree2,
  IconFileSpreadsheet,
  IconGitCompare,
} from '@tabler/icons-react';
import { useLocation } from 'wouter';
import { client, notifyError } from '../api.ts';
import { type Command, useCommands } from '../commands/registry.ts';
import { type Editor, useAnalysed, useEditor } from '../designer/editor.ts';
import { useCarry } from '../designer/inspector/use-carry.tsx';
import { openDialog } from '../shell/dialogs.tsx';
import { DiffDialog } from './diff-dialog.tsx';
import { pathOfColumn } from './lineage-page.tsx';

async function downloadSheet({ name, document: { content } }: Editor): Promise<void> {
  const csv = await client.lineage.sheet.query({ name, content });
  const href = URL.createObjectURL(new Blob([csv], { type: 'text/csv' }));
  Object.assign(document.createElement('a'), { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/** Returns those that are about the mapping as a whole. */
export function useLineageCommands(): Command[] {
  const editor = useEditor();
  const { analysis } = useAnalysed();
  const [, navigate] = useLocation();
  const carry = useCarry();
  const carried = (): GroupRef => {
    const { edge, nodes, group = MAIN_GROUP } = editor.view.getState().selection;
    return edge?.from ?? { node: nodes.length === 1 ? (nodes[0] ?? '') : '', group };
  };
  const showLineage = (): void => {
    const { port } = editor.view.getState().selection;
    const node = analysis.nodes.get(port?.node ?? '')?.bound;
    const table = node && isTableNode(node) ? node : undefined;
    const column = table?.columns.find(
      (one) => one.name === port?.port && !('of' in one && one.of),
    );
    navigate(
      table && column
        ? pathOfColumn(`${table.connection}:${tableLabel(table)}.${columnName(column)}`)
        : '/lineage',
    );
  };
  const common = { group: 'Understand', menus: ['canvas'], whileTyping: true } as const;
  const whole: Command[] = [
    {
      ...common,
      label: 'Lineage across the project',
      icon: IconBinaryTree2,
      keys: ['mod+shift+L'],
      run: showLineage,
    },
    {
      ...common,
      label: 'Compare with the last commit',
      icon: IconGitCompare,
      keys: ['mod+shift+D'],
      run: () => openDialog((close) => <DiffDialog editor={editor} onClose={close} />),
    },
    {
      ...common,
      label: 'Export the source-to-target sheet',
      icon: IconFileSpreadsheet,
      keys: ['mod+shift+E'],
      isAvailable: () => editor.kind === 'mapping',
      run: () => downloadSheet(editor).catch(notifyError),
    },
  ];
  useCommands([
    ...whole,
    {
      label: 'Carry unused ports to the target',
      least: 'designer',
      group: 'Ports',
      icon: IconArrowBigRightLines,
      menus: ['node', 'edge'],
      isAvailable: () => idlePorts(analysis, carried()).length > 0,
      run: () => carry(carried(), idlePorts(analysis, carried())),
    },
  ]);
  return whole;
}
