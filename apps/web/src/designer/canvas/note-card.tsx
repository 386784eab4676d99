import type { Note } from '@rowloom/mapping';
import { type Node, type NodeProps, NodeResizer } from '@xyflow/react';
import { memo, type ReactNode } from 'react';
import { useMay } from '../../team/rights.tsx';
import { useEditor } from '../editor.ts';

export type NoteNode = Node<Note, 'note'>;

/** No node has a space in its name. */
export function noteId(index: number): string {
  return `note ${index}`;
}

export function isNoteId(id: string): boolean {
  return id.includes(' ');
}

export const NoteCard = memo(function NoteCard({
  id,
  data,
  selected,
}: NodeProps<NoteNode>): ReactNode {
  const editor = useEditor();
  const mayEdit = useMay('designer');
  const change = (changed: Partial<Note>, field: string): void =>
    editor.edit(
      ({ notes }) => Object.assign(notes?.find((_, index) => noteId(index) === id) ?? {}, changed),
      `${id}.${field}`,
    );
  return (
    <div className="canvas-note">
      <NodeResizer
        isVisible={selected && mayEdit}
        minWidth={100}
        minHeight={60}
        onResize={(_, { x, y, width, height }) =>
          change({ x: Math.round(x), y: Math.round(y), width, height }, 'size')
        }
      />
      <span className="canvas-note-grip">Note</span>
      <textarea
        className="nodrag nowheel nokey"
        aria-label="Text of the note"
        readOnly={!mayEdit}
        value={data.text}
        onChange={(event) => change({ text: event.target.value }, 'text')}
      />
    </div>
  );
});
