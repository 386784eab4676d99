import {
  addNode,
  adoptColumns,
  type KindName,
  type Mapping,
  type Position,
  type TableAddress,
  type TableNode,
} from '@rowloom/mapping';
import { useReactFlow, useReactFlowStoreApi } from '@xyflow/react';
import { client, notifyError } from '../../api.ts';
import { useEditor } from '../editor.ts';

export const CARD = { width: 148, height: 76 };
const STEP = { x: 210, y: 100 };

export interface Adding {
  addKind(kind: KindName, at?: Position): void;
  addTable(kind: TableNode['kind'], address: TableAddress, at?: Position): void;
}

/** A free place to the right of the selected node, or of all nodes. */
function freePlace({ layout }: Mapping, selected: string | undefined): Position {
  const taken = Object.values(layout);
  const anchor = layout[selected ?? ''] ?? taken.toSorted((a, b) => b.x - a.x)[0];
  const place = anchor ? { x: anchor.x + STEP.x, y: anchor.y } : { x: 40, y: 80 };
  while (
    taken.some(({ x, y }) => Math.abs(x - place.x) < CARD.width && Math.abs(y - place.y) < STEP.y)
  )
    place.y += STEP.y;
  return place;
}

export function useAdding(): Adding {
  const editor = useEditor();
  const { fitView, getZoom } = useReactFlow();
  const store = useReactFlowStoreApi();
  const add = (
    make: (mapping: Mapping, place: Position) => { name: string },
    at: Position | undefined,
  ): void => {
    const place =
      at ?? freePlace(editor.document.content, editor.view.getState().selection.nodes[0]);
    let name = '';
    editor.edit((mapping) => ({ name } = make(mapping, place)));
    editor.select({ nodes: [name] });
    store.optionsStore.getState().domNode?.focus();
    if (!at) void fitView({ maxZoom: getZoom(), duration: 200 });
  };
  return {
    addKind: (kind, at) => add((mapping, place) => addNode(mapping, kind, place), at),
    addTable(kind, address, at) {
      client.catalogue.describe.query(address).then((shape) => {
        add((mapping, place) => {
          const node = Object.assign(addNode(mapping, kind, place, address.table), address);
          adoptColumns(mapping, node, shape);
          return node;
        }, at);
      }, notifyError);
    },
  };
}
