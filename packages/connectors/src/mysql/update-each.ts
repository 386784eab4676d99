import { type Override, overrideText, quoteName, quoteNames, quoteTable } from '@rowloom/sql';
import type { Effect, NumberedRows } from '../connector.ts';
import type { Wire } from './wire.ts';

/** The values of each row go into variables, and so never leave the server. */
export async function updateEach(
  wire: Wire,
  { staged, columns, arrival }: NumberedRows,
  override: Override,
): Promise<Effect> {
  const variableOf = (column: string): string => `@rowloom_${columns.indexOf(column)}`;
  const [from, ordinal] = [`FROM ${quoteTable(staged)}`, quoteName(arrival)];
  const fetch = `SELECT ${quoteNames(columns)} INTO ${columns.map(variableOf).join(', ')} ${from} WHERE ${ordinal} =`;
  const update = `UPDATE ${overrideText(override, variableOf)}`;
  const effect = { changed: 0, idle: 0 };
  for (const [row] of await wire.texts(`SELECT ${ordinal} ${from} ORDER BY 1`)) {
    await wire.run(`${fetch} ${row}`);
    const { changed } = await wire.run(update);
    effect.changed += changed;
    if (changed === 0) effect.idle++;
  }
  return effect;
}
