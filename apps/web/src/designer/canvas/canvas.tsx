import { SegmentedControl } from '@mantine/core';
import {
  addNode,
  type Position,
  type RowCounts,
  removeEdge,
  type TaskReport,
} from '@rowloom/mapping';
import { Panel } from '@xyflow/react';
import { type ReactNode, useEffect, useState } from 'react';
import { Board } from '../../board/board.tsx';
import type { Dragged } from '../../board/dragged.ts';
import { useAnalysed, useEditor, useView } from '../editor.ts';
import { useRemoving } from '../use-removing.ts';
import { type DroppedTable, RoleMenu } from './role-menu.tsx';
import { useFreeSpot } from './use-free-spot.ts';
import './canvas.css';
import { type Layout, useReveal } from '../../board/places.ts';
import { openUploadDialog } from '../../files/upload-dialog.tsx';
import { canvasOf } from './canvas-state.ts';
import { NodeCard } from './node-card.tsx';
import { isNoteId, NoteCard, noteId } from './note-card.tsx';
import { shifted } from './room.ts';
import { useAdding } from './use-adding.ts';
import { useCanvasCommands } from './use-canvas-commands.ts';
import { useClipboard } from './use-clipboard.ts';
import { useElements } from './use-elements.ts';
import { usePortsInView } from './use-ports-in-view.ts';
import { useWiring } from './use-wiring.ts';
import { Wire, type WireEdge } from './wire.tsx';

const NODE_TYPES = { card: NodeCard, note: NoteCard };
const EDGE_TYPES = { wire: Wire };
const ADVICE = {
  mapping: 'Open a connection on the left, and drag one of its tables here.',
  mapplet: 'Drag an Input here from the left, then the nodes that do the work, then an Output.',
};
const COUNT_CHOICES = [
  { value: 'preview', label: 'Preview' },
  { value: 'run', label: 'Last run' },
] as const;

export function Canvas({
  previewCounts,
  run,
}: {
  previewCounts?: RowCounts;
  run?: TaskReport;
}): ReactNode {
  const editor = useEditor();
  const { analysis } = useAnalysed();
  const remove = useRemoving();
  const shownCounts = useView((view) => view.counts);
  const shownRun = shownCounts === 'run' ? run : undefined;
  const { cards, edges } = useElements(
    shownRun ? shownRun.counts : previewCounts,
    shownRun?.nodeMilliseconds,
  );
  const { addKind, addMapplet, addTable } = useAdding();
  const [dropped, setDropped] = useState<DroppedTable>();

  const wiring = useWiring();
  const canvas = canvasOf(editor);
  useEffect(
    () =>
      editor.view.subscribe(({ selection }, before) => {
        if (selection !== before.selection) canvas.setState({ picked: undefined, notes: [] });
      }),
    [editor, canvas],
  );

  const onDrop = (dragged: Dragged, place: Position, pointer: Position, edge?: WireEdge): void => {
    if ('kind' in dragged && edge?.data)
      wiring.insert(edge.data, place, (mapping) => addNode(mapping, dragged.kind, place).name);
    else if ('kind' in dragged) addKind(dragged.kind, place);
    if ('address' in dragged) setDropped({ address: dragged.address, pointer, place });
    if ('file' in dragged && dragged.file === 'mapplet') addMapplet(dragged.name, place);
  };

  const canInsert = (card?: string): boolean => {
    if (card === undefined) return true;
    const { inputs = [], outputs = [] } = analysis.nodes.get(card) ?? {};
    return (
      inputs.length > 0 &&
      outputs.length > 0 &&
      !edges.some(({ source, target }) => source === card || target === card)
    );
  };

  const onMove = (moved: Layout, isTidied?: boolean): void => {
    // A tidy layout has room for the expanded cards already.
    if (isTidied)
      canvas.setState(({ shifts }) => ({
        shifts: new Map([...shifts].filter(([id]) => !Object.hasOwn(moved, id))),
      }));
    const { shifts } = canvas.getState();
    editor.edit(({ layout, notes = [] }) => {
      for (const [id, place] of Object.entries(moved))
        if (!isNoteId(id)) layout[id] = shifted(place, shifts.get(id), -1);
      for (const [index, note] of notes.entries()) Object.assign(note, moved[noteId(index)]);
    });
  };

  const onPick = (change: (selected: readonly string[]) => string[]): void => {
    const before = editor.view.getState().selection;
    const ids = change([
      ...before.nodes.filter((name) => analysis.nodes.has(name)),
      ...canvas.getState().notes,
    ]);
    editor.select({
      nodes: ids.filter((id) => !isNoteId(id)),
      edge: ids.length === 0 ? before.edge : undefined,
    });
    canvas.setState({ notes: ids.filter(isNoteId) });
  };

  const onDelete = (): void => {
    const { nodes: names, edge } = editor.view.getState().selection;
    const { notes } = canvas.getState();
    editor.edit((mapping) => {
      if (names.length > 0) remove(mapping, names);
      if (edge) removeEdge(mapping, edge.from, edge.to);
      if (notes.length > 0)
        mapping.notes = mapping.notes?.filter((_, index) => !notes.includes(noteId(index)));
    });
    editor.select({});
    reveal(true);
  };

  const reveal = useReveal();
  const freeSpot = useFreeSpot();
  useCanvasCommands(wiring, freeSpot);
  useClipboard(freeSpot, onDelete);
  usePortsInView();

  return (
    <>
      <Board
        cards={cards}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        advice={ADVICE[editor.kind]}
        onMove={onMove}
        onPick={onPick}
        onPickEdge={({ data }) => editor.select({ edge: data })}
        onPickNothing={() => editor.select({})}
        wiringProblem={wiring.problemOf}
        onWire={wiring.wire}
        onLooseWire={wiring.addNext}
        canInsert={canInsert}
        onInsert={(card, { data }, place) => data && wiring.insert(data, place, () => card)}
        onDelete={onDelete}
        onDrop={onDrop}
        onDropFiles={(files, place) =>
          openUploadDialog(files, (address) => addTable('source', address, place))
        }
      >
        {run && (
          <Panel position="top-left" className="count-switch">
            <span className="hint">Row counts</span>
            <SegmentedControl
              aria-label="Row counts"
              data={[...COUNT_CHOICES]}
              value={shownCounts}
              onChange={(counts) => editor.view.setState({ counts })}
            />
          </Panel>
        )}
      </Board>
      {dropped && <RoleMenu dropped={dropped} onClose={() => setDropped(undefined)} />}
    </>
  );
}
