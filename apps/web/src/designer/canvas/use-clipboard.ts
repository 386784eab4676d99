import { useWindowEvent } from '@mantine/hooks';
import { copyNodes, type Position, pasteNodes, readCopied } from '@rowloom/mapping';
import { IconClipboard, IconCopy, IconCopyPlus, IconCut } from '@tabler/icons-react';
import { notifyRefusal } from '../../api.ts';
import { ON_CANVAS, useReveal } from '../../board/places.ts';
import { isSuspended, isTypedIn } from '../../commands/command-host.tsx';
import { useCommands } from '../../commands/registry.ts';
import { clipboard } from '../../shell/clipboard.ts';
import { useAnalysed, useEditor } from '../editor.ts';
import { canvasOf } from './canvas-state.ts';
import { noteId } from './note-card.tsx';

const BELOW = 110;

/** Nodes travel as text on the system's clipboard, and so between tabs and projects. */
export function useClipboard(freeSpot: () => Position, onDelete: () => void): void {
  const editor = useEditor();
  const { analysis } = useAnalysed();
  const reveal = useReveal();
  const canvas = canvasOf(editor);
  const names = (): readonly string[] => editor.view.getState().selection.nodes;
  const notes = () =>
    editor.document.content.notes?.filter((_, index) =>
      canvas.getState().notes.includes(noteId(index)),
    ) ?? [];
  const hasSelection = (): boolean => names().length + notes().length > 0;
  const copied = (): string => copyNodes(editor.document.content, analysis, names(), notes());

  const paste = (text: string, at: Position): void => {
    const part = readCopied(text);
    if (!part)
      return void notifyRefusal(
        'The clipboard holds no nodes. Select some on a canvas, and copy them first.',
      );
    const count = editor.document.content.notes?.length ?? 0;
    let nodes: string[] = [];
    editor.edit((mapping) => {
      nodes = pasteNodes(mapping, part, at);
    });
    editor.select({ nodes });
    canvas.setState({ notes: part.notes?.map((_, index) => noteId(count + index)) ?? [] });
    reveal(true);
  };
  const duplicate = (): void => {
    const places = [
      ...names().flatMap((name) => editor.document.content.layout[name] ?? []),
      ...notes(),
    ];
    const below = {
      x: Math.min(...places.map(({ x }) => x)),
      y: Math.max(...places.map(({ y }) => y)) + BELOW,
    };
    paste(copied(), places.length > 0 ? below : freeSpot());
  };

  // Unlike navigator.clipboard, these events need neither a permission nor HTTPS.
  const onCopy = (event: ClipboardEvent): void => {
    const { activeElement } = document;
    if (!activeElement?.closest(ON_CANVAS) || isTypedIn(activeElement) || !hasSelection()) return;
    event.preventDefault();
    event.clipboardData?.setData('text/plain', copied());
    if (event.type === 'cut') onDelete();
  };
  useWindowEvent('copy', onCopy);
  useWindowEvent('cut', onCopy);
  useWindowEvent('paste', (event) => {
    const { activeElement } = document;
    if (event.defaultPrevented || isSuspended() || isTypedIn(activeElement)) return;
    const text = event.clipboardData?.getData('text/plain') ?? '';
    if (activeElement?.closest(ON_CANVAS) || readCopied(text)) paste(text, freeSpot());
  });

  const byMenu = (act: () => Promise<void>) => (): void =>
    void act().catch(() =>
      notifyRefusal('The browser keeps the clipboard from this page. Use the keys instead.'),
    );
  const onNodes = { group: 'Edit', menus: ['node'], isAvailable: hasSelection } as const;
  useCommands([
    {
      ...onNodes,
      label: 'Copy',
      icon: IconCopy,
      keys: ['mod+C'],
      hasNativeKeys: true,
      run: byMenu(async () => (await clipboard()).writeText(copied())),
    },
    {
      ...onNodes,
      label: 'Cut',
      least: 'designer',
      icon: IconCut,
      keys: ['mod+X'],
      hasNativeKeys: true,
      run: byMenu(async () => (await clipboard()).writeText(copied()).then(onDelete)),
    },
    {
      label: 'Paste',
      least: 'designer',
      group: 'Edit',
      icon: IconClipboard,
      keys: ['mod+V'],
      hasNativeKeys: true,
      menus: ['canvas'],
      run: byMenu(async () => {
        const at = freeSpot();
        paste(await (await clipboard()).readText(), at);
      }),
    },
    {
      ...onNodes,
      label: 'Duplicate',
      least: 'designer',
      icon: IconCopyPlus,
      keys: ['mod+D'],
      within: ON_CANVAS,
      run: duplicate,
    },
  ]);
}
