import { z } from 'zod';
import { portList } from './node-kind.ts';
import { columnName, type TableColumn } from './table-settings.ts';

export const CURRENT_VALUE = '1';

/** How a dimension keeps its rows, by ports of a target. A run checks this for the keys that it touches. */
export const historySchema = z.strictObject({
  /** The business key. Without an end, a flag or a version, a key has one row. */
  key: portList(z.string()),
  surrogateKey: z.string().optional(),
  validFrom: z.string().optional(),
  validTo: z.string().optional(),
  /** A version whose end is this time or later is current, as is one whose end is NULL. */
  openEnd: z.string().optional(),
  currentFlag: z.string().optional(),
  /** The flag of a current version, in the exact text of its column's type. */
  currentValue: z.string().optional(),
  version: z.string().optional(),
  /** The surrogate key of its unknown member, which new fact loads take up. */
  unknownKey: z.number().int().optional(),
});

export type HistorySetting = z.infer<typeof historySchema>;

/** The settings that name one port. */
export const HISTORY_PORTS = [
  'surrogateKey',
  'validFrom',
  'validTo',
  'currentFlag',
  'version',
] as const;

export type HistoryPort = (typeof HISTORY_PORTS)[number];

/** The same setting, with other names for its ports. */
export function withPortNames(
  history: HistorySetting,
  rename: (port: string) => string,
): HistorySetting {
  const renamed = { ...history, key: history.key.map(rename) };
  for (const role of HISTORY_PORTS) {
    const port = history[role];
    if (port !== undefined) renamed[role] = rename(port);
  }
  return renamed;
}

/** A target's setting, with the names of the table's columns in place of those of its ports. */
export function historyByColumns(node: {
  readonly history?: HistorySetting;
  readonly columns: readonly TableColumn[];
}): HistorySetting | undefined {
  const names = new Map(node.columns.map((column) => [column.name, columnName(column)]));
  return node.history && withPortNames(node.history, (port) => names.get(port) ?? port);
}
