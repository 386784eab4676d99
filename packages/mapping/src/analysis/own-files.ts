import { sameName } from '@rowloom/expression';
import type { Diagnostic } from '@rowloom/values';
import { outputOf } from '../file-output/output.ts';
import { fitsPattern, isFilePattern } from '../formats/file-pattern.ts';
import { columnName, isSameTable } from '../nodes/table-settings.ts';
import type { TargetNode } from '../nodes/target.ts';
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

/** A file has the format and the columns of the first target that writes it. */
export function disagreeingWriters(analysis: Pick<Analysis, 'nodes'>): Diagnostic[] {
  const writers = targetsOf(analysis).filter(
    ({ name }) => analysis.nodes.get(name)?.connection?.kind === 'file',
  );
  const wayOf = (node: TargetNode): string => {
    const { fields: _, format, ...rest } = outputOf(node);
    const settings = Object.entries({ ...format, ...rest }).filter(
      ([, value]) => value !== undefined,
    );
    return JSON.stringify(settings.sort());
  };
  return writers.flatMap((node) => {
    const first = writers.find((one) => isSameTable(one, node)) ?? node;
    const known = first.columns.map(columnName);
    const stray = node.columns
      .map(columnName)
      .find((one) => !known.some((other) => sameName(one, other)));
    if (first === node || (stray === undefined && wayOf(first) === wayOf(node))) return [];
    const how =
      stray === undefined
        ? 'in another way. Give both the same settings'
        : `without a column ${stray}. Give both the same columns`;
    return error('bad-file-target', `${first.name} writes the same file ${how}.`, {
      node: node.name,
      field: 'format',
    });
  });
}
