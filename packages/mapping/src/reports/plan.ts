import type { Cell } from '@rowloom/values';
import type { Grid } from './preview.ts';
import type { RunReport } from './run.ts';
import type { RowQuestion } from './trace.ts';

/** What a plan says of a row of a target. `missed` is an update or a delete that finds no row. */
export const EFFECTS = ['insert', 'update', 'delete', 'missed'] as const;

export type RowEffect = (typeof EFFECTS)[number];

/** What a run would do. Its `runId` is that of the plan. */
export interface PlanReport extends RunReport {
  /** Why a run may do something else. Such a plan cannot be applied. */
  readonly approximate: readonly string[];
  /** It was made without the guards, and is applied so. */
  readonly force?: boolean;
}

export const STALE_PLAN = 'stale-plan';

/** Why a plan cannot be applied, as far as its report tells. */
export function obstacleToApply({ status, approximate, tasks }: PlanReport): string | undefined {
  if (status === 'running') return 'It is not finished.';
  if (status === 'failed' || tasks.some(({ error }) => error)) return 'It has failed.';
  return approximate.length > 0
    ? `It is approximate, so it takes a run. ${approximate[0]}`
    : undefined;
}

export interface PageQuestion {
  /** Text that one of the row's values must have in it, in any letter case. */
  readonly search?: string;
  readonly offset: number;
  readonly limit: number;
}

export const MOST_PAGE_ROWS = 1000;

export interface PlannedRow {
  readonly effect: RowEffect;
  /** The instance of the target that it reached. */
  readonly node: string;
  /** As it would be stored or, for a delete, as it is. */
  readonly values: readonly Cell[];
  /** The present values of the cells that an update changes, by their positions. */
  readonly old?: Readonly<Record<number, Cell>>;
  /** The positions of the cells that the database fills, or that are not known. */
  readonly unknown?: readonly number[];
}

export interface Page<Row extends Grid['rows'][number] = Grid['rows'][number]> extends Grid {
  readonly rows: readonly Row[];
  /** The rows that match, on all pages. */
  readonly total: number;
}

/** One line of a file of rejects. */
export interface Reject {
  /** Where it was flagged to reject, or went bad. */
  readonly node: string;
  readonly reason: string;
  /** The node whose values it has. */
  readonly at: string;
  /** The source that it came from, and its position there. */
  readonly source?: string;
  readonly row?: number;
  /** Those that reached the target, for a flagged row, and those that were read, for a bad one. */
  readonly values: Readonly<Record<string, Cell>>;
}

export interface RejectRow {
  readonly values: readonly Cell[];
  /** What finds it again. */
  readonly question: RowQuestion;
}
