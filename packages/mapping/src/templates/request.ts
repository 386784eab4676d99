import { z } from 'zod';
import type { ConnectionKind } from '../files/connection.ts';
import type { HistorySetting } from '../nodes/history.ts';
import type { TableAddress } from '../nodes/table-settings.ts';
import type { StorageLimit, TableShape } from '../table-shape.ts';

export const TEMPLATE_KINDS = ['copy', 'append', 'scd1', 'scd2', 'scd3', 'fact'] as const;

export const USUAL_COLUMNS = { surrogateKey: 'sk', validFrom: 'valid_from', validTo: 'valid_to' };
export const PREVIOUS_PREFIX = 'previous_';
export const UNKNOWN_KEY = -1;
export const EARLY_FACTS = ['first', 'unknown'] as const;

export type TemplateKind = (typeof TEMPLATE_KINDS)[number];

const columns = z.array(z.string()).optional();
const column = z.string().optional();

export const templateOptionsSchema = z.object({
  /** The business key. The source's primary key, when absent. */
  key: columns,
  /** Columns that are copied, but not compared. */
  ignore: columns,
  /** The column by which the source is read incrementally. */
  changedAt: column,
  /** Of several rows with one key, that with the greatest value in this column counts. */
  orderBy: column,
  deletes: z.boolean().optional(),
  createTarget: z.boolean().optional(),
  surrogateKey: column,
  /** Whether versions have a start and an end. They do, when absent. */
  dates: z.boolean().optional(),
  validFrom: column,
  validTo: column,
  /** The end of a current version, in place of NULL. */
  openEnd: z.string().optional(),
  currentFlag: column,
  /** The flag of a current version, and that of a closed one. */
  flagValues: z.array(z.string()).optional(),
  versionColumn: column,
  /** The type 1 columns of a type 2 dimension. */
  overwrite: columns,
  /** The columns of a type 3 dimension whose previous value is kept. */
  previous: columns,
  unknownMember: z.boolean().optional(),
  unknownKey: z.number().int().optional(),
  /** The date of a fact. */
  asOf: column,
  /** What a fact gets that is older than the first version of its key. */
  earlyFacts: z.enum(EARLY_FACTS).optional(),
});

export type TemplateOptions = z.infer<typeof templateOptionsSchema>;

/** How a fact refers to a dimension. */
export interface DimensionUse extends TableAddress {
  /** The column of the fact table that takes the surrogate key. */
  readonly into: string;
  /** Each is a column of both tables, or `fact_column=dimension_column`. */
  readonly key?: string[];
}

export interface Dimension extends DimensionUse {
  readonly shape: TableShape;
  /** That of the mapping which loads it, by the names of the table's columns. */
  readonly history?: HistorySetting;
}

export interface TemplateRequest extends Readonly<TemplateOptions> {
  readonly source: TableAddress & { readonly shape: TableShape };
  /** Has no shape if the table is yet to be created. */
  readonly target: TableAddress & {
    readonly shape?: TableShape;
    readonly isFile?: boolean;
    /** Those of the text columns that its database would create. */
    readonly textLimits?: readonly StorageLimit[];
  };
  readonly dimensions?: readonly Dimension[];
  readonly kinds?: Readonly<Record<'source' | 'target', ConnectionKind>>;
}
