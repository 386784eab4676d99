import { type Override, overrideText, quoteName, quoteTable } from '@rowloom/sql';
import type { Database } from 'better-sqlite3';
import type { Effect, NumberedRows } from '../connector.ts';

/** Each value is read from the staging table, and so compares as its column does. Row ids count from 1. */
export function updateEach(
  database: Database,
  { staged }: NumberedRows,
  override: Override,
): Effect {
  const from = `FROM ${quoteTable(staged)}`;
  const body = overrideText(
    override,
    (column) => `(SELECT ${quoteName(column)} ${from} WHERE _rowid_ = @row)`,
  );
  const update = database.prepare(
    `${/^\s*or\s/i.test(body) ? 'UPDATE' : 'UPDATE OR ABORT'} ${body}`,
  );
  const count = Number(database.prepare(`SELECT count(*) ${from}`).pluck().get());
  const effect = { changed: 0, idle: 0 };
  for (let row = 1; row <= count; row++) {
    const { changes } = update.run({ row });
    effect.changed += changes;
    if (changes === 0) effect.idle++;
  }
  return effect;
}
