import type { DataType, Span } from '@rowloom/values';
import type { FunctionName } from './catalogue/index.ts';

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '%';
export type ComparisonOperator = '=' | '<>' | '<' | '<=' | '>' | '>=';

interface Common {
  readonly type: DataType;
  readonly span: Span;
  /** For a whole number, a bound on its digits that is tighter than its type's. */
  readonly digits?: number;
}

export type Typed = Common &
  (
    | { readonly kind: 'literal'; readonly text: string }
    /** Takes the type of whatever it is used with. */
    | { readonly kind: 'null' }
    | { readonly kind: 'port'; readonly name: string }
    | { readonly kind: 'clock' }
    | { readonly kind: 'not'; readonly operand: Typed }
    | {
        readonly kind: 'logical';
        readonly operator: 'AND' | 'OR';
        readonly operands: readonly Typed[];
      }
    | {
        readonly kind: 'arithmetic';
        readonly operator: ArithmeticOperator;
        readonly left: Typed;
        readonly right: Typed;
      }
    | {
        readonly kind: 'comparison';
        readonly operator: ComparisonOperator;
        readonly left: Typed;
        readonly right: Typed;
      }
    | { readonly kind: 'call'; readonly name: FunctionName; readonly args: readonly Typed[] }
  );

export type TypedCall = Extract<Typed, { kind: 'call' }>;

/** NULL and a call of ERROR have no type of their own. */
export function isUntyped(expression: Typed): boolean {
  return expression.kind === 'null' || (expression.kind === 'call' && expression.name === 'ERROR');
}

export function adopt(expression: Typed, type: DataType): Typed {
  return isUntyped(expression) ? { ...expression, type } : expression;
}

/** The parts of `DECODE(value, search, result, …, default)`. */
export function decodeParts<T>(args: readonly T[]): { searches: T[]; results: T[]; fallback?: T } {
  const hasFallback = args.length % 2 === 0;
  const pairs = args.slice(1, hasFallback ? -1 : undefined);
  return {
    searches: pairs.filter((_, index) => index % 2 === 0),
    results: pairs.filter((_, index) => index % 2 === 1),
    fallback: hasFallback ? args.at(-1) : undefined,
  };
}

/** The parts of `IN(value, a, b, …, caseFlag)`. A number after texts is the flag. */
export function inParts(args: readonly Typed[]): { values: Typed[]; caseFlag?: Typed } {
  const last = args.at(-1);
  const hasText = args.some((arg) => arg.type.kind === 'string' && !isUntyped(arg));
  const hasFlag =
    hasText && args.length > 2 && last?.kind === 'literal' && last.type.kind === 'integer';
  return hasFlag ? { values: args.slice(0, -1), caseFlag: last } : { values: [...args] };
}
