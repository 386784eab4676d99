import type { Cell, DataType, TypeFamily } from '@rowloom/values';
import type { Typed } from '../typed.ts';

type Families = readonly [TypeFamily, ...TypeFamily[]];

export interface Parameter {
  readonly name: string;
  /** Anything, when absent. */
  readonly accepts?: Families;
  readonly optional?: boolean;
  readonly constant?: boolean;
}

/** All that the checker, the editor and the manual know about a function. */
export interface FunctionEntry {
  readonly parameters: readonly Parameter[];
  /** The last parameter may be given any number of times. */
  readonly repeats?: boolean;
  readonly summary: string;
  readonly example: readonly [expression: string, result: Cell];
  /** Makes any check that the parameters cannot express. */
  resultType(args: readonly Typed[]): DataType;
}

export const TEXT: Families = ['string'];
export const NUMBER: Families = ['number'];
/** What can be turned into text. */
export const PRINTABLE: Families = ['string', 'number', 'date'];
