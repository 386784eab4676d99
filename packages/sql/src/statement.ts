import type { DataType } from '@rowloom/values';
import type { Dialect } from './dialect.ts';
import { quoteName, quoteNames, quoteTable, type TableName } from './quote.ts';

export interface ColumnDefinition {
  readonly name: string;
  readonly type: DataType;
  readonly nullable: boolean;
}

export interface TableDefinition {
  readonly table: TableName;
  readonly columns: readonly ColumnDefinition[];
  readonly primaryKey: readonly string[];
}

/** Pairs the rows of a table with those of a staging table that has the same column names. */
export interface KeyMatch {
  readonly table: TableName;
  readonly staged: TableName;
  /** Key columns that have a value in every staged row. */
  readonly key: readonly string[];
  /** Key columns that are NULL in every staged row. Kept apart, so that indexes stay usable. */
  readonly nullKey: readonly string[];
}

export function createTable(
  { table, columns, primaryKey }: TableDefinition,
  dialect: Dialect,
): string {
  const parts = columns.map(
    ({ name, type, nullable }) =>
      `${quoteName(name)} ${dialect.columnType(type)}${nullable ? '' : ' NOT NULL'}`,
  );
  if (primaryKey.length > 0) parts.push(`PRIMARY KEY (${quoteNames(primaryKey)})`);
  return `CREATE TABLE ${quoteTable(table)} (${parts.join(', ')})`;
}

/** An empty temporary table with the native types of some of a table's columns. */
export function createStaging(
  staged: TableName,
  table: TableName,
  columns: readonly string[],
): string {
  const shape = `SELECT ${quoteNames(columns)} FROM ${quoteTable(table)} WHERE 1 = 0`;
  return `CREATE TEMPORARY TABLE ${quoteTable(staged)} AS ${shape}`;
}

export function deleteAll(table: TableName): string {
  return `DELETE FROM ${quoteTable(table)}`;
}

export function deleteMatching(match: KeyMatch): string {
  return `${deleteAll(match.table)} WHERE ${isStaged(match)}`;
}

export function updateMatching(
  { table, staged, key, nullKey }: KeyMatch,
  columns: readonly string[],
  dialect: Dialect,
): string {
  const assignments = columns.map(quoteName).map((name) => `${name} = s.${name}`);
  const conditions = [
    ...key.map(quoteName).map((name) => `t.${name} = s.${name}`),
    ...nullKey.map((name) => `t.${quoteName(name)} IS NULL`),
  ];
  const from = `FROM ${quoteTable(staged)} AS s WHERE ${conditions.join(' AND ')}`;
  return `${dialect.update} ${quoteTable(table)} AS t SET ${assignments.join(', ')} ${from}`;
}

/** Counts the staged rows that have at least one match. */
export function countMatched({ table, staged, key, nullKey }: KeyMatch): string {
  const candidates = `${quoteTable(table)} WHERE ${['1 = 1', ...nullTests(nullKey)].join(' AND ')}`;
  const test = key.length > 0 ? keyIsIn(key, candidates) : `EXISTS (SELECT 1 FROM ${candidates})`;
  return `SELECT count(*) FROM ${quoteTable(staged)} WHERE ${test}`;
}

/** A condition on the table: the row's key is among the staged ones. */
export function isStaged({ staged, key, nullKey }: KeyMatch): string {
  const tests = nullTests(nullKey);
  if (key.length > 0) tests.push(keyIsIn(key, quoteTable(staged)));
  return tests.join(' AND ');
}

function keyIsIn(key: readonly string[], rows: string): string {
  return `(${quoteNames(key)}) IN (SELECT ${quoteNames(key)} FROM ${rows})`;
}

function nullTests(columns: readonly string[]): string[] {
  return columns.map((name) => `${quoteName(name)} IS NULL`);
}
