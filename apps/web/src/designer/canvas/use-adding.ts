import {
  addNode,
  adoptColumns,
  type KindName,
  type Mapping,
  type Position,
  type TableAddress,
  type TableNode,
  type TableShape,
} from '@rowloom/mapping';
import { client, notifyError, problemOf } from '../../api.ts';
import { freePlace, useReveal } from '../../board/places.ts';
import { useEditor } from '../editor.ts';

export interface Adding {
  addKind(kind: KindName, at?: Position): void;
  addMapplet(mapplet: string, at: Position): void;
  addTable(kind: TableNode['kind'], address: TableAddress, at?: Position): void;
}

export function useAdding(): Adding {
  const editor = useEditor();
  const reveal = useReveal();
  const add = (
    make: (mapping: Mapping, place: Position) => { name: string },
    at: Position | undefined,
  ): void => {
    const place =
      at ?? freePlace(editor.document.content.layout, editor.view.getState().selection.nodes[0]);
    let name = '';
    editor.edit((mapping) => ({ name } = make(mapping, place)));
    editor.select({ nodes: [name] });
    reveal(at !== undefined);
  };
  return {
    addKind: (kind, at) => add((mapping, place) => addNode(mapping, kind, place), at),
    addMapplet: (mapplet, at) =>
      add(
        (mapping, place) => Object.assign(addNode(mapping, 'mapplet', place, mapplet), { mapplet }),
        at,
      ),
    addTable(kind, address, at) {
      const addWith = (shape?: TableShape): void =>
        add((mapping, place) => {
          const node = Object.assign(addNode(mapping, kind, place, address.table), address);
          if (shape) adoptColumns(mapping, node, shape);
          return node;
        }, at);
      client.catalogue.describe.query(address).then(addWith, (error) => {
        notifyError(error);
        // Other settings may make the file readable, and those are the node's.
        if (problemOf(error).code === 'bad-file') addWith();
      });
    },
  };
}
