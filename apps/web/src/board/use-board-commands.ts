import { type Box, tidied } from '@rowloom/mapping';
import {
  IconFocusCentered,
  IconLayoutAlignBottom,
  IconLayoutAlignLeft,
  IconLayoutAlignRight,
  IconLayoutAlignTop,
  IconLayoutDistributeHorizontal,
  IconLayoutDistributeVertical,
  IconPencil,
  IconSelectAll,
  IconSitemap,
  IconTrash,
  IconZoomIn,
  IconZoomOut,
} from '@tabler/icons-react';
import { type Edge, type Node, useReactFlow } from '@xyflow/react';
import { type Command, useCommands } from '../commands/registry.ts';
import { aligned, boxOf, distributed, neighbourOf } from './arranging.ts';
import { FIT, NOTE_TYPE, ON_CANVAS } from './places.ts';
import type { CardHandlers } from './use-cards.ts';

const ALIGNMENTS = [
  ['left', 'x', 0, 'alt+A', IconLayoutAlignLeft],
  ['right', 'x', 1, 'alt+D', IconLayoutAlignRight],
  ['top', 'y', 0, 'alt+W', IconLayoutAlignTop],
  ['bottom', 'y', 1, 'alt+S', IconLayoutAlignBottom],
] as const;
const SPREADS = [
  ['across', 'x', 'alt+H', IconLayoutDistributeVertical],
  ['down', 'y', 'alt+V', IconLayoutDistributeHorizontal],
] as const;
const STEPS = [
  ['to the left', 'x', -1, 'alt+ArrowLeft'],
  ['to the right', 'x', 1, 'alt+ArrowRight'],
  ['above', 'y', -1, 'alt+ArrowUp'],
  ['below', 'y', 1, 'alt+ArrowDown'],
] as const;

function nameField(): HTMLInputElement | null {
  return document.querySelector('.inspector-head input');
}

export interface BoardActions extends CardHandlers {
  onPickNothing(): void;
  onDelete(): void;
}

/** The commands that every canvas has. Returns the one that tidies it. */
export function useBoardCommands(
  nodes: readonly Node[],
  edges: readonly Edge[],
  actions: BoardActions,
): () => void {
  const { fitView, zoomIn, zoomOut } = useReactFlow();
  const { onMove, onPick } = actions;
  const picked = (): Box[] => nodes.filter(({ selected }) => selected).map(boxOf);
  const cards = (): Node[] => nodes.filter(({ type }) => type !== NOTE_TYPE);
  const hasSelection = (): boolean => [...nodes, ...edges].some(({ selected }) => selected);
  const fit = (): void => void fitView({ ...FIT, duration: 200 });
  const tidy = (): void => {
    const some = cards().filter(({ selected }) => selected);
    onMove(tidied((some.length > 1 ? some : cards()).map(boxOf), edges), true);
    if (some.length <= 1) requestAnimationFrame(fit);
  };
  const arranging = {
    group: 'Arrange',
    least: 'designer',
    within: ON_CANVAS,
    menus: ['node'],
  } as const;
  const selecting = { group: 'Select', within: ON_CANVAS };
  const viewing = { group: 'View', within: ON_CANVAS };
  useCommands([
    {
      label: 'Delete',
      least: 'designer',
      group: 'Edit',
      icon: IconTrash,
      keys: ['Delete', 'Backspace'],
      within: ON_CANVAS,
      menus: ['node', 'edge'],
      isAvailable: hasSelection,
      run: actions.onDelete,
    },
    {
      label: 'Rename',
      least: 'designer',
      group: 'Edit',
      icon: IconPencil,
      keys: ['F2'],
      within: ON_CANVAS,
      menus: ['node'],
      isAvailable: () => picked().length === 1 && nameField() !== null,
      run: () =>
        requestAnimationFrame(() => {
          nameField()?.focus();
          nameField()?.select();
        }),
    },
    {
      ...selecting,
      label: 'Select all',
      icon: IconSelectAll,
      keys: ['mod+A'],
      menus: ['canvas'],
      run: () => onPick(() => nodes.map(({ id }) => id)),
    },
    {
      ...selecting,
      label: 'Select nothing',
      keys: ['Escape'],
      isAvailable: hasSelection,
      run: actions.onPickNothing,
    },
    ...STEPS.map(
      ([where, axis, sign, key]): Command => ({
        ...selecting,
        label: `Select the card ${where}`,
        keys: [key],
        run() {
          const [from, all] = [picked()[0], cards().map(boxOf)];
          const next = from ? neighbourOf(from, all, axis, sign) : all[0];
          if (!next) return;
          onPick(() => [next.id]);
          document
            .querySelector<HTMLElement>(`.react-flow__node[data-id="${CSS.escape(next.id)}"]`)
            ?.focus({ preventScroll: true });
        },
      }),
    ),
    {
      ...arranging,
      label: 'Tidy the layout',
      icon: IconSitemap,
      keys: ['shift+T'],
      menus: picked().length > 1 ? ['node'] : ['canvas'],
      isAvailable: () => cards().length > 1,
      run: tidy,
    },
    ...ALIGNMENTS.map(
      ([side, axis, share, key, icon]): Command => ({
        ...arranging,
        label: `Align ${side}`,
        icon,
        keys: [key],
        isAvailable: () => picked().length > 1,
        run: () => onMove(aligned(picked(), axis, share)),
      }),
    ),
    ...SPREADS.map(
      ([way, axis, key, icon]): Command => ({
        ...arranging,
        label: `Distribute ${way}`,
        icon,
        keys: [key],
        isAvailable: () => picked().length > 2,
        run: () => onMove(distributed(picked(), axis)),
      }),
    ),
    {
      ...viewing,
      label: 'Fit all in view',
      icon: IconFocusCentered,
      keys: ['F'],
      menus: ['canvas'],
      run: fit,
    },
    { ...viewing, label: 'Zoom in', icon: IconZoomIn, keys: ['=', 'I'], run: () => void zoomIn() },
    {
      ...viewing,
      label: 'Zoom out',
      icon: IconZoomOut,
      keys: ['-', 'O'],
      run: () => void zoomOut(),
    },
  ]);
  return tidy;
}
