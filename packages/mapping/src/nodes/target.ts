import { foldName } from '@rowloom/expression';
import { canConvert, familyOf, formatType, ROW_FLAGS, type RowFlag, STRING } from '@rowloom/values';
import { z } from 'zod';
import { checkFileTarget } from '../file-output/checks.ts';
import { ALIGNMENTS, outputSettings } from '../file-output/settings.ts';
import { typeOf } from '../files/names.ts';
import { historySchema, withPortNames } from './history.ts';
import { checkHistory } from './history-checks.ts';
import type { MappingNode } from './index.ts';
import { LOOKUP_PREFIX } from './lookup.ts';
import {
  formulaAt,
  mainGroup,
  type NodeKind,
  type NodeScope,
  nodeHeader,
  portList,
} from './node-kind.ts';
import { checkScripts, scriptFormulas, scriptSettings } from './scripts.ts';
import {
  checkTable,
  columnName,
  columnPorts,
  columnSchema,
  isSameTable,
  type TableAddress,
  tableSettings,
} from './table-settings.ts';
import { checkOverride, hasOverride, renamePortInOverride } from './update-override.ts';
import type { PortPair, Wire } from './wire.ts';

const MAX_KEY_COLUMNS = 30;

export const WRITE_FLAGS = ['insert', 'update', 'delete'] as const;

export const FIRST_ORDER = 1;

export const orderSchema = z
  .number('An order is a whole number')
  .int('An order is a whole number')
  .min(FIRST_ORDER, `An order is ${FIRST_ORDER} or more`);

export const targetSchema = z.strictObject({
  kind: z.literal('target'),
  ...nodeHeader,
  ...tableSettings,
  ...scriptSettings,
  truncate: z.boolean().optional(),
  updateElseInsert: z.boolean().optional(),
  /** An UPDATE in the database's own SQL, which is run for each row flagged update. It names ports as `:TU.port`. */
  updateOverride: z.string().optional(),
  /** The flag that every row gets, whatever an Update Strategy said. */
  treatRowsAs: z.enum(WRITE_FLAGS).optional(),
  /** For a flag that rows arrive with, the one that they get in its place. */
  reflag: z.partialRecord(z.enum(WRITE_FLAGS), z.enum(ROW_FLAGS)).optional(),
  createTable: z.boolean().optional(),
  /** Targets of a higher order are loaded later, and their sources see what the earlier ones wrote. 1, when absent. */
  loadOrder: orderSchema.optional(),
  ...outputSettings,
  /** Switches off the guards against emptying the table or deleting most of it. */
  allowMassDelete: z.boolean().optional(),
  /** It holds for the table, whichever instance has it. */
  history: historySchema.optional(),
  /** Its updates close the versions of keys that have left the source, so the guard counts them as deletes. */
  retires: z.boolean().optional(),
  columns: portList(
    columnSchema.extend({
      /** In a fixed-width file. Numbers go right and all else left, when absent. `zeros` is right, after zeros. */
      align: z.enum(ALIGNMENTS).optional(),
    }),
  ),
});

export type TargetNode = z.infer<typeof targetSchema>;

export function loadOrderOf({ loadOrder = FIRST_ORDER }: TargetNode): number {
  return loadOrder;
}

/** The flag of rows that have passed no Update Strategy. */
export function defaultFlag(node: TargetNode): RowFlag {
  return node.updateElseInsert ? 'update' : 'insert';
}

export function finalFlag({ reflag }: TargetNode, flag: RowFlag): RowFlag {
  return flag === 'reject' ? flag : (reflag?.[flag] ?? flag);
}

export const target: NodeKind<TargetNode> = {
  label: 'Target',
  summary: 'Writes to a table or a file',
  prefix: 'tgt',
  role: 'target',
  onlyIn: 'mapping',
  create: (name) => ({ kind: 'target', name, connection: '', table: '', columns: [] }),
  inputGroups: (node) => mainGroup(columnPorts(node.columns)),
  accept(node, wire) {
    if (wire.isFromGenerator) return pairWithKey(node, wire);
    if (node.columns.length === 0) {
      node.columns = wire.outputs.map(({ name, type }) => ({
        name,
        type: formatType(type ?? STRING),
      }));
      node.createTable = true;
    }
    return pairByName(node, wire);
  },
  resolve(node, scope) {
    checkTable(node, scope);
    checkScripts(node, scope);
    const linked = node.columns.filter((column) => scope.isLinked(column.name)).map(columnName);
    const twice = linked.find((name, index) => linked.indexOf(name) < index);
    if (twice)
      scope.error('duplicate-column', `Two ports write the column ${twice}.`, { field: 'columns' });
    const arriving = node.treatRowsAs ? [node.treatRowsAs] : (scope.flags ?? [defaultFlag(node)]);
    const flags = new Set([...arriving].map((flag) => finalFlag(node, flag)));
    const forced = (node.treatRowsAs ?? node.reflag) && flags;
    checkHistory(node, flags, scope);
    if (scope.connection?.kind === 'file') checkFileTarget(node, scope);
    if (scope.connection?.kind === 'file' && (flags.has('update') || flags.has('delete'))) {
      scope.error(
        'not-allowed-here',
        'A file takes only inserts, but rows arrive flagged to update or delete.',
      );
      return { outputs: [] };
    }
    if (hasOverride(node)) checkOverride(node, flags, scope);
    if (linked.length > 0) checkKey(node, flagsByKey(node, flags), scope);
    if (linked.length > 0 && (flags.has('insert') || node.updateElseInsert))
      checkRequired(node, scope);
    return { outputs: [], flags: forced };
  },
  formulas: (node) => [
    ...(hasOverride(node)
      ? [{ ...formulaAt('updateOverride', node, 'updateOverride'), isSql: true }]
      : []),
    ...scriptFormulas(node),
  ],
  renamePort(node, from, to) {
    renamePortInOverride(node, from, to);
    if (node.namePort === from) node.namePort = to;
    if (node.history)
      node.history = withPortNames(node.history, (port) => (port === from ? to : port));
  },
};

/** Of some flags, those that Rowloom applies itself. An update override finds its own rows. */
export function flagsByKey(node: TargetNode, flags: ReadonlySet<RowFlag>): Set<RowFlag> {
  return new Set([...flags].filter((flag) => flag !== 'update' || !hasOverride(node)));
}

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

/** A warning, since the database has the last word on what is required. */
function checkRequired({ columns }: TargetNode, scope: NodeScope): void {
  for (const { name } of columns.filter(
    (one) => one.notNull && !one.hasDefault && !scope.isLinked(one.name),
  )) {
    const message = 'It is NOT NULL and nothing is linked to it, so an insert will fail.';
    scope.warn('required-not-linked', message, { field: 'columns', port: name });
  }
}

/** The key of rows that are to be updated or deleted may also come from a lookup. */
function pairByName({ columns }: TargetNode, { outputs, linkedInputs, flags }: Wire): PortPair[] {
  const findsRows = flags?.has('update') || flags?.has('delete');
  const byName = new Map(outputs.map((port) => [foldName(port.name), port]));
  return columns.flatMap(({ name, key, type }) => {
    const looked = findsRows && key ? byName.get(foldName(LOOKUP_PREFIX + name)) : undefined;
    const output = byName.get(foldName(name)) ?? looked;
    const fits = output && (!output.type || canConvert(output.type, typeOf(type)));
    return fits && !linkedInputs.has(name) ? [{ output: output.name, input: name }] : [];
  });
}

/** A generator feeds a key of one numeric column. Any other column is for the user to choose. */
function pairWithKey(
  { columns }: TargetNode,
  { outputs: [output], linkedInputs }: Wire,
): PortPair[] {
  const [key, ...others] = columns.filter((column) => column.key);
  const isFree = key && others.length === 0 && !linkedInputs.has(key.name);
  return output && isFree && familyOf(typeOf(key.type)) === 'number'
    ? [{ output: output.name, input: key.name }]
    : [];
}

/** The target that creates a table if it is missing. */
export function creatorOf(
  nodes: readonly MappingNode[],
  table: TableAddress,
): TargetNode | undefined {
  return nodes
    .filter((node) => node.kind === 'target')
    .find((node) => node.createTable && isSameTable(node, table));
}
