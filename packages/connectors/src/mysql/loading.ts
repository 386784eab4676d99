import { Readable } from 'node:stream';
import { mysql, quoteName, quoteNames, quoteTable, type TableName } from '@rowloom/sql';
import type { Cell } from '@rowloom/values';
import { batchesOf } from '../drivers/tab-lines.ts';
import { refusal } from './errors.ts';
import { columnOfType, nativeOfField } from './types.ts';
import type { Wire } from './wire.ts';

/** These say nothing of the rows: a statement is unsafe for the binary log, or has an outdated spelling. */
const HARMLESS = ['1592', '1287'];

export interface Loading {
  readonly table: TableName;
  readonly columns: readonly string[];
  /** Those of the columns that come as true and false. */
  readonly truths: readonly string[];
  readonly lines: AsyncIterable<Buffer>;
}

type Conversion = ((text: string) => string) | undefined;

async function conversionsOf(
  wire: Wire,
  { table, columns, truths }: Loading,
): Promise<Conversion[]> {
  const { fields = [] } = await wire.ask({
    sql: `SELECT ${quoteNames(columns)} FROM ${quoteTable(table)} LIMIT 0`,
  });
  return fields.map((field, at) => {
    const native = nativeOfField(field);
    const { kind } = columnOfType('', native).type;
    // 24 would become 2024 without a word.
    if (native === 'year') return (text) => `IF(${text} + 0 BETWEEN 1 AND 99, 100, ${text} + 0)`;
    if (kind === 'binary') return (text) => `UNHEX(SUBSTRING(${text}, 3))`;
    return kind === 'boolean' || truths.includes(columns[at] ?? '')
      ? (text) => `${text} IN ('true', '1')`
      : undefined;
  });
}

/** LOAD DATA LOCAL skips and adjusts rows with no more than a warning, and any statement rounds with a note. */
async function runExactly(wire: Wire, sql: string, file?: Readable): Promise<number> {
  const { changed, warnings } = await wire.run(sql, file);
  if (warnings === 0) return changed;
  const listed = await wire.texts('SHOW WARNINGS');
  const [, , message] = listed.find(([, code]) => !HARMLESS.includes(code ?? '')) ?? [];
  if (message || listed.length < warnings)
    throw refusal(wire.name, message ?? 'It gave more warnings than it lists');
  return changed;
}

export async function loadData(wire: Wire, loading: Loading): Promise<number> {
  const conversions = await conversionsOf(wire, loading);
  const names = loading.columns.map(quoteName);
  const fields = names.map((name, at) => (conversions[at] ? `@rowloom_${at}` : name));
  const sets = conversions.flatMap((convert, at) =>
    convert ? `${names[at]} = ${convert(`@rowloom_${at}`)}` : [],
  );
  const format = `CHARACTER SET utf8mb4 FIELDS TERMINATED BY X'09' ENCLOSED BY '' ESCAPED BY X'5C' LINES TERMINATED BY X'0A'`;
  const statement = `LOAD DATA LOCAL INFILE 'rows' INTO TABLE ${quoteTable(loading.table)} ${format} (${fields.join(', ')})`;
  const file = Readable.from(loading.lines, { highWaterMark: 1 });
  try {
    return await runExactly(
      wire,
      sets.length > 0 ? `${statement} SET ${sets.join(', ')}` : statement,
      file,
    );
  } finally {
    file.destroy();
  }
}

/** For a server that takes no files. Each chunk of lines is one statement. */
export async function insertValues(wire: Wire, loading: Loading): Promise<number> {
  const conversions = await conversionsOf(wire, loading);
  const sqlOf = (cell: Cell, at: number): string => {
    const literal = cell === null ? 'NULL' : mysql.text(cell);
    return conversions[at]?.(literal) ?? literal;
  };
  const start = `INSERT INTO ${quoteTable(loading.table)} (${quoteNames(loading.columns)}) VALUES `;
  let stored = 0;
  for await (const batch of batchesOf(loading.lines)) {
    const rows = batch.map((row) => `(${row.map(sqlOf).join(', ')})`);
    stored += await runExactly(wire, start + rows.join(', '));
  }
  return stored;
}
