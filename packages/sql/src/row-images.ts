import { present } from '@rowloom/values';
import { among, limited } from './among.ts';
import type { Dialect, Joined, Temporary } from './dialect.ts';
import { quoteName, quoteNames, quoteTable, type TableName } from './quote.ts';

/** Pairs each row of a staging table with one row of a table that has just the same values. */
export interface ImageMatch {
  readonly dialect: Dialect;
  readonly table: TableName;
  readonly staged: TableName;
  /** Each column of the table, and the staged one that it must equal. */
  readonly columns: readonly { readonly name: string; readonly staged: string }[];
  /** A primary key without NULLs, if the table has one. */
  readonly handle: readonly string[];
}

export interface Paired extends ImageMatch {
  /** The temporary table of the pairs. */
  readonly pairs: TableName;
}

function handleOf({ dialect, handle }: ImageMatch): readonly string[] {
  return handle.length > 0 ? handle.map(quoteName) : present(dialect.rowIdentity).handle;
}

function joinedOf(match: Paired): Joined {
  const tests = handleOf(match).map((name, at) => `t.${name} = p.rowloom_handle_${at}`);
  const [table, source] = [quoteTable(match.table), `${quoteTable(match.pairs)} p`];
  return { table, source, condition: tests.join(' AND ') };
}

/** Rows that are alike are told apart by their turn, so that each is used once. */
function inTurn(image: string, columns: string, from: string): string {
  const imaged = `SELECT ${columns}, ${image} AS rowloom_image FROM ${from}`;
  return `SELECT *, row_number() OVER (PARTITION BY rowloom_image) AS rowloom_turn FROM (${imaged}) AS imaged`;
}

/** The pairs have every staged row, and the handle of its partner or NULL. */
export function pairsOf(match: ImageMatch): Temporary {
  const { dialect, table, staged, columns, handle } = match;
  const stagedOf = (name: string): string =>
    quoteName(columns.find((one) => one.name === name)?.staged ?? name);
  const sides = columns.map(
    (one) => [`t.${quoteName(one.name)}`, `s.${quoteName(one.staged)}`] as const,
  );
  const handles = handleOf(match).map((name, at) => `t.${name} AS rowloom_handle_${at}`);
  const query = (own: readonly string[], from: string): Temporary => ({
    columns: `s.*, ${own.join(', ')}`,
    from,
    key: [],
  });
  if (handle.length > 0) {
    const on = [
      ...handle.map((name) => `t.${quoteName(name)} = s.${stagedOf(name)}`),
      dialect.same(sides),
    ];
    return query(
      handles,
      `${quoteTable(staged)} s LEFT JOIN ${quoteTable(table)} t ON ${on.join(' AND ')}`,
    );
  }
  const { image } = present(dialect.rowIdentity);
  const [stored, wanted] = [image(sides.map(([one]) => one)), image(sides.map(([, one]) => one))];
  const candidates = `${quoteTable(table)} t WHERE ${stored} IN (SELECT ${wanted} FROM ${quoteTable(staged)} s)`;
  return query(
    handles.map((_, at) => `t.rowloom_handle_${at}`),
    `(${inTurn(wanted, 's.*', `${quoteTable(staged)} s`)}) s
    LEFT JOIN (${inTurn(stored, handles.join(', '), candidates)}) t
      ON t.rowloom_image = s.rowloom_image AND t.rowloom_turn = s.rowloom_turn`,
  );
}

/** Gives the number of staged rows without a partner, and then some columns of a few of them. */
export function unpaired(
  { dialect, pairs }: Paired,
  columns: readonly string[],
  most: number,
): string {
  const rows = `${quoteTable(pairs)} WHERE rowloom_handle_0 IS NULL`;
  return limited(
    dialect,
    `SELECT count(*) OVER () AS rowloom_count, ${quoteNames(columns)} FROM ${rows}`,
    most,
  );
}

export function deletePaired(match: Paired): string {
  const { dialect, table, pairs } = match;
  const handle = handleOf(match);
  const isPaired = among(
    dialect,
    handle,
    handle.map((_, at) => `rowloom_handle_${at}`),
    quoteTable(pairs),
  );
  return (
    dialect.deleteJoined?.(joinedOf(match)) ?? `DELETE FROM ${quoteTable(table)} WHERE ${isPaired}`
  );
}

/** Sets some columns to the staged ones of the same names. */
export function updatePaired(match: Paired, columns: readonly string[]): string {
  const sets = columns.map(quoteName).map((name) => [name, `p.${name}`] as const);
  return match.dialect.update(joinedOf(match), sets);
}
