import type { Cell } from '@rowloom/values';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { CellText } from '../rows/cell-text.tsx';

interface EditableCellProps {
  readonly label: string;
  readonly value: Cell;
  /** Why it is not a value of its column. */
  readonly problem?: string;
  onChange(value: Cell): void;
}

/** Enter or leaving keeps what was typed, and Escape does not. Delete in an empty cell makes it NULL, and Enter in that empty text. */
export function EditableCell({ label, value, problem, onChange }: EditableCellProps): ReactNode {
  const [typed, setTyped] = useState<string>();
  const keep = (cell: Cell): void => {
    setTyped(undefined);
    if (cell !== value) onChange(cell);
  };
  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    // These keys mean something else to the canvas.
    event.stopPropagation();
    if (event.key === 'Enter' && !event.shiftKey) {
      event.preventDefault();
      keep(typed ?? value ?? '');
    } else if (event.key === 'Escape') setTyped(undefined);
    else if (event.key === 'Delete' && event.currentTarget.value === '') keep(null);
  };
  return (
    <td className="editable" title={problem} data-invalid={problem && ''}>
      <span aria-hidden>
        <CellText value={typed ?? value} />
      </span>
      <textarea
        aria-label={label}
        aria-invalid={problem !== undefined}
        rows={1}
        wrap="off"
        spellCheck={false}
        placeholder={typed === undefined && value === null ? 'NULL' : 'empty'}
        value={typed ?? value ?? ''}
        onChange={(event) => setTyped(event.target.value)}
        onBlur={() => typed !== undefined && keep(typed)}
        onKeyDown={onKeyDown}
      />
    </td>
  );
}
