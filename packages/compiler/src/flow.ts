import { type Scalar, sql } from '@rowloom/sql';
import type { DataType } from '@rowloom/values';
import type { Relation } from './plan.ts';
import type { Stream } from './stream.ts';

/** SQL that never raises. Where a row is bad, `error` says why and `scalar` means nothing. */
export interface Value {
  readonly scalar: Scalar;
  readonly type: DataType;
  readonly error?: Scalar;
  /** Set while the value is that of a source's column, unchanged. */
  readonly origin?: { readonly source: Relation; readonly key: string };
}

/** The rows of a group of ports. */
export interface Flow {
  readonly stream: Stream;
  /** Their errors are in the flow's. */
  readonly ports: ReadonlyMap<string, Value>;
  /** The number of the row's flag. Absent before any Update Strategy. */
  readonly flag?: Scalar;
  /** The row's first error. Absent if it can have none. */
  readonly error?: Scalar;
  /** An error that a preview of the group shows, although no link passes it on. */
  readonly unlinkedError?: Scalar;
  /** Set on the rows of a lookup: it found no match. */
  readonly isMiss?: Scalar;
}

export function firstError(errors: readonly (Scalar | undefined)[]): Scalar | undefined {
  const possible = [...new Set(errors)].filter((error) => error !== undefined);
  return possible.length > 1 ? sql.call('coalesce', ...possible) : possible[0];
}

export function errorOf(values: readonly Value[]): Scalar | undefined {
  return firstError(values.map((value) => value.error));
}
