import { decodeError, FIELD, type RowError } from '@rowloom/compiler';
import { type ChangedColumn, parseGroup } from '@rowloom/mapping';
import { duckdb, fields, Printer, sql } from '@rowloom/sql';
import { type Cell, flagOfCode, present, type RowFlag } from '@rowloom/values';
import type { Computation } from '../computation.ts';
import { CELL } from '../preview/changed-cells.ts';
import type { Relatives } from './relatives.ts';

/** The relatives of a row in one output group, or at a target. The rest is of the first. */
export interface Sighting {
  readonly node: string;
  readonly group: string;
  readonly count: number;
  readonly flag: RowFlag;
  readonly isMiss: boolean;
  readonly values: ReadonlyMap<string, Cell>;
}

export interface Sightings {
  readonly groups: readonly Sighting[];
  /** Each with the nodes at which its row leaves the mapping. */
  readonly errors: readonly { readonly nodes: readonly string[]; readonly error: RowError }[];
  /** A change without a column is an update that finds no row. */
  readonly changes: readonly { readonly node: string; readonly change?: ChangedColumn }[];
  /** The targets at which one is an insert, once update else insert is settled. */
  readonly inserted: ReadonlySet<string>;
}

/** @param cells the table of `changedCells` */
export async function sightingsOf(
  computation: Computation,
  { test: where }: Relatives,
  cells: string,
): Promise<Sightings> {
  const { stage, plan, executor } = computation;
  const orderBy = fields(FIELD.row);
  const groups: Sighting[] = [];
  for (const { key, rows, ports } of stage.taps) {
    const count = { value: sql.over(sql.call('countRows'), {}) };
    const columns = [
      count,
      ...fields(FIELD.operation, FIELD.missed, ...ports.map(({ name }) => name)),
    ];
    for (const [size, code, missed, ...texts] of await computation.rows(rows, {
      columns,
      where,
      orderBy,
      limit: 1,
    }))
      groups.push({
        ...parseGroup(key),
        count: Number(size),
        flag: flagOfCode(Number(code)),
        isMiss: missed === 'true',
        values: new Map(ports.map(({ port }, at) => [port, texts[at] ?? null])),
      });
  }
  const errors: Sightings['errors'][number][] = [];
  for (const { nodes, rows } of stage.badRows)
    for (const [error] of await computation.rows(rows, {
      columns: fields(FIELD.error),
      where,
      orderBy,
      limit: 1,
    }))
      errors.push({ nodes, error: decodeError(plan.errorSites, present(error)) });
  const names = Object.values(CELL).join(', ');
  const lines = await executor.rows(
    `SELECT ${names} FROM ${cells} WHERE ${new Printer(duckdb).scalar(where)} ORDER BY rowid`,
  );
  const changes = lines.map(([node, column, old = null, value = null]) => ({
    node: present(node),
    change: column ? { column, old, value } : undefined,
  }));
  const inserted = new Set<string>();
  for (const { arrived, instances } of stage.changeSets)
    for (const [bit, code] of await computation.rows(arrived, {
      columns: fields(FIELD.instance, FIELD.operation),
      where,
    }))
      if (flagOfCode(Number(code)) === 'insert')
        inserted.add(present(instances.find((one) => one.bit === Number(bit))).node);
  return { groups, errors, changes, inserted };
}
