import { among } from './among.ts';
import type { Dialect, Joined, StoredColumn } from './dialect.ts';
import { quoteName, quoteTable, quoteText, type TableName } from './quote.ts';
import { deleteAll } from './statement.ts';

/** Pairs the rows of a table with those of a staging table that has the same column names. */
export interface KeyMatch {
  readonly dialect: Dialect;
  readonly table: TableName;
  readonly staged: TableName;
  /** Key columns that have a value in every staged row. */
  readonly key: readonly StoredColumn[];
  /** A unique index of the table finds each row by the key as it is staged. */
  readonly indexed: boolean;
  /** Key columns that are NULL in every staged row. Kept apart, so that indexes stay usable. */
  readonly nullKey: readonly string[];
}

function joinedOf(match: KeyMatch): Joined {
  const [table, source] = [quoteTable(match.table), `${quoteTable(match.staged)} s`];
  return { table, source, condition: isMatch(match) };
}

export function deleteMatching(match: KeyMatch): string {
  const { dialect, table } = match;
  return dialect.deleteJoined?.(joinedOf(match)) ?? `${deleteAll(table)} WHERE ${isStaged(match)}`;
}

export function updateMatching(match: KeyMatch, columns: readonly string[]): string {
  const sets = columns.map(quoteName).map((name) => [name, `s.${name}`] as const);
  return match.dialect.update(joinedOf(match), sets);
}

/** @param columns SQL over the table, as `t`, and the staged rows, as `s` */
export function selectMatching(match: KeyMatch, columns: readonly string[]): string {
  const { table, source, condition } = joinedOf(match);
  return `SELECT ${columns.join(', ')} FROM ${table} t, ${source} WHERE ${condition}`;
}

function isMatch(match: KeyMatch): string {
  const conditions = [
    ...formsOf(match, 't.', 's.').map((sides) => sides.join(' = ')),
    ...nullTests(match.nullKey).map((test) => `t.${test}`),
  ];
  return conditions.join(' AND ');
}

/** Counts the staged rows that have at least one match. */
export function countMatched(match: KeyMatch): string {
  const { table, staged, key, nullKey } = match;
  const candidates = `${quoteTable(table)} WHERE ${['1 = 1', ...nullTests(nullKey)].join(' AND ')}`;
  const { ofTable, ofStaged } = keyLists(match);
  const test =
    key.length > 0
      ? among(match.dialect, ofStaged, ofTable, candidates)
      : `EXISTS (SELECT 1 FROM ${candidates})`;
  return `SELECT count(*) FROM ${quoteTable(staged)} WHERE ${test}`;
}

/** The values of a column among the matched rows, leaving out those below `least`. */
export function valuesMatched(match: KeyMatch, column: string, least: string): string {
  const name = quoteName(column);
  const rows = `${quoteTable(match.table)} WHERE ${name} >= ${quoteText(least)} AND ${isStaged(match)}`;
  return `SELECT DISTINCT ${name} FROM ${rows}`;
}

/** An index by which the staged rows are found from the table's. */
export function indexStaging(match: KeyMatch): string {
  const { name } = match.staged;
  return `CREATE INDEX ${quoteName(`${name}_key`)} ON ${quoteName(name)} (${keyLists(match).ofStaged.join(', ')})`;
}

/** A condition on the table: the row's key is among the staged ones. */
export function isStaged(match: KeyMatch): string {
  const tests = nullTests(match.nullKey);
  const { ofTable, ofStaged } = keyLists(match);
  if (match.key.length > 0)
    tests.push(among(match.dialect, ofTable, ofStaged, quoteTable(match.staged)));
  return tests.join(' AND ');
}

function formsOf(
  { dialect, key, indexed }: KeyMatch,
  table: string,
  staged: string,
): (readonly [string, string])[] {
  return key.flatMap(({ name, type }) =>
    dialect.keyForms(table + quoteName(name), staged + quoteName(name), type, indexed),
  );
}

function keyLists(match: KeyMatch): { ofTable: string[]; ofStaged: string[] } {
  const forms = formsOf(match, '', '');
  return {
    ofTable: forms.map(([form]) => form),
    ofStaged: forms.map(([, form]) => form),
  };
}

function nullTests(columns: readonly string[]): string[] {
  return columns.map((name) => `${quoteName(name)} IS NULL`);
}
