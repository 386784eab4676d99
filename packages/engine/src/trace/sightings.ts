import { decodeError, FIELD, OPERATION, type RowError } from '@rowloom/compiler';
import { type ChangedColumn, parseGroup } from '@rowloom/mapping';
import { duckdb, fields, Printer, quoteName, type Scalar, sql } from '@rowloom/sql';
import { type Cell, flagOfCode, present, type RowFlag } from '@rowloom/values';
import type { Computation } from '../computation.ts';
import { CELL } from '../preview/changed-cells.ts';
import type { Relatives } from './relatives.ts';

/** The relatives of a row in one output group, or at a target. The rest is of the first. */
export interface Sighting {
  readonly node: string;
  readonly group: string;
  readonly count: number;
  /** Those of all of them. */
  readonly flags: readonly RowFlag[];
  readonly isMiss: boolean;
  readonly values: ReadonlyMap<string, Cell>;
}

export interface Sightings {
  readonly groups: readonly Sighting[];
  /** Each with the nodes at which its row leaves the mapping. */
  readonly errors: readonly { readonly nodes: readonly string[]; readonly error: RowError }[];
  /** A change without a column is an update or a delete that finds no row. */
  readonly changes: readonly { readonly node: string; readonly change?: ChangedColumn }[];
  /** The targets at which one is an insert, once update else insert is settled. */
  readonly inserted: ReadonlySet<string>;
  /** For each target, the number of other rows that change the same key. */
  readonly rivals: ReadonlyMap<string, number>;
}

async function flagsIn(computation: Computation, rows: string, where: Scalar): Promise<RowFlag[]> {
  const codes = fields(FIELD.operation);
  const groupBy = [sql.column(FIELD.operation)];
  const found = await computation.rows(rows, { columns: codes, where, groupBy, orderBy: codes });
  return found.map(([code]) => flagOfCode(Number(code)));
}

/** Inserts alone are not folded. */
async function rivalsOf(computation: Computation, where: Scalar): Promise<Map<string, number>> {
  const rivals = new Map<string, number>();
  const isWritten = sql.binary(sql.column(FIELD.operation), '<>', sql.integer(OPERATION.reject));
  for (const { arrived, instances, columns } of computation.stage.changeSets)
    for (const { node, bit, key } of instances.filter((one) => one.key.length > 0)) {
      const names = columns.flatMap(({ name, column }) => (key.includes(column) ? name : []));
      const rows = (test: Scalar): string =>
        computation.sql(arrived, {
          columns: fields(FIELD.operation, ...names),
          where: sql.and([isWritten, test]),
        });
      const own = rows(sql.and([where, sql.equal(sql.column(FIELD.instance), sql.bigint(bit))]));
      const isRival = [
        `greatest(a.${FIELD.operation}, b.${FIELD.operation}) > ${OPERATION.insert}`,
        ...names.map(quoteName).map((name) => `a.${name} IS NOT DISTINCT FROM b.${name}`),
      ];
      const [[count] = []] = await computation.executor.rows(
        `SELECT count(*) FROM (${rows(sql.not(where))}) a SEMI JOIN (${own}) b ON ${isRival.join(' AND ')}`,
      );
      rivals.set(node, Number(count));
    }
  return rivals;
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
        flags: size === '1' ? [flagOfCode(Number(code))] : await flagsIn(computation, rows, where),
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
  return { groups, errors, changes, inserted, rivals: await rivalsOf(computation, where) };
}
