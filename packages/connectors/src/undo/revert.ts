import { createReadStream } from 'node:fs';
import {
  among,
  deletePaired,
  limited,
  type Paired,
  pairsOf,
  quoteName,
  quoteNames,
  quoteTable,
  type TableName,
  unpaired,
  updatePaired,
} from '@rowloom/sql';
import { type Cell, countOf, present, RowloomError } from '@rowloom/values';
import { ConstraintError, type Rows } from '../connector.ts';
import { countUpTo, labelOf } from '../writer/guards.ts';
import { ownKeysOf } from '../writer/orphans.ts';
import type { Staging } from '../writer/staging.ts';
import { reachedByDeleting } from './dependants.ts';
import { handleOf, keptColumns, type UndoStep } from './steps.ts';

const NAMED_ROWS = 3;

/** The rows of a step: as they were sent, or else the path of their dump. */
export type KeptRows = Rows | string;

function refuse(message: string): never {
  throw new RowloomError('changed-since', message);
}

function newValueOf({ sets }: UndoStep, column: string): string {
  return sets.includes(column) ? `rowloom_new_${sets.indexOf(column)}` : column;
}

/** The columns by which a message names a row. */
function nameColumns(step: UndoStep): readonly string[] {
  const first = keptColumns(step.shape).slice(0, NAMED_ROWS);
  return [handleOf(step.shape), step.key].find(({ length }) => length > 0) ?? first;
}

function examples(step: UndoStep, found: readonly Cell[][]): string {
  const names = nameColumns(step);
  const texts = found.map(([, ...values]) =>
    names.map((name, at) => `${name} = ${values[at] ?? 'NULL'}`).join(', '),
  );
  return `${Number(found[0]?.[0]) > found.length ? 'among them ' : ''}${texts.join('; ')}`;
}

async function stage(staging: Staging, step: UndoStep, rows: KeptRows): Promise<TableName> {
  const { session } = staging;
  const [columns, news] = [keptColumns(step.shape), step.sets.map((one) => newValueOf(step, one))];
  const further = step.sets.map(
    (name, at) => `${quoteName(name)} AS ${quoteName(present(news[at]))}`,
  );
  const staged = await staging.create(step.shape, { columns, further });
  const count = await (typeof rows === 'string'
    ? session.restore(staged, [...columns, ...news], createReadStream(rows))
    : session.load(staged, rows, () => {}));
  if (count === step.count) return staged;
  throw new RowloomError(
    'damaged-undo',
    `The rows that were kept of ${labelOf(step.shape)} are damaged.`,
  );
}

/** Finds each row as the step left it. */
async function pair(staging: Staging, step: UndoStep, staged: TableName): Promise<Paired> {
  const { session } = staging;
  const images = {
    dialect: session.dialect,
    table: step.shape,
    staged,
    columns: keptColumns(step.shape).map((name) => ({ name, staged: newValueOf(step, name) })),
    handle: handleOf(step.shape),
  };
  const match = { ...images, pairs: await staging.keep(pairsOf(images)) };
  const lost = await session.query(unpaired(match, nameColumns(step), NAMED_ROWS));
  const count = Number(lost[0]?.[0] ?? 0);
  if (count === 0) return match;
  const verb = step.operation === 'insert' ? 'inserted into' : 'updated in';
  const subject = `${countOf(count, 'row')} that it ${verb} ${labelOf(step.shape)}`;
  return refuse(
    `${subject} ${count === 1 ? 'has' : 'have'} been changed or deleted since: ${examples(step, lost)}.`,
  );
}

async function putBack(staging: Staging, step: UndoStep, staged: TableName): Promise<void> {
  const { session } = staging;
  const { shape, key } = step;
  if (step.operation === 'empty' && (await countUpTo(session, shape, 1)) > 0)
    refuse(`${labelOf(shape)} has been given other rows since it was emptied.`);
  const isBack = among(session.dialect, key.map(quoteName), key.map(quoteName), quoteTable(staged));
  const again = `SELECT count(*) OVER () AS rowloom_count, ${quoteNames(nameColumns(step))} FROM ${quoteTable(shape)} WHERE ${isBack}`;
  const found =
    key.length > 0 ? await session.query(limited(session.dialect, again, NAMED_ROWS)) : [];
  if (found.length > 0)
    refuse(
      `Keys that it deleted from ${labelOf(shape)} have been inserted since: ${examples(step, found)}.`,
    );
  await staging.insert(shape, { staged, columns: keptColumns(shape) });
}

async function takeBack(staging: Staging, step: UndoStep, staged: TableName): Promise<void> {
  const { session } = staging;
  if (step.operation === 'delete' || step.operation === 'empty')
    return putBack(staging, step, staged);
  const match = await pair(staging, step, staged);
  if (step.operation === 'update')
    return void (await session.execute(updatePaired(match, step.sets)));
  const ownKeys = ownKeysOf(step.shape).flatMap(({ pairs }) => pairs.map(({ column }) => column));
  const twin = ownKeys.length > 0 ? await staging.twinOf(staged, [...new Set(ownKeys)]) : staged;
  const reached = await reachedByDeleting(
    session,
    step.shape,
    quoteTable(staged),
    quoteTable(twin),
  );
  if (reached)
    refuse(
      `Rows of ${reached} have come to refer to rows that it inserted into ${labelOf(step.shape)}.`,
    );
  await session.execute(deletePaired(match));
}

/** Takes back one step, unless its rows have changed since. The later steps must have been taken back. Returns the table that has its rows. */
export async function revert(staging: Staging, step: UndoStep, rows: KeptRows): Promise<TableName> {
  const { session } = staging;
  const label = labelOf(step.shape);
  const now = (await session.describe(step.shape)) ?? refuse(`${label} is gone.`);
  if (keptColumns(now).toSorted().join() !== keptColumns(step.shape).toSorted().join())
    refuse(`The columns of ${label} have changed since.`);
  const opacity = await session.opacityOf(now);
  if (opacity) refuse(`${label} now ${opacity}.`);
  const current = { ...step, shape: { ...now, columns: step.shape.columns } };
  try {
    const staged = await stage(staging, current, rows);
    await takeBack(staging, current, staged);
    return staged;
  } catch (error) {
    if (!(error instanceof ConstraintError)) throw error;
    refuse(`The rows of ${label} cannot be as they were: ${error.refusal.reason}`);
  }
}
