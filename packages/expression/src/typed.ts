import type { DataType, Span } from '@rowloom/values';
import type { AggregateName } from './catalogue/aggregates.ts';
import type { FunctionName } from './catalogue/index.ts';
import type { SetterName } from './catalogue/variables.ts';
import type { Aggregation } from './parameters.ts';
import type { RunFact } from './system-variables.ts';

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '%';
export type ComparisonOperator = '=' | '<>' | '<' | '<=' | '>' | '>=';

interface Common {
  readonly type: DataType;
  readonly span: Span;
  /** For a whole number, a bound on its digits that is tighter than its type's. */
  readonly digits?: number;
  /** Set on the value of a parameter, which another run may give another. */
  readonly parameter?: string;
}

export type Typed = Common &
  (
    | { readonly kind: 'literal'; readonly text: string }
    /** Takes the type of whatever it is used with. */
    | { readonly kind: 'null' }
    | { readonly kind: 'port'; readonly name: string }
    | { readonly kind: 'fact'; readonly fact: RunFact }
    /** `convert` does what a link does. A `shared` part may stand in several places, and is computed once. */
    | { readonly kind: 'not' | 'convert' | 'shared'; readonly operand: Typed }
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
    | {
        readonly kind: 'call';
        readonly name: Exclude<FunctionName, 'LOOKUP' | SetterName | AggregateName>;
        readonly args: readonly Typed[];
      }
    /** Its arguments are computed for each row of a group. */
    | { readonly kind: 'aggregate'; readonly name: AggregateName; readonly args: readonly Typed[] }
    /** Its arguments are the variable's start value, the condition under which a row reaches it, and the new value. */
    | {
        readonly kind: 'set';
        readonly name: SetterName;
        readonly variable: string;
        readonly aggregation: Aggregation;
        readonly args: readonly Typed[];
      }
    /** A call of an unconnected lookup or, with `keys`, a search in those columns of a node's table. */
    | {
        readonly kind: 'lookup';
        readonly node: string;
        readonly returns: string;
        readonly keys?: readonly string[];
        readonly args: readonly Typed[];
      }
  );

export type TypedCall = Extract<Typed, { kind: 'call' }>;
export type TypedAggregate = Extract<Typed, { kind: 'aggregate' }>;
export type TypedSetter = Extract<Typed, { kind: 'set' }>;
export type TypedLookup = Extract<Typed, { kind: 'lookup' }>;

export function isCall(expression: Typed, ...names: FunctionName[]): boolean {
  return expression.kind === 'call' && names.includes(expression.name);
}

export function isClock(expression: Typed): boolean {
  if (expression.kind === 'shared') return isClock(expression.operand);
  if (expression.kind === 'call') return isCall(expression, 'SYSTIMESTAMP') && !expression.args[0];
  return expression.kind === 'fact' && expression.fact === 'clock';
}

/** NULL, ERROR and ABORT have no type of their own, and nor has a choice among them. */
export function isUntyped(expression: Typed): boolean {
  if (expression.kind === 'shared') return isUntyped(expression.operand);
  if (expression.kind !== 'call') return expression.kind === 'null';
  return isCall(expression, 'ERROR', 'ABORT') || isBareChoice(expression);
}

const BARE = new WeakMap<TypedCall, boolean>();

function isBareChoice(call: TypedCall): boolean {
  if (!isCall(call, 'IIF', 'DECODE')) return false;
  const isResult = resultTest(call);
  const isBare = BARE.get(call) ?? call.args.every((arg, at) => !isResult(at) || isUntyped(arg));
  BARE.set(call, isBare);
  return isBare;
}

export function adopt(expression: Typed, type: DataType): Typed {
  if (!isUntyped(expression)) return expression;
  if (expression.kind === 'shared')
    return { ...expression, type, operand: adopt(expression.operand, type) };
  return expression.kind === 'call' && isBareChoice(expression)
    ? withTypedResults({ ...expression, type })
    : { ...expression, type };
}

/** Gives the type of IIF or DECODE to those of its results that have none. */
export function withTypedResults(choice: TypedCall): TypedCall {
  const isResult = resultTest(choice);
  const args = choice.args.map((arg, at) => (isResult(at) ? adopt(arg, choice.type) : arg));
  return { ...choice, args };
}

/** Tells the positions of the results among the arguments of IIF or DECODE. */
export function resultTest({
  name,
  args,
}: Pick<TypedCall, 'name' | 'args'>): (at: number) => boolean {
  return (at) => at > 0 && (name === 'IIF' || at % 2 === 0 || at === args.length - 1);
}

export function shared(operand: Typed, span: Span = operand.span): Typed {
  const isCheap = operand.kind === 'literal' || operand.kind === 'null' || operand.kind === 'port';
  if (isCheap) return { ...operand, span };
  return { kind: 'shared', operand, type: operand.type, digits: operand.digits, span };
}

export function converted(operand: Typed, type: DataType): Typed {
  return { kind: 'convert', operand: adopt(operand, type), type, span: operand.span };
}

export function operandsOf(expression: Typed): readonly Typed[] {
  if ('args' in expression) return expression.args;
  if ('operands' in expression) return expression.operands;
  if ('operand' in expression) return [expression.operand];
  return 'left' in expression ? [expression.left, expression.right] : [];
}

/** An expression and all its parts, each once. */
export function typedParts(expression: Typed): Set<Typed> {
  const parts = new Set([expression]);
  for (const part of parts) for (const operand of operandsOf(part)) parts.add(operand);
  return parts;
}

export function portsRead(expression: Typed): Set<string> {
  return new Set(
    [...typedParts(expression)].flatMap((part) => (part.kind === 'port' ? [part.name] : [])),
  );
}

/** The parts of some expressions that are within no aggregate, each once. */
function outerParts(expressions: readonly Typed[]): Typed[] {
  const parts = new Set(expressions);
  for (const part of parts)
    if (part.kind !== 'aggregate') for (const operand of operandsOf(part)) parts.add(operand);
  return [...parts];
}

/** The aggregates of some expressions that are within no other. */
export function aggregatesIn(expressions: readonly Typed[]): TypedAggregate[] {
  return outerParts(expressions).filter((part) => part.kind === 'aggregate');
}
