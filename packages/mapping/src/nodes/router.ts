import { renamePortIn } from '@rowloom/expression';
import { z } from 'zod';
import { nameSchema } from '../files/names.ts';
import { declaredInputs, inputsSchema, type NodeKind, nodeHeader, passedOn } from './node-kind.ts';
import { acceptAllPorts } from './wire.ts';

/** The group of the rows that meet no condition. */
export const DEFAULT_GROUP = 'DEFAULT';
const MAX_GROUPS = 500;

export const routerSchema = z.strictObject({
  kind: z.literal('router'),
  ...nodeHeader,
  groups: z.array(z.strictObject({ name: nameSchema, condition: z.string() })).max(MAX_GROUPS),
  inputs: inputsSchema,
});

export type RouterNode = z.infer<typeof routerSchema>;

export function groupField(group: string): string {
  return `groups.${group}`;
}

export const router: NodeKind<RouterNode> = {
  label: 'Router',
  summary: 'Sends rows to groups by conditions',
  prefix: 'rtr',
  role: 'active',
  create: (name) => ({ kind: 'router', name, groups: [], inputs: [] }),
  inputGroups: declaredInputs,
  accept: acceptAllPorts,
  resolve(node, scope) {
    if (node.groups.length === 0) scope.error('no-group', 'Add a group.', { field: 'groups' });
    for (const { name, condition } of node.groups) {
      scope.condition(condition, { port: name, field: groupField(name) });
    }
    const ports = passedOn(scope.inputs);
    const names = [...node.groups.map((group) => group.name), DEFAULT_GROUP];
    return { outputs: names.map((name) => ({ name, ports })) };
  },
  renamePort(node, from, to) {
    for (const group of node.groups) group.condition = renamePortIn(group.condition, from, to);
  },
};
