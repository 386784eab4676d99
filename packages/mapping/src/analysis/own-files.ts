import type { Diagnostic } from '@rowloom/values';
import { fitsPattern, isFilePattern } from '../formats/file-pattern.ts';
import { error } from './graph-checks.ts';
import type { Analysis } from './resolved.ts';
import { ordersOf, targetsBefore, targetsOf } from './stages.ts';

function fits(name: string, pattern: string): boolean {
  const depthOf = (path: string): number => path.split('/').length;
  return depthOf(name) === depthOf(pattern) && fitsPattern(name, pattern);
}

/** Reads of a file that the mapping itself writes, where those would give other rows than they seem to. */
export function readsOfOwnFiles(analysis: Pick<Analysis, 'nodes'>): Diagnostic[] {
  const { nodes } = analysis;
  return [...nodes].flatMap(([name, { bound, connection }]) => {
    if (connection?.kind !== 'file' || (bound.kind !== 'source' && bound.kind !== 'lookup'))
      return [];
    const writers = targetsOf(analysis).filter(
      (target) =>
        nodes.get(target.name)?.connection?.place === connection.place &&
        fits(target.table, bound.table),
    );
    const [writer] = writers;
    if (!writer) return [];
    const place = { node: name, field: 'table' };
    if (bound.kind === 'source' && isFilePattern(bound.table)) {
      const message = `${bound.table} also matches ${writer.table}, which ${writer.name} writes, so each run would read the rows of the last. Write to another folder, or narrow the pattern.`;
      return error('reads-own-file', message, place);
    }
    const earlier = targetsBefore(analysis, name).find((target) => writers.includes(target));
    if (!earlier || ordersOf(analysis, name).length === 0) return [];
    const message = `${earlier.name} writes ${earlier.table} in an earlier load order, but a file changes only when the run commits. Read it in a later task.`;
    return error('reads-own-file', message, place);
  });
}
