import { foldName } from '@rowloom/expression';
import type { Workflow } from '../files/workflow.ts';
import { formulasOf, isTableNode } from '../nodes/index.ts';
import type { PortLineage } from './port-lineage.ts';

/** SQL in a database's own language, which lineage cannot follow, but can search. */
export interface NativeSql {
  readonly kind: 'mapping' | 'workflow';
  readonly name: string;
  /** The node or the task. */
  readonly part: string;
  /** With the name of the table that it is about, if that goes without saying. */
  readonly text: string;
}

export function wordsOf(sql: string): Set<string> {
  return new Set(foldName(sql).match(/[\p{L}\p{N}_$#]+/gu));
}

export function nativeSqlOfMapping(name: string, lineage: PortLineage): NativeSql[] {
  return [...lineage.analysis.nodes.values()].flatMap(({ bound }) => {
    if (!isTableNode(bound)) return [];
    const texts = formulasOf(bound).flatMap(({ isSql, text }) => (isSql ? text : []));
    const joined = bound.kind === 'source' ? (bound.joins ?? []) : [];
    const tables = [bound, ...joined].map(({ table }) => table);
    const [part, text] = [lineage.ownerOf(bound.name), [...tables, ...texts].join(' ')];
    return texts.length > 0 ? { kind: 'mapping', name, part, text } : [];
  });
}

export function nativeSqlOfWorkflow(name: string, { tasks }: Workflow): NativeSql[] {
  return tasks.flatMap((task) => {
    const variants = task.kind === 'mapping' ? [task, task.full ?? {}] : [];
    const scripts = variants.flatMap((one) => [...(one.preSql ?? []), ...(one.postSql ?? [])]);
    const texts = [...(task.kind === 'sql' ? [task] : []), ...scripts].map(({ sql }) => sql);
    return texts.length > 0
      ? { kind: 'workflow', name, part: task.name, text: texts.join(' ') }
      : [];
  });
}

/** Those that have the names of a column and of its table. */
export function mentioning(all: readonly NativeSql[], column: string): Omit<NativeSql, 'text'>[] {
  const wanted = [
    ...wordsOf(
      column
        .replace(/^[^:]*:/, '')
        .split('.')
        .slice(-2)
        .join(' '),
    ),
  ];
  return all.flatMap(({ text, ...place }) => {
    const words = wordsOf(text);
    return wanted.length > 1 && wanted.every((word) => words.has(word)) ? place : [];
  });
}
