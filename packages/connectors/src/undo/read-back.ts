import { findByName, type TableShape } from '@rowloom/mapping';
import { among, quoteName, quoteNames, quoteTable, type TableName } from '@rowloom/sql';
import { asDecimal, familyOf } from '@rowloom/values';
import type { WriteSession } from '../connector.ts';
import type { Batch } from '../writer/changes.ts';
import { keptColumns } from './steps.ts';

// Finds inserted rows again, for a database whose INSERT does not return them.

export function getsDefaults({ columns }: TableShape, { sets }: Batch): boolean {
  return columns.some(
    ({ name, hasDefault, generated }) => hasDefault && !generated && !sets.includes(name),
  );
}

function givenKey(
  { uniqueKeys, columns }: TableShape,
  { sets }: Batch,
): readonly string[] | undefined {
  const isGiven = (name: string): boolean =>
    sets.includes(name) && !findByName(columns, name)?.nullable;
  return uniqueKeys.find((key) => key.every(isGiven));
}

function counterOf({
  primaryKey: [name = '', ...others],
  columns,
}: TableShape): string | undefined {
  const { type } = findByName(columns, name) ?? {};
  const isWhole =
    type &&
    familyOf(type) === 'number' &&
    (type.kind !== 'decimal' || type.floating || asDecimal(type).scale === 0);
  return isWhole && others.length === 0 ? name : undefined;
}

export function canReadBack(shape: TableShape, batch: Batch): boolean {
  if (batch.operation !== 'insert' || !getsDefaults(shape, batch)) return true;
  return givenKey(shape, batch) !== undefined || counterOf(shape) !== undefined;
}

/** A query for the rows that an insert of staged ones is about to add. By a counter, it may find too few or too many. */
export async function comingRows(
  session: WriteSession,
  shape: TableShape,
  batch: Batch,
  staged: TableName,
): Promise<string> {
  const all = `SELECT ${quoteNames(keptColumns(shape))} FROM ${quoteTable(shape)}`;
  const key = givenKey(shape, batch)?.map(quoteName);
  if (key) return `${all} WHERE ${among(session.dialect, key, key, quoteTable(staged))}`;
  const counter = counterOf(shape) ?? '';
  const greatest = await session.greatest(shape, counter);
  return greatest === null ? all : `${all} WHERE ${quoteName(counter)} > ${greatest}`;
}
