import {
  defaultFlag,
  edgeId,
  edgesOf,
  feedersOf,
  groupKey,
  kindOf,
  type NodeTimes,
  parseEnd,
  type RowCounts,
} from '@rowloom/mapping';
import { groupBy, needsAttention, ROW_FLAGS } from '@rowloom/values';
import { useMemo } from 'react';
import { useStore } from 'zustand';
import { useKept } from '../../board/use-kept.ts';
import { timeOf } from '../../runs/node-times.ts';
import { type Analysed, useAnalysed, useEditor, useView } from '../editor.ts';
import { namesOf } from '../inspector/port-select.tsx';
import { handleOf, useCanvas } from './canvas-state.ts';
import type { CardData, CardNode } from './node-card.tsx';
import { type NoteNode, noteId } from './note-card.tsx';
import { shifted } from './room.ts';
import type { WireEdge } from './wire.tsx';

export interface Elements {
  readonly cards: (CardNode | NoteNode)[];
  readonly edges: WireEdge[];
}

function cardsOf(
  { analysis, diagnostics }: Analysed,
  counts?: RowCounts,
  times: NodeTimes = {},
): CardData[] {
  const problems = groupBy(diagnostics.filter(needsAttention), (one) => one.node);
  return [...analysis.nodes.values()].map((resolved) => {
    const { node, inputs, outputs, flags, runnable } = resolved;
    return {
      resolved,
      inputs: namesOf(inputs).map((group) => ({
        group,
        from: feedersOf(analysis, groupKey({ node: node.name, group }))[0],
      })),
      outputs: namesOf(outputs),
      flags:
        node.kind === 'target' && runnable
          ? ROW_FLAGS.filter((flag) => flags?.has(flag) ?? flag === defaultFlag(node))
          : [],
      problems: problems.get(node.name) ?? [],
      counts,
      time: timeOf(node.name, times),
    };
  });
}

function shadeOf(lit: ReadonlySet<string> | undefined, id: string): string {
  if (!lit) return '';
  return lit.has(id) ? 'lit' : 'dimmed';
}

/** React Flow's nodes and edges, as a view of the mapping. */
export function useElements(counts?: RowCounts, times?: NodeTimes): Elements {
  const editor = useEditor();
  const analysed = useAnalysed();
  const layout = useStore(editor.document.store, (state) => state.content.layout);
  const selection = useView((view) => view.selection);
  const lit = useView(({ lineage, traced }) => lineage ?? traced);
  const notes = useStore(editor.document.store, (state) => state.content.notes);
  const pickedNotes = useCanvas((state) => state.notes);
  const shown = useCanvas((state) => state.shown);
  const expanded = useCanvas((state) => state.expanded);
  const shifts = useCanvas((state) => state.shifts);
  const contents = useMemo(() => cardsOf(analysed, counts, times), [analysed, counts, times]);

  const cards = useMemo(
    () =>
      contents.map((data, index): CardNode => {
        const id = data.resolved.node.name;
        const position = Object.hasOwn(layout, id) ? layout[id] : undefined;
        return {
          id,
          type: 'card',
          data,
          position: shifted(
            position ?? { x: (index % 6) * 250, y: Math.floor(index / 6) * 150 },
            shifts.get(id),
          ),
          className: shadeOf(lit?.nodes, id),
          zIndex: expanded.has(id) ? 2 : 0,
          selected: selection.nodes.includes(id),
          ariaLabel: `${kindOf(data.resolved.node).label} ${id}`,
        };
      }),
    [contents, layout, selection, lit, expanded, shifts],
  );

  const all = useMemo(
    () => [
      ...(notes ?? []).map(
        (note, index): NoteNode => ({
          id: noteId(index),
          type: 'note',
          data: note,
          position: note,
          width: note.width,
          height: note.height,
          selected: pickedNotes.includes(noteId(index)),
          ariaLabel: 'Note',
        }),
      ),
      ...cards,
    ],
    [notes, pickedNotes, cards],
  );

  const bundles = useMemo(() => edgesOf(analysed.graph.links), [analysed.graph.links]);
  const wires = useMemo(() => {
    return bundles.map(({ id, from, to }): WireEdge => {
      const feeder = analysed.analysis.nodes.get(from.node)?.node;
      return {
        id,
        type: 'wire',
        source: from.node,
        sourceHandle: handleOf('out', from),
        target: to.node,
        targetHandle: handleOf('in', to),
        className: feeder && kindOf(feeder).role === 'generator' ? 'generated' : '',
        ariaLabel: `Wire from ${groupKey(from)} to ${groupKey(to)}`,
        data: { from, to, count: counts?.[groupKey(from)] },
      };
    });
  }, [bundles, analysed, counts]);

  const portWires = useMemo(
    () =>
      bundles.flatMap(({ from, to, links }) => {
        const [outputs, inputs] = [shown.get(from.node), shown.get(to.node)];
        if (!outputs?.length || !inputs?.length) return [];
        return links.flatMap((link): WireEdge[] => {
          const [sourceHandle, targetHandle] = [
            handleOf('out', parseEnd(link.from)),
            handleOf('in', parseEnd(link.to)),
          ];
          if (!outputs.includes(sourceHandle) || !inputs.includes(targetHandle)) return [];
          const shade = lit?.ports?.has(link.from)
            ? shadeOf(lit.ports, link.to)
            : lit?.ports && 'dimmed';
          return [
            {
              id: `${link.from} ${link.to}`,
              type: 'wire',
              source: from.node,
              sourceHandle,
              target: to.node,
              targetHandle,
              focusable: false,
              className: `port-wire ${shade ?? ''}`,
              ariaLabel: `Link from ${link.from} to ${link.to}`,
              data: { from, to },
            },
          ];
        });
      }),
    [bundles, shown, lit],
  );

  const edges = useKept(
    useMemo(() => {
      const selected = selection.edge && edgeId(selection.edge.from, selection.edge.to);
      return [
        ...wires.map((wire) => ({
          ...wire,
          selected: wire.id === selected,
          className: `${wire.className} ${shadeOf(lit?.edges, wire.id)}`,
        })),
        ...portWires,
      ];
    }, [wires, portWires, selection, lit]),
  );
  return { cards: all, edges };
}
