import { TextInput } from '@mantine/core';
import { MAIN_GROUP, type MappingNode, type PortTableRef, portsIn } from '@rowloom/mapping';
import { countOf } from '@rowloom/values';
import {
  IconArrowBigRightLines,
  IconArrowDown,
  IconArrowUp,
  IconCheck,
  IconClipboard,
  IconCopy,
  IconTrash,
} from '@tabler/icons-react';
import { type ClipboardEvent, type KeyboardEvent, type ReactNode, useRef, useState } from 'react';
import { notifyError } from '../../api.ts';
import { EditButton } from '../../fields/buttons.tsx';
import { tracePort } from '../../lineage/port-lineage.tsx';
import { clipboard } from '../../shell/clipboard.ts';
import { IconButton } from '../../shell/parts.tsx';
import { OnlyFor } from '../../team/rights.tsx';
import { useEditor, useView } from '../editor.ts';
import { LongList } from './long-list.tsx';
import { useCarry } from './use-carry.tsx';
import { cellAt, useCellKeys } from './use-cell-keys.ts';
import { usePortEdits } from './use-port-edits.ts';

const FEWEST_TO_SEARCH = 8;

interface PortTableProps<Item> {
  readonly node: MappingNode;
  readonly table: PortTableRef;
  /** One for each port of the table. */
  readonly items: readonly Item[];
  readonly className?: string;
  /** The position of a port that is drawn in any case. */
  readonly always?: number;
  readonly heading?: ReactNode;
  render(item: Item, index: number): ReactNode;
}

/** A list of ports that edits like a spreadsheet. */
export function PortTable<Item>({
  node,
  table,
  items,
  className,
  always,
  heading,
  render,
}: PortTableProps<Item>): ReactNode {
  const editor = useEditor();
  const carry = useCarry();
  const { nodes: visit, port: selected } = useView((view) => view.selection);
  const box = useRef<HTMLFieldSetElement>(null);
  const anchor = useRef(0);
  const [typed, setTyped] = useState({ visit, text: '' });
  const [marked, setMarked] = useState<readonly string[]>([]);
  // A jump to a port must not find it filtered out.
  const search = typed.visit === visit ? typed.text : '';
  const ports = portsIn(node, table);
  const shown = items
    .map((item, index) => ({ item, index, name: ports[index]?.name ?? '' }))
    .filter(({ name, index }) =>
      `${name} ${ports[index]?.expression ?? ''}`.toLowerCase().includes(search.toLowerCase()),
    );
  const isMarked = new Set(marked);
  const chosen = new Set(shown.map(({ name }) => name).filter((name) => isMarked.has(name)));
  const edits = usePortEdits(node, table, chosen);
  const keys = useCellKeys(box, shown.length);
  const side = table.list === 'inputs' || node.kind === 'target' ? 'in' : 'out';
  const from = { node: node.name, group: table.group ?? MAIN_GROUP };

  const extendTo = (row: number): void =>
    setMarked(
      shown
        .slice(Math.min(anchor.current, row), Math.max(anchor.current, row) + 1)
        .map(({ name }) => name),
    );
  const toggle = (name: string, row: number): void => {
    anchor.current = row;
    setMarked(chosen.has(name) ? [...chosen].filter((one) => one !== name) : [...chosen, name]);
    tracePort(editor, chosen.has(name) ? undefined : { ...from, port: name, side });
  };
  // With the focus lost, the next Delete would be the canvas's, and remove the node.
  const remove = (): void => {
    if (chosen.size === 0) return;
    const first = shown.findIndex(({ name }) => chosen.has(name));
    edits.remove();
    setMarked([]);
    keys.focus({ row: Math.min(first, shown.length - chosen.size - 1), column: 0 });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, altKey, ctrlKey, metaKey, shiftKey } = event;
    const cell = cellAt(event.target);
    const actions: Record<string, false | (() => void)> = {
      Delete: remove,
      Backspace: remove,
      Escape: () => setMarked([]),
      a: (ctrlKey || metaKey) && (() => setMarked(shown.map(({ name }) => name))),
      c: (ctrlKey || metaKey) && copy,
      ArrowUp: altKey && (() => edits.move(-1)),
      ArrowDown: altKey && (() => edits.move(1)),
    };
    const action = cell?.column === 0 && actions[key.length === 1 ? key.toLowerCase() : key];
    if (action) {
      event.preventDefault();
      event.stopPropagation();
      action();
      return;
    }
    // The canvas would take these keys, and paste nodes.
    if (key.toLowerCase() === 'v' && (ctrlKey || metaKey) && cell) event.stopPropagation();
    const next = keys.onKeyDown(event);
    if (next && shiftKey && cell?.column === 0) {
      if (chosen.size === 0) anchor.current = cell.row;
      extendTo(next.row);
    }
  };
  const copy = (): void =>
    void clipboard()
      .then((board) => board.writeText(edits.text()))
      .catch(notifyError);
  const onPaste = (event: ClipboardEvent): void => {
    const text = event.clipboardData.getData('text/plain');
    const { target } = event;
    if (target instanceof Element && target.closest('.code-input')) return;
    if (target instanceof HTMLInputElement && !/[\t\n]/.test(text.trim())) return;
    event.preventDefault();
    event.stopPropagation();
    const isOfType = target instanceof Element && target.matches('[aria-label^="Type of"]');
    const below = shown.slice(cellAt(target)?.row).map(({ name }) => name);
    edits.paste(text, isOfType ? below : undefined);
  };

  const row = ({ item, index, name }: (typeof shown)[number], at: number): ReactNode => (
    <div
      key={index}
      className="table-row"
      data-port-row={at}
      data-port={name}
      data-chosen={chosen.has(name) || undefined}
    >
      <button
        type="button"
        className="table-row-handle"
        aria-label={`Select ${name}`}
        aria-pressed={chosen.has(name)}
        onClick={({ shiftKey }) => (shiftKey ? extendTo(at) : toggle(name, at))}
      >
        {chosen.has(name) ? <IconCheck size={12} /> : index + 1}
      </button>
      {render(item, index)}
    </div>
  );
  const needed = [
    keys.wanted?.row ?? 0,
    shown.findIndex(({ index }) => index === always),
    shown.findIndex(({ name }) => name === selected?.port),
  ];
  return (
    <fieldset
      ref={box}
      className="port-table"
      data-field={table.list}
      onKeyDownCapture={onKeyDown}
      onPaste={onPaste}
    >
      <div className="port-tools">
        {chosen.size > 0 && <span className="hint">{chosen.size} selected</span>}
        {ports.length >= FEWEST_TO_SEARCH || search ? (
          <TextInput
            type="search"
            flex={1}
            aria-label={`Search the ${table.list}`}
            placeholder={chosen.size > 0 ? 'Search' : `Search ${countOf(ports.length, 'port')}`}
            value={search}
            onChange={(event) => setTyped({ visit, text: event.target.value })}
          />
        ) : (
          <span className="hint port-tools-hint">
            <OnlyFor least="designer">{chosen.size === 0 && 'Paste from a spreadsheet'}</OnlyFor>
          </span>
        )}
        {chosen.size > 0 && (
          <>
            {side === 'out' && table.list !== 'variables' && (
              <EditButton
                icon={IconArrowBigRightLines}
                label="Carry to the target"
                onClick={() => carry(from, [...chosen])}
              />
            )}
            <EditButton icon={IconArrowUp} label="Move up" onClick={() => edits.move(-1)} />
            <EditButton icon={IconArrowDown} label="Move down" onClick={() => edits.move(1)} />
            <IconButton icon={IconCopy} label="Copy as text" onClick={copy} />
            <EditButton icon={IconTrash} label="Delete the selected ports" onClick={remove} />
          </>
        )}
        <EditButton
          icon={IconClipboard}
          label={`Paste ${table.list} from a spreadsheet`}
          onClick={() =>
            clipboard()
              .then((board) => board.readText())
              .then((text) => edits.paste(text), notifyError)
          }
        />
      </div>
      {heading}
      <LongList className={className} items={shown} always={needed} render={row} />
      {search && shown.length === 0 && <span className="hint">No port has “{search}”.</span>}
    </fieldset>
  );
}
