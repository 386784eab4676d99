import { familyOf } from '@rowloom/values';
import { z } from 'zod';
import { typeOf } from '../files/names.ts';
import { lintHandWrittenWatermark } from '../incremental/lints.ts';
import { cursorOf, loadSchema } from '../incremental/load-setting.ts';
import { asJoined, checkJoins, joinsSchema } from './joins.ts';
import { mainGroup, type NodeKind, type NodeScope, nodeHeader, portList } from './node-kind.ts';
import { checkScripts, scriptFormulas, scriptSettings } from './scripts.ts';
import {
  checkRead,
  columnPorts,
  columnSchema,
  readFormulas,
  readSettings,
} from './table-settings.ts';

export const sourceSchema = z.strictObject({
  kind: z.literal('source'),
  ...nodeHeader,
  ...readSettings,
  ...scriptSettings,
  /** Further tables of its connection, which the database joins to its own in this order. */
  joins: joinsSchema.optional(),
  /** The columns of its query go to its ports in their order, whatever their names. */
  byPosition: z.boolean().optional(),
  /** A full load, when absent. */
  load: loadSchema.optional(),
  /** Two rows with the same values in the key columns are bad rows. */
  uniqueKey: z.boolean().optional(),
  /** A row that cannot be read fails the run, whatever its error limit. */
  strict: z.boolean().optional(),
  /** It serves the load itself, as by scanning keys, so its rows are not among those that a run has read. */
  auxiliary: z.boolean().optional(),
  /** `of` is the name of the join that a column comes from. */
  columns: portList(columnSchema.extend({ of: z.string().optional() })),
});

export type SourceNode = z.infer<typeof sourceSchema>;

export const source: NodeKind<SourceNode> = {
  label: 'Source',
  summary: 'Reads a table, joined tables, a query or a file',
  prefix: 'src',
  role: 'origin',
  create: (name) => ({ kind: 'source', name, connection: '', table: '', columns: [] }),
  inputGroups: () => [],
  resolve(written, scope) {
    const node = asJoined(written);
    checkRead(node, scope);
    checkJoins(node, scope);
    checkLoad(node, scope);
    checkScripts(node, scope);
    lintHandWrittenWatermark(node, scope);
    if (node.uniqueKey && !node.columns.some((column) => column.key)) {
      scope.error('no-key', 'Its key must be unique, but no column is marked as key.', {
        field: 'columns',
      });
    }
    const increment = node.load?.type === 'incremental' ? node.name : undefined;
    return { outputs: mainGroup(columnPorts(node.columns)), increment };
  },
  formulas: (node) => [...readFormulas(node), ...scriptFormulas(node)],
  renamePort({ load, joins = [] }, from, to) {
    for (const pair of joins.flatMap(({ on }) => on))
      for (const side of ['left', 'right'] as const) if (pair[side] === from) pair[side] = to;
    if (load?.changedAt === from) load.changedAt = to;
  },
};

function checkLoad(node: SourceNode, scope: NodeScope): void {
  const { type, condition, changedAt } = node.load ?? {};
  if (type === 'conditional' && !condition?.trim())
    scope.error('no-condition', 'A conditional load needs a condition.', { field: 'condition' });
  if (type !== 'incremental') return;
  const port = cursorOf(node)?.port;
  const place = { field: 'changedAt' };
  if (!port) {
    const gone = changedAt === undefined ? '' : `It has no column ${changedAt}. `;
    scope.error('no-cursor', `${gone}Choose the column that tells when a row changed.`, place);
  } else if (port.type === 'boolean' || familyOf(typeOf(port.type)) === 'binary') {
    scope.error(
      'type-mismatch',
      `${port.name} is ${port.type}, and not a time or a number.`,
      place,
    );
  }
}
