import { addNode, groupKey, type Position } from '@rowloom/mapping';
import {
  IconArrowBarToRight,
  IconListDetails,
  IconNote,
  IconPlug,
  IconPlus,
  IconSearch,
} from '@tabler/icons-react';
import { freePlace, ON_CANVAS } from '../../board/places.ts';
import type { WireEnd } from '../../board/under-pointer.ts';
import { type Choice, choose } from '../../commands/chooser.tsx';
import { type Command, useCommands } from '../../commands/registry.ts';
import { type Selection, useAnalysed, useEditor } from '../editor.ts';
import { canvasOf, handleOf, setExpanded } from './canvas-state.ts';
import { kindChoice, nodeChoice } from './choices.tsx';
import { noteId } from './note-card.tsx';
import { kindsWithin } from './palette.tsx';
import { portRowsOf, selectionOf } from './port-rows.ts';
import { useAdding } from './use-adding.ts';
import type { Wiring } from './use-wiring.ts';

export function useCanvasCommands(wiring: Wiring, freeSpot: () => Position): void {
  const editor = useEditor();
  const { analysis } = useAnalysed();
  const { addKind } = useAdding();
  const canvas = canvasOf(editor);
  const selection = (): Selection => editor.view.getState().selection;

  /** The picked ports, or else the selected group, or else the first of the selected node. */
  const start = (): WireEnd | undefined => {
    const {
      nodes: [card = '', other],
      group,
    } = selection();
    const [first] = analysis.nodes.get(card)?.outputs ?? [];
    const [port] = canvas.getState().picked?.ports ?? [];
    return first && !other
      ? { card, handle: handleOf('out', { group: group ?? first.name, port }) }
      : undefined;
  };
  const wireTo = (from: WireEnd): void => {
    const choices = [...analysis.nodes.values()].flatMap(({ node, inputs }) =>
      [...new Set(['', ...inputs.map(({ name }) => name)])].flatMap((group): Choice[] => {
        const to = { card: node.name, handle: handleOf('in', { group }) };
        if (wiring.problemOf(from, to)) return [];
        const label = groupKey({ node: node.name, group });
        return [{ ...nodeChoice(node, () => wiring.wire(from, to)), label }];
      }),
    );
    choose(`Wire ${from.card} to`, choices);
  };
  const find = (): void => {
    const all = [...analysis.nodes.values()];
    const nodes = all.map(({ node }) =>
      nodeChoice(node, () => editor.select({ nodes: [node.name] })),
    );
    const ports = all.flatMap((resolved) =>
      portRowsOf(resolved).map((row): Choice => {
        const { name } = resolved.node;
        const run = (): void => {
          setExpanded(editor, [name], true);
          editor.select(selectionOf(name, row));
        };
        return { label: row.label, detail: `${name} · ${row.type}`, run };
      }),
    );
    choose('Find a node or port', [...nodes, ...ports]);
  };
  const add = (): void => {
    const at = freeSpot();
    choose(
      'Add a node',
      kindsWithin(editor.kind).map((kind) => kindChoice(kind, () => addKind(kind, at))),
    );
  };
  const addNote = (): void => {
    const { notes = [] } = editor.document.content;
    const id = noteId(notes.length);
    editor.edit((mapping) =>
      Object.assign(mapping, {
        notes: [...notes, { ...freeSpot(), width: 220, height: 110, text: '' }],
      }),
    );
    editor.select({});
    canvas.setState({ notes: [id] });
    requestAnimationFrame(() =>
      document
        .querySelector<HTMLElement>(`[data-id="${id}"] textarea`)
        ?.focus({ preventScroll: true }),
    );
  };
  const insert = (): void => {
    const { edge } = selection();
    if (!edge) return;
    const { layout } = editor.document.content;
    const at = { ...freePlace(layout, edge.from.node), ...layout[edge.to.node] };
    wiring.chooseKind('Insert a node', (kind) =>
      wiring.insert(edge, at, (mapping) => addNode(mapping, kind, at).name),
    );
  };
  const togglePorts = (): void => {
    const { nodes, edge } = selection();
    const names = edge ? [edge.from.node, edge.to.node] : nodes;
    setExpanded(editor, names, !names.every((name) => canvas.getState().expanded.has(name)));
  };
  const fromStart = (run: (from: WireEnd) => void): Omit<Command, 'label'> => ({
    group: 'Wire',
    least: 'designer',
    within: ON_CANVAS,
    menus: ['node'],
    isAvailable: () => start() !== undefined,
    run() {
      const from = start();
      if (from) run(from);
    },
  });
  const adding = { group: 'Add', least: 'designer', within: ON_CANVAS, menus: ['canvas'] } as const;
  useCommands([
    { ...adding, label: 'Add a node…', icon: IconPlus, keys: ['A'], run: add },
    { ...adding, label: 'Add a note', icon: IconNote, keys: ['shift+N'], run: addNote },
    {
      ...fromStart(wiring.addNext),
      label: 'Add the next node…',
      icon: IconArrowBarToRight,
      keys: ['N'],
    },
    { ...fromStart(wireTo), label: 'Wire to…', icon: IconPlug, keys: ['C'] },
    {
      label: 'Insert a node…',
      least: 'designer',
      group: 'Wire',
      icon: IconPlus,
      keys: ['N'],
      within: ON_CANVAS,
      menus: ['edge'],
      isAvailable: () => selection().edge !== undefined,
      run: insert,
    },
    {
      label: 'Show or hide ports',
      group: 'Wire',
      icon: IconListDetails,
      keys: ['E'],
      within: ON_CANVAS,
      menus: ['node', 'edge'],
      isAvailable: () => selection().nodes.length > 0 || selection().edge !== undefined,
      run: togglePorts,
    },
    {
      label: 'Find a node or port',
      group: 'Select',
      icon: IconSearch,
      keys: ['mod+F'],
      menus: ['canvas'],
      run: find,
    },
  ]);
}
