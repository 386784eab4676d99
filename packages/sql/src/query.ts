import type { TableName } from './quote.ts';
import type { Ordering, Scalar } from './scalar.ts';

export type JoinType = 'inner' | 'left' | 'right' | 'full';

/** A query that a user wrote in a project file. */
export interface NativeQuery {
  readonly text: string;
  /** Where its own SELECT starts, if WITH comes before that. */
  readonly selectAt?: number;
  /** It ends in an ORDER BY, with no limit. */
  readonly isOrdered?: boolean;
}

export type From =
  | { readonly kind: 'table'; readonly table: TableName; readonly as?: string }
  | ({ readonly kind: 'native' } & NativeQuery)
  | {
      readonly kind: 'join';
      readonly type: JoinType;
      readonly left: From;
      readonly right: From;
      readonly on: Scalar;
    };

export interface Selected {
  readonly value: Scalar;
  readonly as?: string;
}

export interface Select {
  readonly kind: 'select';
  /** Every column, when absent. */
  readonly columns?: readonly Selected[];
  readonly from?: From;
  readonly where?: Scalar;
  readonly groupBy?: readonly Scalar[];
  readonly orderBy?: readonly Ordering[];
  readonly limit?: number;
  readonly offset?: number;
}

export interface Step {
  readonly name: string;
  readonly query: Query;
}

export type Query =
  | Select
  | { readonly kind: 'union'; readonly parts: readonly Select[] }
  /** The rows of `seed`, and those that `step` makes from the latest ones, which it reads as `name`. */
  | {
      readonly kind: 'recursive';
      readonly name: string;
      readonly seed: Query;
      readonly step: Query;
    }
  | { readonly kind: 'with'; readonly steps: readonly Step[]; readonly result: Query };

export function fromTable(table: TableName | string, as?: string): From {
  return { kind: 'table', table: typeof table === 'string' ? { name: table } : table, as };
}

export function select(parts: Omit<Select, 'kind'>): Select {
  return { kind: 'select', ...parts };
}

export function fromNative(query: NativeQuery): From {
  return { kind: 'native', ...query };
}

/** Plain columns, to select or to order by. */
export function fields(...names: readonly string[]): { value: Scalar }[] {
  return names.map((name) => ({ value: { kind: 'column', name } }));
}
