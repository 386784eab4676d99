import type { DataType, TypeKind } from '@rowloom/values';
import type { QueryDialect } from '../dialect.ts';
import type { SqlFunction } from '../functions.ts';

export interface Operand {
  readonly sql: string;
  readonly kind: TypeKind;
  /** Its text, if it is written out. */
  readonly literal?: string;
}

/**
 * In SQL, `$1` stands for the first argument, `$*` for all, and `$over` for the window if that does not come last.
 * A function gives such SQL, or undefined if the engine has no exact form for these arguments.
 */
export type Spelling = string | ((...args: Operand[]) => string | undefined);

/** The characters that have another case, and at the same places those others. */
export type LetterCases = Record<'upper' | 'lower', { readonly from: string; readonly to: string }>;

/**
 * How an engine says what DuckDB does. Where the two would differ for a rare value, it raises, and so never
 * gives another result.
 */
export interface EngineDialect extends Omit<QueryDialect, 'functions' | 'tryCast'> {
  /** It refuses those that are not here. */
  readonly spellings: Partial<Record<SqlFunction, Spelling>>;
  /** @param isShown the text is only for a message, and so need not have the same last digit */
  cast(from: TypeKind, to: DataType, isShown: boolean): string | undefined;
  tryCast(from: TypeKind, to: DataType): string | undefined;
  /** Ends a step whose values it would otherwise compute again wherever they are used. */
  readonly fence?: string;
}

/** The start of the message with which an engine raises. */
export const GIVES_UP = 'Rowloom cannot compute here with ';
