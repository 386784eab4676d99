import { type DataType, familyOf, TIMESTAMP } from '@rowloom/values';
import { among, limited } from './among.ts';
import type { Dialect, StoredColumn } from './dialect.ts';
import { quoteName, quoteNames, quoteTable, quoteText, type TableName } from './quote.ts';

/** The columns in which a dimension keeps its history. */
export interface HistoryColumns {
  readonly key: readonly StoredColumn[];
  readonly surrogateKey?: StoredColumn;
  readonly validFrom?: StoredColumn;
  readonly validTo?: StoredColumn;
  /** An end from this time on is no end. */
  readonly openEnd?: string;
  readonly currentFlag?: StoredColumn;
  readonly currentValue: string;
  readonly version?: StoredColumn;
  /** Nothing retires a key, so each must have a current row. */
  readonly keepsEveryKey: boolean;
}

export type HistoryFault = 'rows' | 'currents' | 'backwards' | 'overlap' | 'versions' | 'closed';

const MOST_FAULTS = 1000;

/** Equal for two rows exactly when the plan sees their values as equal. */
function exactForm(value: string, type: DataType, dialect: Dialect): string {
  return dialect.keyForms(value, '', type, false).at(-1)?.[0] ?? value;
}

/** In order of time, however a database lets its times be spelled. */
function timeForm({ name, type }: StoredColumn, dialect: Dialect): string {
  if (familyOf(type) === 'number') return quoteName(name);
  const time = exactForm(quoteName(name), TIMESTAMP, dialect);
  return type.kind === 'string' ? exactForm(`replace(${time}, 'T', ' ')`, type, dialect) : time;
}

function isOpen({ validTo, openEnd }: HistoryColumns, dialect: Dialect): string | undefined {
  if (!validTo) return undefined;
  const isNull = `${quoteName(validTo.name)} IS NULL`;
  if (openEnd === undefined) return isNull;
  const end = validTo.type.kind === 'date' ? openEnd.slice(0, 10) : openEnd.replace('T', ' ');
  return `(${isNull} OR ${timeForm(validTo, dialect)} >= ${quoteText(end)})`;
}

function currentTests(history: HistoryColumns, dialect: Dialect): string[] {
  const { currentFlag, currentValue } = history;
  const isFlagged = currentFlag && `${quoteName(currentFlag.name)} = ${dialect.text(currentValue)}`;
  return [isOpen(history, dialect), isFlagged].filter((test) => test !== undefined);
}

/** A condition on the table. Undefined if nothing marks a row as current. */
export function isCurrent(history: HistoryColumns, dialect: Dialect): string | undefined {
  return currentTests(history, dialect)[0];
}

/** Gives an expression a column of its own, and returns the name of that. */
type Measure = (expression: string) => string;

/** For each fault, what is true of the measures of a row whose key has it. */
function faultTests(
  history: HistoryColumns,
  dialect: Dialect,
  measure: Measure,
): [HistoryFault, string][] {
  const { key, validFrom, validTo, version, keepsEveryKey } = history;
  const partition = `PARTITION BY ${key.map(({ name, type }) => exactForm(quoteName(name), type, dialect)).join(', ')}`;
  const [start, end] = [validFrom, validTo].map((one) => one && timeForm(one, dialect));
  const order = dialect.lacksNullOrder
    ? `${start}, CASE WHEN ${end} IS NULL THEN 1 ELSE 0 END, ${end}`
    : `${start} NULLS FIRST, ${end} NULLS LAST`;
  const inTurn = `${partition} ORDER BY ${order}`;
  // Functions over the very same window are computed in one pass.
  const versions =
    start && end ? `${inTurn} ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING` : partition;
  const currents = currentTests(history, dialect).map((test) =>
    measure(`count(CASE WHEN ${test} THEN 1 END) OVER (${versions})`),
  );
  const tests = currents.map((count): [HistoryFault, string] => ['currents', `${count} > 1`]);
  if (start && end) {
    const [from, to] = [measure(start), measure(end)];
    const next = measure(`lead(${start}) OVER (${dialect.lacksLeadFrame ? inTurn : versions})`);
    tests.push(['backwards', `${to} < ${from}`]);
    tests.push(['overlap', `${next} < ${to} OR (${to} IS NULL AND ${next} IS NOT NULL)`]);
  }
  const step = version ?? (currents.length === 0 ? validFrom : undefined);
  const twice = (window: string): string => `${measure(`count(*) OVER (${window})`)} > 1`;
  if (step) tests.push(['versions', twice(`${partition}, ${quoteName(step.name)}`)]);
  if (tests.length === 0) return [['rows', twice(partition)]];
  for (const count of keepsEveryKey ? currents : []) tests.push(['closed', `${count} = 0`]);
  return tests;
}

/** Gives a fault and then the key, for some of the keys that have one. */
export function historyFaults(
  history: HistoryColumns,
  rows: { readonly table: TableName; readonly where: string },
  dialect: Dialect,
): string {
  const key = quoteNames(history.key.map(({ name }) => name));
  // MariaDB takes the columns of another row in a CASE that also has a window function.
  const measures: string[] = [];
  const measure: Measure = (expression) => {
    const name = `rowloom_${measures.length + 1}`;
    measures.push(`${expression} AS ${name}`);
    return name;
  };
  const branches = faultTests(history, dialect, measure).map(
    ([fault, test]) => `WHEN ${test} THEN '${fault}'`,
  );
  const measured = `SELECT ${measures.join(', ')}, ${key} FROM ${quoteTable(rows.table)} WHERE ${rows.where}`;
  const judged = `SELECT CASE ${branches.join(' ')} END AS rowloom_fault, ${key} FROM (${measured}) measured`;
  return limited(
    dialect,
    `SELECT * FROM (${judged}) judged WHERE rowloom_fault IS NOT NULL`,
    MOST_FAULTS,
  );
}

/** Gives some of the values of a column that several rows have, among those of a staging table. */
export function repeatedValues(
  table: TableName,
  column: string,
  staged: TableName,
  dialect: Dialect,
): string {
  const name = quoteName(column);
  const rows = `${quoteTable(table)} WHERE ${name} IN (SELECT ${name} FROM ${quoteTable(staged)})`;
  return limited(
    dialect,
    `SELECT ${name} FROM ${rows} GROUP BY ${name} HAVING count(*) > 1`,
    MOST_FAULTS,
    '1',
  );
}

/** Gives each pattern of NULLs among the keys of a staging table, as 1 for NULL and 0 for a value. */
export function nullPatterns(staged: TableName, key: readonly string[]): string {
  const tests = key.map((name) => `CASE WHEN ${quoteName(name)} IS NULL THEN 1 ELSE 0 END`);
  return `SELECT DISTINCT ${tests.join(', ')} FROM ${quoteTable(staged)}`;
}

/** A condition on a table: its key is among those staged keys that are NULL in just these columns. */
export function hasKeyAmong(
  staged: TableName,
  key: readonly string[],
  nullKey: readonly string[],
  dialect: Dialect,
): string {
  const nulls = nullKey.map((name) => `${quoteName(name)} IS NULL`);
  const known = key.filter((name) => !nullKey.includes(name)).map(quoteName);
  const alike = `${quoteTable(staged)} WHERE ${['1 = 1', ...nulls].join(' AND ')}`;
  return [...nulls, ...(known.length > 0 ? [among(dialect, known, known, alike)] : [])].join(
    ' AND ',
  );
}
