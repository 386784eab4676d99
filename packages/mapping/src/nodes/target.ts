import type { RowFlag } from '@rowloom/values';
import { z } from 'zod';
import { mainGroup, type NodeKind, type NodeScope, nodeHeader } from './node-kind.ts';
import {
  checkTable,
  columnName,
  columnPorts,
  columnsSchema,
  tableSettings,
} from './table-settings.ts';

const MAX_KEY_COLUMNS = 30;

export const targetSchema = z.strictObject({
  kind: z.literal('target'),
  ...nodeHeader,
  ...tableSettings,
  truncate: z.boolean().optional(),
  updateElseInsert: z.boolean().optional(),
  createTable: z.boolean().optional(),
  /** Switches off the guards against emptying the table or deleting most of it. */
  allowMassDelete: z.boolean().optional(),
  columns: columnsSchema,
});

export type TargetNode = z.infer<typeof targetSchema>;

/** The flag of rows that have passed no Update Strategy. */
export function defaultFlag(node: TargetNode): RowFlag {
  return node.updateElseInsert ? 'update' : 'insert';
}

export const target: NodeKind<TargetNode> = {
  label: 'Target',
  summary: 'Writes to a table',
  prefix: 'tgt',
  role: 'target',
  create: (name) => ({ kind: 'target', name, connection: '', table: '', columns: [] }),
  inputGroups: (node) => mainGroup(columnPorts(node.columns)),
  resolve(node, scope) {
    checkTable(node, scope);
    const linked = node.columns.filter((column) => scope.isLinked(column.name)).map(columnName);
    const twice = linked.find((name, index) => linked.indexOf(name) < index);
    if (twice)
      scope.error('duplicate-column', `Two ports write the column ${twice}.`, { field: 'columns' });
    if (linked.length > 0) checkKey(node, scope.flags ?? new Set([defaultFlag(node)]), scope);
    return { outputs: [] };
  },
};

function checkKey(node: TargetNode, flags: ReadonlySet<RowFlag>, scope: NodeScope): void {
  const key = node.columns.filter((column) => column.key);
  const place = { field: 'columns' };
  if (key.length > MAX_KEY_COLUMNS)
    scope.error('long-key', `A key has at most ${MAX_KEY_COLUMNS} columns.`, place);
  const verbs = (['update', 'delete'] as const).filter((flag) => flags.has(flag)).join(' or ');
  if (verbs === '') return;
  if (key.length === 0) {
    scope.error(
      'no-key',
      `Rows arrive flagged to ${verbs}, but it has no key to find them by. Mark the key columns.`,
      place,
    );
  }
  for (const { name } of key.filter((column) => !scope.isLinked(column.name))) {
    const message = `Rows arrive flagged to ${verbs}, but this key column is not linked, so none would be found. Link it.`;
    scope.error('key-not-linked', message, { ...place, port: name });
  }
  const setsNothing = node.columns.every((column) => column.key || !scope.isLinked(column.name));
  if (flags.has('update') && setsNothing && !flags.has('delete') && !node.updateElseInsert) {
    scope.error(
      'nothing-to-update',
      'Only key columns are linked, so an update would change nothing.',
      place,
    );
  }
}
