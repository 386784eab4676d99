import {
  arrivesInOrder,
  type ChangeColumn,
  type ChangeSet,
  exactText,
  FIELD,
  isOverridden,
  OPERATION,
} from '@rowloom/compiler';
import type { Batch, Changes } from '@rowloom/connectors';
import { type Scalar, sql } from '@rowloom/sql';
import { BIGINT, present } from '@rowloom/values';
import { batchRows } from './change-rows.ts';
import type { Computation } from './computation.ts';

export interface CountedChanges extends Changes {
  /** Updates of a key that an earlier row deleted. */
  readonly missed: number;
  readonly folded: number;
}

const WRITES = ['delete', 'update', 'insert'] as const;

/** With one row for each key, all that can be wrong is within that row. Any doubt is left to the database. */
async function areFirstVersions(
  computation: Computation,
  { net, columns, history }: ChangeSet,
  unique: string | undefined,
): Promise<boolean> {
  const { key, validTo, currentFlag, keepsEveryKey, openEnd, currentValue } = present(history);
  const columnOf = (name: string | undefined): ChangeColumn | undefined =>
    columns.find(({ column }) => column === name);
  const differs = (name: string | undefined, usual: (text: Scalar) => Scalar): Scalar[] => {
    const column = columnOf(name);
    return column ? [sql.not(usual(exactText(sql.column(column.name), column.type)))] : [];
  };
  const isUnusual = sql.or([
    ...differs(validTo?.name, (end) =>
      sql.or([sql.isNull(end), ...(openEnd ? [sql.binary(end, '>=', sql.text(openEnd))] : [])]),
    ),
    ...(keepsEveryKey
      ? differs(currentFlag?.name, (flag) => sql.same(flag, sql.text(currentValue)))
      : []),
  ]);
  const count = sql.call('countRows');
  if (
    (await computation.rows(net, { columns: [{ value: count }], where: isUnusual }))[0]?.[0] !== '0'
  )
    return false;
  for (const names of [key.map(({ name }) => name), ...(unique === undefined ? [] : [[unique]])]) {
    const parts = names.flatMap((name) => columnOf(name) ?? []).map(({ name }) => sql.column(name));
    if (parts.length < names.length) return false;
    const groups = computation.sql(net, {
      columns: [{ value: count, as: 'size' }],
      groupBy: parts,
    });
    const repeated = `SELECT 1 FROM (${groups}) AS g WHERE size > 1 LIMIT 1`;
    if ((await computation.store.rows(repeated)).length > 0) return false;
  }
  return true;
}

/**
 * Sorts the net effect of a change set into batches, which stay where they are until they are loaded.
 * @param holder has the net effect, if that has been moved
 */
export async function changesOf(
  computation: Computation,
  plan: ChangeSet,
  holder = computation,
): Promise<Omit<CountedChanges, 'bad' | 'room'>> {
  const keyColumns = plan.columns.filter(({ column }) =>
    plan.instances.some(({ key }) => key.includes(column)),
  );
  const isInsert = sql.equal(sql.column(FIELD.operation), sql.integer(OPERATION.insert));
  const isUnkeyed = sql.or([isInsert, isOverridden(plan.instances) ?? sql.FALSE]);
  const nullTests = keyColumns.map(({ name }) =>
    sql.and([sql.isNull(sql.column(name)), sql.not(isUnkeyed)]),
  );
  const traits = [FIELD.operation, FIELD.instance, FIELD.instances].map((name) => sql.column(name));
  const truths = [sql.column(FIELD.optional), ...nullTests];
  const groupBy = [...traits, ...truths];
  const groups = await holder.rows(plan.net, {
    columns: [sql.call('countRows'), sql.call('max', sql.column(FIELD.row)), ...groupBy].map(
      (value) => ({ value }),
    ),
    groupBy,
    orderBy: groupBy.map((value) => ({ value })),
  });

  const batches: Batch[] = [];
  let [net, missed] = [0, 0];
  for (const [size, lastRow, code, bit, bits, ...truthValues] of groups) {
    const count = Number(size);
    const operation = WRITES.find((name) => OPERATION[name] === Number(code));
    net += count;
    if (!operation) {
      missed += count;
      continue;
    }
    // PostgreSQL says just t.
    const isTrue = truthValues.map((text) => text?.startsWith('t'));
    const [optional = false, ...nulls] = isTrue;
    const instance = present(plan.instances.find((one) => one.bit === Number(bit)));
    const where: Scalar = sql.and([
      ...[code, bit, bits].map((text, index) =>
        sql.equal(present(traits[index]), sql.literal(present(text), BIGINT)),
      ),
      ...truths.map((truth, index) => (isTrue[index] ? truth : sql.not(truth))),
    ]);
    const range = { after: 0, upTo: Number(lastRow) };
    const selection = {
      node: instance.node,
      relation: plan.net,
      where,
      range,
      density: count / range.upTo,
      columns: plan.columns,
      isInOrder: arrivesInOrder(holder.stage, plan.net, FIELD.row),
    };
    const sets = [
      ...new Set(plan.instances.filter((one) => one.bit & Number(bits)).flatMap((one) => one.sets)),
    ];
    const nullKey = keyColumns.filter((_, index) => nulls[index]).map(({ column }) => column);
    batches.push({
      operation,
      instance,
      sets,
      optional,
      count,
      range,
      where,
      rows: batchRows(holder, selection),
      nullKey: nullKey.filter((one) => instance.key.includes(one)),
    });
  }

  const arrived = present((await computation.sizes([plan.arrived])).get(plan.arrived));
  const isReject = sql.equal(sql.column(FIELD.operation), sql.integer(OPERATION.reject));
  const [[flagged] = []] = plan.instances.some(({ rejects }) => rejects)
    ? await computation.rows(plan.arrived, {
        columns: [{ value: sql.call('countRows') }],
        where: isReject,
      })
    : [];
  const rejected = Number(flagged ?? 0);
  const sources = computation.stage.reads.flatMap((read, index) =>
    plan.fullSources.includes(read.id) ? [computation.extracted[index]] : [],
  );
  const fromEmptySources = arrived === 0 && sources.some((source) => source?.rows === 0);
  return {
    plan,
    batches,
    executor: computation.executor,
    fromEmptySources,
    areFirstVersions: (unique) => areFirstVersions(holder, plan, unique),
    rejected,
    missed,
    folded: arrived - rejected - net,
  };
}
