import { typographyLint } from '@rowloom/expression';
import { z } from 'zod';
import type { Analysis } from '../analysis/resolved.ts';
import { traitsOf } from '../files/connection.ts';
import { statementsOf } from '../sql-text/statements.ts';
import { formulaAt, type NodeKind, type NodeScope, nodeHeader } from './node-kind.ts';
import { tableLabel, tableSettings } from './table-settings.ts';
import { FIRST_ORDER, orderSchema } from './target.ts';

export const CALL_TIMES = ['before', 'after'] as const;

export const procedureSchema = z.strictObject({
  kind: z.literal('procedure'),
  ...nodeHeader,
  connection: tableSettings.connection,
  schema: tableSettings.schema,
  /** A procedure or a function. */
  procedure: z.string(),
  /** What stands between the brackets of the call, in the database's own SQL. */
  arguments: z.string().optional(),
  /** Before the sources are read, or after the targets are written. */
  when: z.enum(CALL_TIMES),
  /** Its turn among those that are called at the same time. 1, when absent. */
  order: orderSchema.optional(),
});

export type ProcedureNode = z.infer<typeof procedureSchema>;

export const procedure: NodeKind<ProcedureNode> = {
  label: 'Stored Procedure',
  shortLabel: 'Procedure',
  summary: 'Calls a procedure before or after the load',
  prefix: 'sp',
  role: 'call',
  onlyIn: 'mapping',
  create: (name) => ({ kind: 'procedure', name, connection: '', procedure: '', when: 'before' }),
  inputGroups: () => [],
  resolve(node, scope) {
    checkAddress(node, scope);
    checkArguments(node.arguments ?? '', scope);
    return { outputs: [] };
  },
  formulas: (node) =>
    node.arguments === undefined
      ? []
      : [{ ...formulaAt('arguments', node, 'arguments'), isSql: true }],
};

function checkAddress(node: ProcedureNode, scope: NodeScope): void {
  const [kind, place] = [scope.connection?.kind, { field: 'connection' }];
  const traits = traitsOf(kind);
  if (node.connection === '') scope.error('no-connection', 'Choose a connection.', place);
  else if (traits && traits.port === undefined) {
    const message = `${traits.label} has no stored procedures. Put the statements into the pre-SQL or post-SQL of a task that runs this mapping.`;
    scope.error('wrong-connection', message, place);
  } else if (kind !== undefined && !traits)
    scope.error('wrong-connection', 'This connection is not a database.', place);
  else if (node.procedure === '')
    scope.error('no-procedure', 'Choose a procedure.', { field: 'procedure' });
}

function checkArguments(text: string, scope: NodeScope): void {
  const place = { field: 'arguments' };
  const typographic = typographyLint(text, 'sql');
  if (typographic) scope.report(typographic, place);
  scope.sql(text, place, (sql) => {
    if (
      statementsOf(
        `(${sql}\n)`,
        scope.connection?.kind === 'mssql' ? undefined : scope.connection?.kind,
      ).length > 1
    )
      scope.error('bad-arguments', 'Put commas between the arguments, and no semicolon.', place);
  });
}

export function procedureLabel({
  schema,
  procedure: name,
}: Pick<ProcedureNode, 'schema' | 'procedure'>): string {
  return tableLabel({ schema, table: name });
}

/** In the order in which they are called. Names settle a tie. */
export function proceduresOf(
  { nodes }: Pick<Analysis, 'nodes'>,
  when?: ProcedureNode['when'],
): ProcedureNode[] {
  const turnOf = (node: ProcedureNode): number => node.order ?? FIRST_ORDER;
  return [...nodes.values()]
    .flatMap(({ bound }) =>
      bound.kind === 'procedure' && bound.when === (when ?? bound.when) ? bound : [],
    )
    .sort((a, b) => turnOf(a) - turnOf(b) || (a.name < b.name ? -1 : 1));
}
