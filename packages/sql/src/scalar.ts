import type { Cell, DataType } from '@rowloom/values';
import type { SqlFunction } from './functions.ts';

export type Comparison = '=' | '<>' | '<' | '<=' | '>' | '>=';
export type BinaryOperator = Comparison | '+' | '-' | '*' | '/' | '||' | 'IS NOT DISTINCT FROM';

export interface Branch {
  readonly when: Scalar;
  readonly result: Scalar;
}

export interface Ordering {
  readonly value: Scalar;
  readonly descending?: boolean;
  /** NULL is below every value. Otherwise it is above. */
  readonly nullsLow?: boolean;
}

export interface Window {
  readonly partition?: readonly Scalar[];
  readonly order?: readonly Ordering[];
  /**
   * The rows before the current one; those and the current one; the current one and those after it;
   * or the rows whose ordering value is at most `within` below the current one's.
   */
  readonly frame?: 'before' | 'upTo' | 'onward' | { readonly within: number };
}

export type Scalar =
  | { readonly kind: 'column'; readonly name: string; readonly table?: string }
  | { readonly kind: 'literal'; readonly text: Cell; readonly type: DataType }
  | { readonly kind: 'parameter'; readonly name: string; readonly type: DataType }
  | {
      readonly kind: 'binary';
      readonly operator: BinaryOperator;
      readonly left: Scalar;
      readonly right: Scalar;
    }
  | {
      readonly kind: 'logical';
      readonly operator: 'AND' | 'OR';
      readonly operands: readonly Scalar[];
    }
  | { readonly kind: 'not' | 'isNull'; readonly operand: Scalar }
  | { readonly kind: 'in'; readonly operand: Scalar; readonly values: readonly Scalar[] }
  | { readonly kind: 'case'; readonly branches: readonly Branch[]; readonly otherwise?: Scalar }
  | { readonly kind: 'cast'; readonly operand: Scalar; readonly type: DataType }
  | {
      readonly kind: 'tryCast';
      readonly operand: Scalar;
      readonly from: DataType;
      readonly type: DataType;
    }
  | { readonly kind: 'call'; readonly name: SqlFunction; readonly args: readonly Scalar[] }
  | { readonly kind: 'over'; readonly call: Scalar; readonly window: Window }
  /** A function over the items of a list, and one of its parameters. */
  | { readonly kind: 'lambda'; readonly names: readonly string[]; readonly body: Scalar }
  | { readonly kind: 'item'; readonly name: string }
  /** SQL that a user wrote in a project file, sent as written. */
  | { readonly kind: 'native'; readonly text: string };

function childrenOf(scalar: Scalar): readonly Scalar[] {
  switch (scalar.kind) {
    case 'column':
    case 'literal':
    case 'parameter':
    case 'item':
    case 'native':
      return [];
    case 'lambda':
      return [scalar.body];
    case 'binary':
      return [scalar.left, scalar.right];
    case 'logical':
      return scalar.operands;
    case 'not':
    case 'isNull':
    case 'cast':
    case 'tryCast':
      return [scalar.operand];
    case 'in':
      return [scalar.operand, ...scalar.values];
    case 'case': {
      const parts = scalar.branches.flatMap(({ when, result }) => [when, result]);
      return scalar.otherwise ? [...parts, scalar.otherwise] : parts;
    }
    case 'call':
      return scalar.args;
    case 'over': {
      const { partition = [], order = [] } = scalar.window;
      return [scalar.call, ...partition, ...order.map(({ value }) => value)];
    }
  }
}

/** The names of the columns that a scalar reads. */
export function columnsOf(scalar: Scalar, found: Set<string> = new Set()): Set<string> {
  if (scalar.kind === 'column') found.add(scalar.name);
  for (const child of childrenOf(scalar)) columnsOf(child, found);
  return found;
}

/** Whether a scalar, or any part of it, passes a test. */
export function hasPart(scalar: Scalar, test: (part: Scalar) => boolean): boolean {
  return test(scalar) || childrenOf(scalar).some((child) => hasPart(child, test));
}

/** Whether repeating the scalar costs nothing. */
export function isAtom(scalar: Scalar): boolean {
  return scalar.kind === 'column' || scalar.kind === 'literal' || scalar.kind === 'parameter';
}
