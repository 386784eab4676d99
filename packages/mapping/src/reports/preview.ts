import { type Cell, type Diagnostic, ROW_FLAGS, type RowFlag } from '@rowloom/values';
import type { RowCounts, ShownParameter, StateChange, TaskReport } from './run.ts';

export interface Grid {
  readonly columns: readonly { readonly name: string; readonly type: string }[];
  readonly rows: readonly { readonly values: readonly Cell[] }[];
}

export interface PreviewRow {
  /** Its position in its source, from 1. After a node that makes new rows, its position among those shown. */
  readonly row: number;
  /** Tells it from the other rows of its group, for as long as the sources stay as they are. */
  readonly ordinal: number;
  /** None if it is bad or no target writes it; several if several do. */
  readonly flags: readonly RowFlag[];
  readonly values: readonly Cell[];
  /** Why it would fail a run. */
  readonly error?: string;
  /** By their positions, the cells for which a target has another value now. */
  readonly old?: Readonly<Record<number, Cell>>;
}

/** The rows that a preview can look for in the whole source. */
export const SOUGHT = [...ROW_FLAGS, 'bad'] as const;

export type Sought = (typeof SOUGHT)[number];

/** The key, among the counts of a preview, of the rows for which a lookup found no match. */
export function missesKey(lookup: string): string {
  return `${lookup}:missed`;
}

export type FlagTotals = Readonly<Record<RowFlag | 'unwritten' | 'bad', number>>;

export interface NodePreview extends Grid {
  /** `node` or `node.group`. */
  readonly node: string;
  /** Whether flags say what the targets do with each row, or only what the row is flagged here. */
  readonly flagsFrom: 'targets' | 'node';
  readonly rows: readonly PreviewRow[];
  /** Those of the rows here or, if some were sought, of all. */
  readonly totals: FlagTotals;
  /** The steps that compute it, if they were asked for. */
  readonly sql?: string;
}

export interface Preview {
  readonly nodes: readonly NodePreview[];
  readonly counts: RowCounts;
  /** Set if a source has more rows than were read: the number read from it. */
  readonly sample?: number;
  /** How a run may differ from what is shown. */
  readonly caveats: readonly string[];
  /** The tables that a run empties before it writes. */
  readonly emptied: readonly string[];
  /** The bad row in the sample on which a run would fail. */
  readonly failure?: Diagnostic;
  /** What the databases showed to be wrong with nodes that the preview could do without. */
  readonly problems: readonly Diagnostic[];
  /** The SQL that was sent to read each source and lookup. */
  readonly queries: TaskReport['queries'];
  readonly parameters: readonly ShownParameter[];
  /** What is saved. A preview changes none of it. */
  readonly state: readonly StateChange[];
}

export const DEFAULT_SAMPLE = 1000;
export const MAX_SAMPLE = 50_000;
/** The rows that a preview reads of a source on the master side of a Joiner. */
export const REFERENCE_SAMPLE = 100_000;
