import { FIELD, type Tap } from '@rowloom/compiler';
import {
  type Analysis,
  downstreamOf,
  type GroupRef,
  kindOf,
  type NodePreview,
  type PreviewRow,
  parseGroup,
  type Sought,
} from '@rowloom/mapping';
import { fields, sql } from '@rowloom/sql';
import { type Cell, formatType, present } from '@rowloom/values';
import type { Computation, QueryParts } from '../computation.ts';
import { CELL } from './changed-cells.ts';
import { Descendants, SHOWN } from './descendants.ts';
import { Outcomes } from './outcomes.ts';
import { portsFeeding } from './target-columns.ts';
import type { Trial } from './trial.ts';

export interface Showing {
  readonly trial: Trial;
  readonly computation: Computation;
  readonly limit: number;
  readonly seek?: Sought;
  /** The table of `changedCells`. */
  readonly cells: string;
}

/** The nodes that decide what becomes of a group's rows, unless the way to the targets is unfinished. */
export function decidersOf(
  analysis: Analysis,
  group: GroupRef,
  compiled: ReadonlySet<string>,
): Set<string> | undefined {
  const deciders = downstreamOf(analysis, group).add(group.node);
  const isTarget = (name: string): boolean =>
    kindOf(present(analysis.nodes.get(name)).node).role === 'target';
  const isRouted =
    group.group !== '' && [...downstreamOf(analysis, { node: group.node })].some(isTarget);
  const names = [...deciders];
  return (isRouted || names.some(isTarget)) && names.every((name) => compiled.has(name))
    ? deciders
    : undefined;
}

async function oldValues(
  { trial, computation, cells }: Showing,
  tap: Tap,
  which: QueryParts,
  deciders: ReadonlySet<string>,
): Promise<Map<number, Record<number, Cell>>> {
  const columns = fields(SHOWN, CELL.node, CELL.column, CELL.old);
  const query = new Descendants(computation, tap, which, deciders).within(cells, { columns });
  const found = await computation.executor.rows(`FROM (${query}) ORDER BY ALL`);
  const olds = new Map<number, Record<number, Cell>>();
  if (found.length === 0) return olds;
  const ports = tap.ports.map(({ port }) => port);
  const positionsOf = portsFeeding(trial.analysis, parseGroup(tap.key), ports);
  for (const [row, node, column, old = null] of found) {
    if (!node || !column || !deciders.has(node)) continue;
    for (const at of positionsOf(node, column).filter((one) => one >= 0))
      olds.set(Number(row), Object.assign(olds.get(Number(row)) ?? {}, { [at]: old }));
  }
  return olds;
}

/** The first rows of a tap, or the first that are sought, each with what becomes of it. */
export async function shownRows(showing: Showing, tap: Tap): Promise<NodePreview> {
  const { trial, computation, limit, seek } = showing;
  const deciders = decidersOf(trial.analysis, parseGroup(tap.key), trial.nodes);
  const first = { orderBy: fields(FIELD.row), limit };
  const all = await Outcomes.of(computation, tap, seek ? {} : first, deciders);
  const outcomes = await all.first(limit, seek);
  const ordinals = [0, ...outcomes.keys()].map(sql.bigint);
  const which = seek ? { ...first, where: sql.among(sql.column(FIELD.row), ordinals) } : first;
  const found = await computation.rows(tap.rows, {
    ...which,
    columns: fields(FIELD.row, ...tap.ports.map(({ name }) => name)),
  });
  const olds = deciders && (await oldValues(showing, tap, which, deciders));
  const isOfRead = computation.stage.origins[tap.origin]?.parents.length === 0;
  const rows = found.map(([text, ...values], index): PreviewRow => {
    const ordinal = Number(text);
    const outcome = present(outcomes.get(ordinal));
    const old = outcome.error ? undefined : olds?.get(ordinal);
    return {
      row: isOfRead ? ordinal : index + 1,
      ordinal,
      values,
      ...outcome,
      ...(old && { old }),
    };
  });
  return {
    node: tap.key,
    flagsFrom: deciders ? 'targets' : 'node',
    columns: tap.ports.map(({ port, type }) => ({ name: port, type: formatType(type) })),
    rows,
    totals: await all.totals(),
  };
}
