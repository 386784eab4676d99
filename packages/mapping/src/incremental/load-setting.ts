import { byFoldedName, type ParameterValue } from '@rowloom/expression';
import {
  asDecimal,
  DATE,
  type DataType,
  decimal,
  familyOf,
  formatCount,
  MAX_PRECISION,
  TIMESTAMP,
} from '@rowloom/values';
import { z } from 'zod';
import type { ConnectionKind } from '../files/connection.ts';
import { nameSchema, typeOf } from '../files/names.ts';
import type { TableColumn } from '../nodes/table-settings.ts';

export const LOAD_TYPES = ['full', 'conditional', 'incremental'] as const;
/** In seconds for a time, and in units for a number. */
export const LOOK_BACK = { time: 3600, number: 1000 };
const WATERMARK_NAMES = ['$Watermark', '&LAST_MAX_INCR_LOAD_DT'] as const;

/** Which rows a source reads. The settings of the other types are kept, so that one can switch back. */
export const loadSchema = z.strictObject({
  type: z.enum(LOAD_TYPES),
  /** The rows of a conditional load, in the language of the filter. */
  condition: z.string().optional(),
  /** The port whose value grows whenever a row is written. */
  changedAt: z.string().optional(),
  lookBack: z.number().int().min(0).max(1e15).optional(),
  /** A further condition for an incremental load, which may mention the watermark. */
  incrementalCondition: z.string().optional(),
  /** A name under which several tasks share the watermark. */
  watermark: nameSchema.optional(),
});

export type LoadSetting = z.infer<typeof loadSchema>;

/** The column by which a source is read incrementally. */
export interface Cursor {
  readonly port: TableColumn;
  readonly kind: keyof typeof LOOK_BACK;
  /** The type in which its values are compared. Text is taken for a time. */
  readonly type: DataType;
  readonly lookBack: number;
}

/** The values of a cursor that a run reads. Without either end, it reads all. */
export interface ReadWindow {
  readonly from?: string;
  readonly to?: string;
  /** The source's present, beyond which a value is no watermark. */
  readonly now?: string;
}

export function cursorOf({
  load,
  columns,
}: {
  load?: LoadSetting;
  columns: TableColumn[];
}): Cursor | undefined {
  const port = columns.find(({ name }) => name === load?.changedAt);
  if (!load || !port) return undefined;
  const given = typeOf(port.type);
  const kind = familyOf(given) === 'number' ? 'number' : 'time';
  const exact =
    given.kind === 'double'
      ? given
      : decimal(MAX_PRECISION, kind === 'time' ? 0 : asDecimal(given).scale);
  return {
    port,
    kind,
    type: kind === 'time' ? TIMESTAMP : exact,
    lookBack: load.lookBack ?? LOOK_BACK[kind],
  };
}

/** The columns that could be a cursor, the likeliest first. */
export function cursorCandidates(columns: readonly TableColumn[]): string[] {
  const ranked = ['date', 'number', 'string'].flatMap((family) =>
    columns.filter(({ type }) => type !== 'boolean' && familyOf(typeOf(type)) === family),
  );
  return ranked.map(({ name }) => name);
}

/** The start of what an incremental read covers, for conditions and queries to mention. */
export function watermarkValues(
  { kind, type, port }: Cursor,
  window: ReadWindow | undefined,
): Map<string, ParameterValue> {
  const value = window?.from ?? (kind === 'time' ? '1900-01-01 00:00:00' : String(-(2n ** 63n)));
  const inText = kind === 'time' ? value.slice(0, 19) : value;
  const summary = 'The watermark less the look-back: where this read starts.';
  // As text, a day comes before its own midnight.
  const start =
    port.type === 'date' ? { type: DATE, value: value.slice(0, 10) } : { type, value, inText };
  return byFoldedName(WATERMARK_NAMES.map((name) => ({ name, ...start, summary })));
}

/** What the look-back of a source does and does not cover. */
export function lookBackAdvice(
  { kind, lookBack, port }: Cursor,
  connection: ConnectionKind | undefined,
): string {
  const span = kind === 'time' ? `${formatCount(lookBack)} s` : formatCount(lookBack);
  const late =
    connection === 'postgres'
      ? 'It reaches further back for transactions that were open during the last run.'
      : 'Rowloom sees no open transactions in this database, so a row that arrives later than that takes a full run.';
  const isLocal =
    kind === 'time' && !port.type.startsWith('timestamptz') && lookBack < LOOK_BACK.time;
  const autumn = isLocal
    ? ' Local time repeats an hour in autumn, so it needs 3,600 s or more.'
    : '';
  return `Each run reads from ${span} before the greatest ${port.name} so far. ${late}${autumn}`;
}
