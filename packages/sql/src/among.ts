import type { Dialect } from './dialect.ts';

/**
 * A condition: some values are together among the rows of a query.
 * @param from the SQL that follows FROM in that query
 */
export function among(
  dialect: Dialect,
  values: readonly string[],
  columns: readonly string[],
  from: string,
): string {
  if (!dialect.lacksRowValues || values.length === 1)
    return `(${values.join(', ')}) IN (SELECT ${columns.join(', ')} FROM ${from})`;
  // The inner columns get other names, so that those of the values mean the outer table.
  const renamed = columns.map((column, at) => `${column} AS rowloom_${at}`);
  const tests = values.map((value, at) => `rowloom_${at} = ${value}`);
  return `EXISTS (SELECT 1 FROM (SELECT ${renamed.join(', ')} FROM ${from}) rowloom_among WHERE ${tests.join(' AND ')})`;
}

/** A query that gives no more than so many rows. */
export function limited(dialect: Dialect, query: string, most: number, orderBy?: string): string {
  const order = orderBy === undefined ? '' : ` ORDER BY ${orderBy}`;
  return `${query}${order} ${dialect.limit(most, 0, order !== '')}`;
}
