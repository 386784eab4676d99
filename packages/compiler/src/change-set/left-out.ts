import { sql } from '@rowloom/sql';
import { BIGINT, INTEGER } from '@rowloom/values';
import type { RefusedTable, Relation } from '../plan.ts';
import { groupByKey } from '../reading/repeated-keys.ts';
import type { StageDraft } from '../stage-draft.ts';
import { FIELD } from './fields.ts';

export function refusedTable({ graph }: StageDraft): RefusedTable {
  const [origin, row] = [graph.column('origin', INTEGER), graph.column('row', BIGINT)];
  return { rows: graph.scan([origin, row]), origin: origin.name, row: row.name };
}

/**
 * A row that is bad anywhere is written nowhere. Otherwise a version could be closed by one target
 * while its successor is rejected at another.
 */
export function leavingOut(
  { graph, badRows }: StageDraft,
  { rows, origin, row }: RefusedTable,
): (rows: Relation) => Relation {
  const refused = graph.project(rows, [
    { name: FIELD.origin, type: INTEGER, value: sql.column(origin) },
    { name: FIELD.row, type: BIGINT, value: sql.column(row) },
  ]);
  const identity = [
    { scalar: sql.column(FIELD.origin), type: INTEGER },
    { scalar: sql.column(FIELD.row), type: BIGINT },
  ];
  const all = graph.union([refused, ...badRows.map((one) => one.rows)]);
  const bad = groupByKey(graph, all, identity);
  const table = graph.materialise(bad.rows);
  return (given) =>
    graph.filter(graph.join('left', given, table, bad.matches(identity)), sql.isNull(bad.count));
}
