import { tableLabel } from '@rowloom/mapping';
import {
  fromTable,
  isCurrent,
  limited,
  Printer,
  quoteTable,
  select,
  sql,
  type TableName,
} from '@rowloom/sql';
import { countOf, formatCount, RowloomError } from '@rowloom/values';
import type { Session } from '../connector.ts';
import type { Changes } from './changes.ts';

const SMALL_TABLE = 20;
const OVERRIDE =
  'If that is intended, run it with --force or Run anyway, or allow mass deletes on the target.';

export function labelOf({ schema, name }: TableName): string {
  return tableLabel({ schema, table: name });
}

function refuse({ plan, batches }: Changes, code: string, message: string): never {
  const removing = batches.find(
    ({ operation, instance }) => operation === 'delete' || instance.retires,
  );
  throw new RowloomError(code, message, { node: (removing?.instance ?? plan.instances[0])?.node });
}

export function guardEmptying(changes: Changes, removed: number): void {
  const isAllRejected = changes.rejected + changes.bad > 0 && changes.batches.length === 0;
  if (removed <= 0 || !(changes.fromEmptySources || isAllRejected)) return;
  const cause = isAllRejected ? 'Every row is rejected' : 'The source is empty';
  const loss = `the ${countOf(removed, 'row')} of ${labelOf(changes.plan.table)}`;
  refuse(changes, 'guard', `${cause}, so this run would remove ${loss} and load none. ${OVERRIDE}`);
}

type Asked = Pick<Session, 'query' | 'dialect'>;

/** Counting stops where the answer is known, so that the cost follows the change. */
export async function countUpTo(
  session: Asked,
  table: TableName,
  most: number,
  where = '1 = 1',
): Promise<number> {
  const some = limited(
    session.dialect,
    `SELECT 1 AS one FROM ${quoteTable(table)} WHERE ${where}`,
    most,
  );
  const [[count] = []] = await session.query(`SELECT count(*) FROM (${some}) counted`);
  return Number(count);
}

function guardLoss(
  changes: Changes,
  lost: number,
  total: number,
  verb: string,
  noun: string,
): void {
  if (lost * 2 <= total || total <= SMALL_TABLE) return;
  const loss = `${formatCount(lost)} of the ${countOf(total, noun)} of ${labelOf(changes.plan.table)}`;
  refuse(changes, 'guard', `This run would ${verb} ${loss}. ${OVERRIDE}`);
}

/** @param isDone the rows have left the table already */
export async function guardDeleting(
  session: Asked,
  changes: Changes,
  deleted: number,
  isDone: boolean,
): Promise<void> {
  if (deleted <= SMALL_TABLE / 2) return;
  const counted = await countUpTo(session, changes.plan.table, deleted * 2);
  guardLoss(changes, deleted, counted + (isDone ? deleted : 0), 'delete', 'row');
}

/** Asked before the updates. A key counts once, however many of its versions an update finds. */
export async function guardRetiring(session: Asked, changes: Changes): Promise<void> {
  const { table, history } = changes.plan;
  const retired = changes.batches
    .filter(({ operation, instance }) => operation === 'update' && instance.retires)
    .reduce((sum, { count }) => sum + count, 0);
  if (retired <= SMALL_TABLE / 2) return;
  const current = history && isCurrent(history, session.dialect);
  const total = await countUpTo(session, table, retired * 2, current);
  guardLoss(changes, Math.min(retired, total), total, 'retire', current ? 'current row' : 'row');
}

/** Emptying a table never reaches into a table that the run does not empty too. */
export async function refuseCascade(
  session: Asked & Pick<Session, 'dependants'>,
  changes: Changes,
  emptied: readonly TableName[],
): Promise<void> {
  const { table } = changes.plan;
  for (const dependant of await session.dependants(table)) {
    if (emptied.some((one) => quoteTable(one) === quoteTable(dependant.table))) continue;
    const where = sql.and(dependant.columns.map((name) => sql.notNull(sql.column(name))));
    const probe = select({ columns: [], from: fromTable(dependant.table), where, limit: 1 });
    const referring = await session.query(new Printer(session.dialect).query(probe));
    if (referring.length === 0) continue;
    const effect = `Emptying ${labelOf(table)} would change or delete rows of ${labelOf(dependant.table)} through its foreign key.`;
    refuse(
      changes,
      'cascade',
      `${effect} Load it with update else insert, or empty that table first.`,
    );
  }
}
