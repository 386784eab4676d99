import { byFoldedName, foldName } from '@rowloom/expression';
import { RowloomError } from '@rowloom/values';
import { takenPortNames } from '../editing/edit-ports.ts';
import { inputsIn, type MappingNode, nodeSchema } from '../nodes/index.ts';
import type { PortRow } from './pasted-ports.ts';

/** One of the lists of ports in a node's settings. */
export interface PortTableRef {
  readonly list: 'columns' | 'ports' | 'inputs' | 'variables' | 'outputs';
  readonly group?: string;
}

export function holdsExpressions({ list }: PortTableRef): boolean {
  return list === 'variables' || list === 'outputs';
}

export function portsIn(node: MappingNode, { list, group = '' }: PortTableRef): PortRow[] {
  if (list === 'inputs') return inputsIn(node, group) ?? [];
  if (list === 'columns') return 'columns' in node ? node.columns : [];
  if (list === 'ports') return 'ports' in node ? node.ports : [];
  return 'outputs' in node ? (node[list] ?? []) : [];
}

/** A row changes the port of its name, or else becomes a new one at the end. */
export function pastePorts(node: MappingNode, table: PortTableRef, rows: readonly PortRow[]): void {
  if (table.list === 'variables' && 'outputs' in node) node.variables ??= [];
  const ports = portsIn(node, table);
  const own = byFoldedName(ports);
  const taken = new Set(takenPortNames(node, table.group).map(foldName));
  const clash = rows.find(({ name }) => taken.has(foldName(name)) && !own.has(foldName(name)));
  if (clash)
    throw new RowloomError(
      'bad-paste',
      `${clash.name} is the name of another port of ${node.name}. Nothing was pasted.`,
    );
  const needsType = table.list === 'columns' || table.list === 'ports';
  const blank = {
    ...(needsType && { type: 'string' }),
    ...(holdsExpressions(table) && { expression: '' }),
  };
  for (const { name, type, expression } of rows) {
    const given = { ...(type && { type }), ...(expression && { expression }) };
    const port = own.get(foldName(name));
    if (port) Object.assign(port, given);
    else ports.push({ name, ...blank, ...given });
  }
  const tooMany = nodeSchema.safeParse(node).error?.issues.find(({ code }) => code === 'too_big');
  if (tooMany) throw new RowloomError('bad-paste', `${tooMany.message}. Nothing was pasted.`);
}

/** Moves each of some ports by one place, as far as there is room. */
export function movePorts(ports: PortRow[], names: ReadonlySet<string>, step: 1 | -1): void {
  const places = [...ports.keys()];
  for (const at of step < 0 ? places : places.reverse()) {
    const [port, other] = [ports[at], ports[at + step]];
    if (port && other && names.has(port.name) && !names.has(other.name))
      [ports[at], ports[at + step]] = [other, port];
  }
}
