import { z } from 'zod';
import { statementsOf } from '../sql-text/statements.ts';
import { type Formula, formulaAt, type NodeScope } from './node-kind.ts';

export const SCRIPT_TIMES = ['preSql', 'postSql'] as const;
export type ScriptTime = (typeof SCRIPT_TIMES)[number];
export const SCRIPT_LABELS = { preSql: 'pre-SQL', postSql: 'post-SQL' } as const;

/** Statements for a node's database, run before its load order is read and after that is written. */
export const scriptSettings = { preSql: z.string().optional(), postSql: z.string().optional() };

export function scriptFormulas(node: { [_ in ScriptTime]?: string }): Formula[] {
  return SCRIPT_TIMES.flatMap((when) =>
    node[when] === undefined ? [] : { ...formulaAt(when, node, when), isSql: true },
  );
}

export function checkScripts(node: { [_ in ScriptTime]?: string }, scope: NodeScope): void {
  for (const field of SCRIPT_TIMES.filter((when) => node[when]?.trim()))
    if (scope.connection?.kind === 'file')
      scope.error('not-allowed-here', `A folder runs no ${SCRIPT_LABELS[field]}.`, { field });
    else
      scope.sql(node[field] ?? '', { field }, (sql) => statementsOf(sql, scope.connection?.kind));
}
