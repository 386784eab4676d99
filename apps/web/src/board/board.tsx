import { useLocalStorage } from '@mantine/hooks';
import { CARD, type Position } from '@rowloom/mapping';
import { IconHandMove, IconMap } from '@tabler/icons-react';
import {
  type Edge,
  type EdgeChangeset,
  type EdgeTypes,
  type Node,
  type NodeTypes,
  type OnConnectEnd,
  ReactFlow,
  useReactFlow,
} from '@xyflow/react';
import {
  type DragEvent,
  type MouseEvent,
  type ReactNode,
  useCallback,
  useRef,
  useState,
} from 'react';
import { isTypedIn } from '../commands/command-host.tsx';
import { openContextMenu } from '../commands/context-menu.tsx';
import { useCommands } from '../commands/registry.ts';
import { Placeholder } from '../shell/parts.tsx';
import { useMay } from '../team/rights.tsx';
import { Furniture } from './furniture.tsx';
import './board.css';
import { DRAG_TYPE, type Dragged, droppedBy } from './dragged.ts';
import { FAR, ON_CANVAS } from './places.ts';
import { edgeUnder, isOverCanvas, landingUnder, pointerOf, type WireEnd } from './under-pointer.ts';
import { type BoardActions, useBoardCommands } from './use-board-commands.ts';
import { useCards } from './use-cards.ts';
import { useIsInView, useKeepInView } from './use-in-view.ts';
import { WireHint } from './wire-hint.tsx';

interface BoardProps<Card extends Node, Line extends Edge> extends BoardActions {
  readonly cards: readonly Card[];
  readonly edges: Line[];
  readonly nodeTypes: NodeTypes;
  readonly edgeTypes: EdgeTypes;
  /** What to do first, while there is no card. */
  readonly advice: string;
  readonly children?: ReactNode;
  onPickEdge(edge: Line): void;
  wiringProblem(from: WireEnd, to: WireEnd): string | undefined;
  onWire(from: WireEnd, to: WireEnd): void;
  /** A wire was dropped where there is no card. */
  onLooseWire?(from: WireEnd, place: Position): void;
  /** Whether an edge would take in a card, or something from the sidebar, that is dropped on it. */
  canInsert?(card?: string): boolean;
  onInsert?(card: string, edge: Line, place: Position): void;
  onDrop(dragged: Dragged, place: Position, pointer: Position, edge?: Line): void;
  /** For a file from the desktop. */
  onDropFiles?(files: readonly File[], place: Position): void;
}

/** A function that stays the same, so that React Flow does not take it for a change in every frame. */
function useSteady<Args extends unknown[]>(
  handler: (...args: Args) => void,
): (...args: Args) => void {
  const latest = useRef(handler);
  latest.current = handler;
  return useCallback((...args) => latest.current(...args), []);
}

/** The panels' dividers would measure the page at each move of a dragged card. */
function keepFromDividers(event: MouseEvent): void {
  if (event.target instanceof Element && event.target.closest('.dragging')) event.preventDefault();
}

/** The canvas of a mapping or a workflow: cards that are picked, moved, wired and deleted. */
export function Board<Card extends Node, Line extends Edge>(
  props: BoardProps<Card, Line>,
): ReactNode {
  const { cards, edges, nodeTypes, edgeTypes, advice, children } = props;
  const { screenToFlowPosition, getZoom } = useReactFlow();
  const [wireStart, setWireStart] = useState<WireEnd>();
  const [aimedAt, setAimedAt] = useState<string>();
  const aimed = edges.find(({ id }) => id === aimedAt);
  const { nodes, onNodesChange } = useCards(cards, {
    onPick: props.onPick,
    onMove(moved) {
      const [card, place] = Object.entries(moved)[0] ?? [];
      if (aimed && card && place) props.onInsert?.(card, aimed, place);
      else props.onMove(moved);
      setAimedAt(undefined);
    },
  });
  const tidy = useBoardCommands(nodes, edges, props);
  const pressedAt = useRef(Number.NEGATIVE_INFINITY);
  useKeepInView(
    nodes,
    edges,
    () =>
      document.querySelector('.canvas:active') !== null ||
      performance.now() - pressedAt.current < 300,
  );

  const isInView = useIsInView();
  const [isFar, setFar] = useState(false);
  const [overflows, setOverflows] = useState(false);
  const [wantsMap, setWantsMap] = useLocalStorage<boolean | null>({
    key: 'rowloom.minimap',
    defaultValue: null,
  });
  const hasMap = wantsMap ?? overflows;
  const toggleMap = useSteady(() => setWantsMap(!hasMap));
  useCommands([
    {
      label: 'Show or hide the minimap',
      group: 'View',
      icon: IconMap,
      keys: ['M'],
      within: ON_CANVAS,
      run: toggleMap,
    },
  ]);

  const placeAt = (pointer: Position, left: number): Position => {
    const { x, y } = screenToFlowPosition(pointer);
    return { x: Math.round(x - left), y: Math.round(y - CARD.height / 2) };
  };

  const onDragOver = (event: DragEvent): void => {
    if (props.onDropFiles && event.dataTransfer.types.includes('Files')) event.preventDefault();
    if (!event.dataTransfer.types.includes(DRAG_TYPE)) return;
    event.preventDefault();
    if (props.canInsert?.()) setAimedAt(edgeUnder(pointerOf(event)));
  };

  const onDrop = (event: DragEvent): void => {
    const dragged = droppedBy(event);
    setAimedAt(undefined);
    const files = [...event.dataTransfer.files];
    const pointer = pointerOf(event);
    event.preventDefault();
    if (files.length > 0) props.onDropFiles?.(files, placeAt(pointer, CARD.width / 2));
    if (!dragged) return;
    const under = edgeUnder(pointer);
    props.onDrop(
      dragged,
      placeAt(pointer, CARD.width / 2),
      pointer,
      edges.find(({ id }) => id === under),
    );
  };

  // A wire may be dropped anywhere on a card, and not only on its handle.
  const onConnectEnd: OnConnectEnd = (event) => {
    const pointer = pointerOf(event);
    const to = landingUnder(pointer);
    setWireStart(undefined);
    if (!wireStart || to?.card === wireStart.card) return;
    if (to) props.onWire(wireStart, to);
    else if (isOverCanvas(pointer)) props.onLooseWire?.(wireStart, placeAt(pointer, 0));
  };

  const onEdgesChange = (changes: EdgeChangeset<Line>): void => {
    const picked = changes.getByType('select').find(({ selected }) => selected);
    const edge = edges.find(({ id }) => id === picked?.id);
    // A box takes in the edges of its cards too, but means only the cards.
    if (edge && !document.querySelector('.react-flow__selection')) props.onPickEdge(edge);
  };

  const onContextMenu = (event: MouseEvent<HTMLElement>): void => {
    const { target, currentTarget } = event;
    if (!(target instanceof Element) || isTypedIn(target)) return;
    event.preventDefault();
    const { id, edge: counted } =
      target.closest<HTMLElement>('.react-flow__node, .react-flow__edge, [data-edge]')?.dataset ??
      {};
    const card = nodes.find((one) => one.id === id);
    const edge = edges.find((one) => one.id === (counted ?? id));
    const isOnCards = card !== undefined || target.closest('.react-flow__nodesselection') !== null;
    if (edge) props.onPickEdge(edge);
    else if (!isOnCards) props.onPickNothing();
    else if (card && !card.selected) props.onPick(() => [card.id]);
    const [place, pointer] = [
      isOnCards ? ('node' as const) : edge ? ('edge' as const) : ('canvas' as const),
      pointerOf(event),
    ];
    // The commands must first see the new selection.
    requestAnimationFrame(() => openContextMenu({ place, pointer, owner: currentTarget }));
  };

  const mayEdit = useMay('designer');
  return (
    <div
      className="canvas"
      data-far={isFar || undefined}
      data-wiring={wireStart && true}
      onPointerMove={keepFromDividers}
      onPointerUpCapture={() => {
        pressedAt.current = performance.now();
      }}
    >
      <ReactFlow
        aria-label="Canvas"
        tabIndex={-1}
        nodesDraggable={mayEdit}
        nodesConnectable={mayEdit}
        nodes={nodes}
        edges={
          aimed
            ? edges.map((edge) => (edge === aimed ? { ...edge, className: 'aimed' } : edge))
            : edges
        }
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        onNodesChange={useSteady(onNodesChange)}
        onEdgesChange={useSteady(onEdgesChange)}
        onConnectStart={useSteady((_, { nodeId, handleId }) =>
          setWireStart({ card: nodeId ?? '', handle: handleId ?? undefined }),
        )}
        onConnectEnd={useSteady(onConnectEnd)}
        onNodeDrag={useSteady((event, { id }, all) => {
          if (all.length === 1 && props.canInsert?.(id)) setAimedAt(edgeUnder(pointerOf(event)));
        })}
        onMoveEnd={useSteady(() => {
          setFar(getZoom() < FAR);
          setOverflows(!nodes.every(isInView));
        })}
        onPaneClick={useSteady(props.onPickNothing)}
        onContextMenu={onContextMenu}
        onDragOver={mayEdit ? onDragOver : undefined}
        onDragLeave={() => setAimedAt(undefined)}
        onDrop={mayEdit ? onDrop : undefined}
        deleteKeyCode={null}
        connectOnClick={false}
        connectionRadius={1}
        elevateNodesOnSelect={false}
        elevateEdgesOnSelect={false}
        minZoom={0.15}
        zoomOnDoubleClick={false}
      >
        <Furniture hasMap={hasMap} onTidy={useSteady(tidy)} onMap={toggleMap} />
        {children}
      </ReactFlow>
      {wireStart && (
        <WireHint
          problemAt={(to) =>
            to.card === wireStart.card ? undefined : props.wiringProblem(wireStart, to)
          }
        />
      )}
      {cards.length === 0 && <Placeholder icon={IconHandMove}>{advice}</Placeholder>}
    </div>
  );
}
