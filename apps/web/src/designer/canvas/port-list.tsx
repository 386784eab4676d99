import { formatEnd, groupKey, type ResolvedNode } from '@rowloom/mapping';
import { Handle, Position, useUpdateNodeInternals } from '@xyflow/react';
import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
} from 'react';
import { flushSync } from 'react-dom';
import { useEditor, useView } from '../editor.ts';
import { canvasOf, handleOf, useCanvas } from './canvas-state.ts';
import { type PortRow, portRowsOf, selectionOf } from './port-rows.ts';

const ROW_HEIGHT = 22;
const ROWS_SHOWN = 12;
const KEY_STEPS: Readonly<Record<string, number>> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -ROWS_SHOWN,
  PageDown: ROWS_SHOWN,
};

function endsOf(row: PortRow): string[] {
  return [row.in, row.out].flatMap((end) => (end ? formatEnd(end) : []));
}

/** Tells React Flow and the wires which ports have a handle now. */
function useShownHandles(node: string, rows: readonly PortRow[]): void {
  const canvas = canvasOf(useEditor());
  const updateHandles = useUpdateNodeInternals();
  const handles = rows
    .flatMap((row) =>
      (['in', 'out'] as const).flatMap((side) => (row[side] ? handleOf(side, row[side]) : [])),
    )
    .join(' ');
  useEffect(() => {
    const show = (ids: string[]): void =>
      canvas.setState(({ shown }) => ({ shown: new Map(shown).set(node, ids) }));
    updateHandles(node);
    show(handles.split(' '));
    return () => show([]);
  }, [canvas, node, handles, updateHandles]);
}

/** The ports of an expanded node. Only those that are scrolled into view are in the page. */
export function PortList({ resolved }: { resolved: ResolvedNode }): ReactNode {
  const editor = useEditor();
  const { name } = resolved.node;
  const [query, setQuery] = useState('');
  const [scrolled, setScrolled] = useState(0);
  const scroller = useRef<HTMLDivElement>(null);
  const anchor = useRef('');
  const all = useMemo(() => portRowsOf(resolved), [resolved]);
  const rows = all.filter(({ label }) => label.toLowerCase().includes(query.trim().toLowerCase()));
  const first = Math.max(0, Math.min(scrolled, rows.length - ROWS_SHOWN));
  const shown = rows.slice(first, first + ROWS_SHOWN);
  useShownHandles(name, shown);
  const lit = useView(({ lineage, traced }) => (lineage ?? traced)?.ports);
  const current = useView(({ selection: { port } }) =>
    port?.node === name ? formatEnd(port) : '',
  );
  const picked = useCanvas((state) =>
    state.picked?.from.node === name ? state.picked : undefined,
  );
  const isLit = (row: PortRow): boolean => endsOf(row).some((end) => lit?.has(end));
  const isPicked = ({ out }: PortRow): boolean =>
    Boolean(out && picked?.from.group === out.group && picked.ports.has(out.port));

  const scrollTo = (index: number): void => {
    const top = Math.min(index, Math.max(first, index - ROWS_SHOWN + 1));
    setScrolled(top);
    scroller.current?.scrollTo({ top: top * ROW_HEIGHT });
  };
  const showWanted = useEffectEvent(() => {
    const isWanted = (row: PortRow): boolean =>
      current ? endsOf(row).includes(current) : isLit(row);
    if (!shown.some(isWanted) && rows.some(isWanted)) scrollTo(rows.findIndex(isWanted));
  });
  useEffect(() => {
    if (current || lit) showWanted();
  }, [current, lit]);

  const pick = (row: PortRow, { shiftKey, ctrlKey, metaKey }: MouseEvent | KeyboardEvent): void => {
    const end = row.out ?? row.in;
    if (!end) return;
    const here = rows.indexOf(row);
    const there = shiftKey ? rows.findIndex(({ label }) => label === anchor.current) : -1;
    if (there < 0) anchor.current = row.label;
    let chosen = there < 0 ? [row] : rows.slice(Math.min(here, there), Math.max(here, there) + 1);
    if (ctrlKey || metaKey) chosen = all.filter((one) => isPicked(one) !== (one === row));
    const ports = new Set(
      chosen.flatMap(({ out }) => (out && groupKey(out) === groupKey(end) ? out.port : [])),
    );
    editor.select(selectionOf(name, row));
    canvasOf(editor).setState({
      picked: ports.size > 0 ? { from: { node: name, group: end.group }, ports } : undefined,
    });
  };

  const onKeyDown = (row: PortRow, event: KeyboardEvent): void => {
    // React Flow would take these keys for the card's own.
    if (event.key === 'Enter' || event.key === ' ') event.stopPropagation();
    const step = event.altKey ? undefined : KEY_STEPS[event.key];
    const index = Math.max(0, Math.min(rows.length - 1, rows.indexOf(row) + (step ?? 0)));
    const next = rows[index];
    if (!step || !next) return;
    event.preventDefault();
    event.stopPropagation();
    flushSync(() => scrollTo(index));
    pick(next, event);
    scroller.current
      ?.querySelector<HTMLElement>(`[data-port="${CSS.escape(next.label)}"] button`)
      ?.focus({ preventScroll: true });
  };

  return (
    <div className="card-ports nodrag nowheel nokey nopan">
      <input
        type="search"
        aria-label={`Search the ports of ${name}`}
        placeholder={`Search ${all.length} ports`}
        value={query}
        onChange={(event) => setQuery(event.target.value)}
      />
      <div
        ref={scroller}
        className="port-scroller"
        style={{ height: shown.length * ROW_HEIGHT }}
        onScroll={({ currentTarget }) =>
          setScrolled(Math.round(currentTarget.scrollTop / ROW_HEIGHT))
        }
      >
        <div style={{ height: rows.length * ROW_HEIGHT }}>
          <div className="port-window">
            {shown.map((row) => (
              <div
                key={row.label}
                className="card-port"
                data-port={row.label}
                data-landing={row.in && handleOf('in', row.in)}
                data-lit={lit && isLit(row)}
              >
                {row.in && (
                  <Handle
                    type="target"
                    position={Position.Left}
                    id={handleOf('in', row.in)}
                    isConnectableStart={false}
                  />
                )}
                <button
                  type="button"
                  title={`${row.label}: ${row.type}`}
                  aria-pressed={picked ? isPicked(row) : endsOf(row).includes(current)}
                  onKeyDown={(event) => onKeyDown(row, event)}
                  onClick={(event) => {
                    event.stopPropagation();
                    pick(row, event);
                  }}
                >
                  <span className="clipped">{row.label}</span>
                  <span className="card-port-type">{row.type}</span>
                </button>
                {row.out && (
                  <Handle type="source" position={Position.Right} id={handleOf('out', row.out)} />
                )}
              </div>
            ))}
          </div>
        </div>
      </div>
      {rows.length === 0 && (
        <p className="hint">{query ? 'No port has that name.' : 'Wire it to give it ports.'}</p>
      )}
    </div>
  );
}
