import type { TableColumn } from '../nodes/table-settings.ts';
import { columnName } from '../nodes/table-settings.ts';
import { type ColumnPair, sourcePorts } from './column-pairs.ts';
import { anyDiffers, noneDiffers, textLiteral } from './formulas.ts';
import type { LoadDraft } from './load-draft.ts';

/** Keeps, of the rows of each key, that with the greatest value in a column. */
export function keepLatestRows(
  draft: LoadDraft,
  key: readonly ColumnPair[],
  order: TableColumn,
  ports: readonly string[],
): void {
  // A row that cannot be read may be the latest, and an older one would take its place.
  draft.source.strict = true;
  const [keys, by] = [sourcePorts(key), columnName(order)];
  const sorter = draft.extend(
    'sorter',
    'latest_first',
    [...ports, order.name],
    `Puts the rows of each key together, with the greatest ${by} first. Rows that are alike in everything count once.`,
  );
  draft.fit(sorter, key);
  const sortKeys = [...keys.map((port) => ({ port })), { port: order.name, descending: true }];
  Object.assign(sorter, { keys: sortKeys, distinct: true, nullsLow: true });

  const marker = draft.extend(
    'expression',
    'latest',
    [...ports, order.name],
    `Marks the first row of each key. If the next one has the same ${by}, nothing says which is the later, and the run stops.`,
  );
  const [isFirst, isTied, isLatest] = [
    draft.claim('v_is_first'),
    draft.claim('v_is_tied'),
    draft.claim('is_latest'),
  ];
  const newKey = anyDiffers(keys.map((port) => [port, `LAG(${port})`]));
  const sameNext = noneDiffers([...keys, order.name].map((port) => [port, `LEAD(${port})`]));
  marker.variables = [
    { name: isFirst, expression: `ISNULL(LAG(1))\n  OR ${newKey}` },
    { name: isTied, expression: `NOT ISNULL(LEAD(1))\n  AND ${sameNext}` },
  ];
  const message = `Rows of this key differ, but tie on the greatest ${by}. Order them by a column that tells them apart`;
  const expression = `IIF(${isFirst} AND ${isTied},\n  ABORT(${textLiteral(message)}),\n  ${isFirst})`;
  marker.outputs.push({ name: isLatest, expression });

  const summary = 'Keeps the latest row of each key.';
  draft.extend('filter', 'latest', [...ports, isLatest], summary).condition = isLatest;
}
