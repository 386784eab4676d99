import { analyse } from '../analysis/analyse.ts';
import { upstreamOf } from '../analysis/lineage.ts';
import type { Surroundings } from '../analysis/project-scope.ts';
import type { Analysis } from '../analysis/resolved.ts';
import type { PortRef } from '../links.ts';
import { isSameTable } from '../nodes/table-settings.ts';
import type { TargetNode } from '../nodes/target.ts';
import { portAt } from './change-test.ts';
import { compareColumns } from './compare-columns.ts';
import { comparesStored } from './stored-values.ts';
import { addUpdateBranch, type DrawnGraph } from './update-branch.ts';
import { originsIn } from './value-origin.ts';

/** The columns that have just been linked, by their targets. */
export type Filled = ReadonlyMap<TargetNode, readonly string[]>;

export function listed(names: readonly string[]): string {
  return names.slice(0, 5).join(', ') + (names.length > 5 ? ` and ${names.length - 5} more` : '');
}

function narrowed(filled: Filled, keeps: (input: PortRef) => boolean): Filled {
  return new Map(
    [...filled].map(([target, names]) => [
      target,
      names.filter((name) => keeps(portAt(target.name, name))),
    ]),
  );
}

function readsIncrementally({ nodes }: Analysis, targets: readonly TargetNode[]): boolean {
  return [
    ...upstreamOf(
      nodes,
      targets.map(({ name }) => name),
    ),
  ].some((name) => {
    const node = nodes.get(name)?.node;
    return node?.kind === 'source' && (node.load?.type ?? 'full') !== 'full';
  });
}

/** Makes a load that writes only changed rows compare the columns that it has gained, and says where it could not. */
export function trackChanges(
  graph: DrawnGraph,
  filled: Filled,
  around: Surroundings,
): { notes: string[]; missed: string[] } {
  if (filled.size === 0) return { notes: [], missed: [] };
  const linked = analyse(graph, around);
  const originOf = originsIn(linked);
  const wanted = narrowed(filled, (input) => originOf(input).isRead);
  // A value that depends on the run would make every row look changed in every run.
  const comparable = narrowed(wanted, (input) => !originOf(input).isOfRun);
  const written = new Map(comparable);
  for (const [target, names] of comparable) {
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
        `The test for changes now compares ${listed(tracked)}, so a run writes the rows that differ in that.`,
      );
    if (others.length > 0 && needTests.has(target))
      missed.add(
        `${target.table} would miss a change of ${listed(others)} alone, until you add that to its test for changes by hand.`,
      );
  }
  if (notes.size > 0 && readsIncrementally(linked, [...filled.keys()]))
    notes.add(
      'The source does not read all its rows. Run it in full once, to fill the older ones.',
    );
  return { notes: [...notes], missed: [...missed] };
}
