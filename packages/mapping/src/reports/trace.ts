import type { Cell, RowFlag } from '@rowloom/values';
import { z } from 'zod';
import type { KindName } from '../nodes/index.ts';
import { MAX_SAMPLE } from './preview.ts';

/** Which row to follow. */
export const rowQuestionSchema = z.object({
  node: z.string(),
  group: z.string().optional(),
  /** That of a row of a preview. */
  ordinal: z.number().int().optional(),
  /** The sample of that preview. All rows are read, when absent. */
  sample: z.number().int().min(1).max(MAX_SAMPLE).optional(),
  /** Values by port or column, which the row must all have. */
  key: z.record(z.string(), z.string().nullable()).optional(),
  /** What a plan or a list of rejects shows of it. Those that differ from run to run are passed over. */
  values: z.record(z.string(), z.string().nullable()).optional(),
});

export type RowQuestion = z.infer<typeof rowQuestionSchema>;

export interface TracedValue {
  readonly port: string;
  readonly value: Cell;
  /** It is read, computed or tested at this node, and not just passed on. */
  readonly isNew: boolean;
  /** The expression that gave it. */
  readonly expression?: string;
}

export interface TracedCondition {
  /** The router group that it is of. */
  readonly group?: string;
  readonly text: string;
  readonly holds: boolean;
}

export interface ChangedColumn {
  readonly column: string;
  readonly old: Cell;
  readonly value: Cell;
}

/** What happened to the row, or to the rows that are made of it, at one node. */
export interface TraceStep {
  readonly node: string;
  readonly kind: KindName;
  /** As a sentence. */
  readonly summary: string;
  /** A row is lost from sight in a query, which may well use it. */
  readonly fate: 'passed' | 'dropped' | 'lost' | 'bad' | RowFlag;
  /** The output groups that have it. */
  readonly groups: readonly string[];
  readonly conditions: readonly TracedCondition[];
  /** Of the first row, if there are several. */
  readonly values: readonly TracedValue[];
  /** For a target, how the row differs from the one that it updates or succeeds. */
  readonly changes: readonly ChangedColumn[];
}

export interface Trace {
  /** What becomes of the row, as a sentence or two. */
  readonly verdict: string;
  /** In the order of the flow. None, if there is no such row. */
  readonly steps: readonly TraceStep[];
  readonly notes: readonly string[];
}
