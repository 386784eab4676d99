import { Folder, withRepertoire } from '@rowloom/connectors';
import {
  isSameTable,
  outputOf,
  plannedShape,
  type TableNode,
  type TableShape,
  type TargetNode,
  withDates,
} from '@rowloom/mapping';
import { present } from '@rowloom/values';
import type { Environment } from '../environment.ts';

/** A file has the columns and the format of the first target that writes it, and no key. */
async function shapeOf(node: TargetNode, first: TargetNode, folder: Folder): Promise<TableShape> {
  folder.pathOf(withDates(node.table, () => '0'));
  const output = outputOf(first);
  return { ...plannedShape(first), primaryKey: [], output: await withRepertoire(output) };
}

/** Returns what gives the shape of each target that is a file, or throws what is wrong with it. */
export async function writtenShapes(
  all: readonly TableNode[],
  { connections }: Pick<Environment, 'connections'>,
): Promise<(node: TableNode) => TableShape> {
  const targets = all.filter((node) => node.kind === 'target');
  const shapes = new Map<string, TableShape | Error>();
  for (const node of targets) {
    const settings = connections[node.connection];
    if (settings?.kind !== 'file') continue;
    const first = targets.find((one) => isSameTable(one, node)) ?? node;
    const folder = new Folder(node.connection, settings);
    shapes.set(node.name, await shapeOf(node, first, folder).catch((error: Error) => error));
  }
  return ({ name }) => {
    const shape = present(shapes.get(name));
    if (shape instanceof Error) throw shape;
    return shape;
  };
}
