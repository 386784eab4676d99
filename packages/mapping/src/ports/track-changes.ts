import { analyse } from '../analysis/analyse.ts';
import { makersAt } from '../analysis/lineage.ts';
import type { Surroundings } from '../analysis/project-scope.ts';
import { type Analysis, findPort } from '../analysis/resolved.ts';
import { MAIN_GROUP } from '../links.ts';
import { isSameTable } from '../nodes/table-settings.ts';
import type { TargetNode } from '../nodes/target.ts';
import { compareColumns } from './compare-columns.ts';
import { comparesStored } from './stored-values.ts';
import { addUpdateBranch, type DrawnGraph } from './update-branch.ts';

/** The columns that have just been linked, by their targets. */
export type Filled = ReadonlyMap<TargetNode, readonly string[]>;

export function listed(names: readonly string[]): string {
  return names.slice(0, 5).join(', ') + (names.length > 5 ? ` and ${names.length - 5} more` : '');
}

/** A time of the run differs in every run, and so is no change. */
function withoutClocks(analysis: Analysis, filled: Filled): Filled {
  const isClock = (node: string, port: string): boolean =>
    makersAt(analysis, { node, group: MAIN_GROUP, port }).some(
      (maker) => findPort(analysis.nodes.get(maker.node)?.outputs, maker)?.isClock,
    );
  return new Map(
    [...filled].map(([target, names]) => [
      target,
      names.filter((name) => !isClock(target.name, name)),
    ]),
  );
}

/** Makes a load that writes only changed rows compare the columns that it has gained, and says where it could not. */
export function trackChanges(
  graph: DrawnGraph,
  filled: Filled,
  around: Surroundings,
): { notes: string[]; missed: string[] } {
  if (filled.size === 0) return { notes: [], missed: [] };
  const linked = analyse(graph, around);
  const wanted = withoutClocks(linked, filled);
  const written = new Map(wanted);
  for (const [target, names] of wanted) {
    const updates =
      names.length > 0 && addUpdateBranch(graph, linked, target, filled.get(target) ?? []);
    if (updates) written.set(updates, names);
  }
  const analysis = written.size > wanted.size ? analyse(graph, around) : linked;
  const needTests = new Set(
    [...wanted.keys()].filter((one) => one.history || comparesStored(linked, one)),
  );
  const compared: { target: TargetNode; name: string }[] = [];
  const isCompared = (table: TargetNode, column: string): boolean =>
    compared.some(({ target, name }) => name === column && isSameTable(target, table));
  for (const [target, names] of written) {
    const columns = target.columns.filter(({ name }) => names.includes(name));
    for (const { name } of compareColumns(graph, analysis, target, columns))
      compared.push({ target, name });
  }
  const [notes, missed] = [new Set<string>(), new Set<string>()];
  for (const [target, names] of wanted) {
    const tracked = names.filter((name) => isCompared(target, name));
    const others = names.filter((name) => !tracked.includes(name));
    if (tracked.length > 0)
      notes.add(
        `The test for changes now compares ${listed(tracked)}, so the next run writes the rows that differ in that.`,
      );
    if (others.length > 0 && needTests.has(target))
      missed.add(
        `${target.table} would miss a change of ${listed(others)} alone, until you add that to its test for changes by hand.`,
      );
  }
  return { notes: [...notes], missed: [...missed] };
}
