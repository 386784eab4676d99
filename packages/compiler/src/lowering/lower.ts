import { type Typed, type TypedLookup, type TypedSetter, unify } from '@rowloom/expression';
import { type Branch, sql } from '@rowloom/sql';
import { BOOLEAN, present, STRING } from '@rowloom/values';
import { errorOf, type Value } from '../flow.ts';
import { lowerArithmetic } from './arithmetic.ts';
import { assign } from './assign.ts';
import { convert, derived, truthOf } from './convert.ts';
import { widest } from './from-text.ts';
import { TRANSLATIONS } from './functions/index.ts';
import { runParameter, type Scope } from './scope.ts';

/** Every so many levels a part becomes a column, which keeps the SQL shallow and linear in size. */
const LEVELS_PER_COLUMN = 6;

export interface Surroundings {
  readonly ports: { get(name: string): Value | undefined };
  /** The parts that are computed already. */
  readonly known: Map<Typed, Value>;
  lookUp(call: TypedLookup, args: readonly Value[]): Value;
  set(call: TypedSetter, args: readonly Value[]): Value;
}

/** Turns an expression into SQL for its value and SQL for its error. */
export function lower(expression: Typed, around: Surroundings, scope: Scope, level = 1): Value {
  const known = around.known.get(expression);
  if (known) return known;
  const inner = (operand: Typed): Value => lower(operand, around, scope, level + 1);
  const value = lowerPart(expression, inner, around, scope);
  if (expression.kind !== 'shared') return level % LEVELS_PER_COLUMN ? value : scope.settle(value);
  const settled = scope.settle(value);
  around.known.set(expression, settled);
  return settled;
}

function lowerPart(
  expression: Typed,
  inner: (operand: Typed) => Value,
  { ports, lookUp, set }: Surroundings,
  scope: Scope,
): Value {
  const { type } = expression;
  switch (expression.kind) {
    case 'literal':
      return { scalar: sql.literal(expression.text, type), type };
    case 'null':
      return { scalar: sql.nothing(type), type };
    case 'port':
      return present(ports.get(expression.name), expression.name);
    case 'fact':
      return { scalar: runParameter(expression.fact, type), type };
    case 'shared':
      return inner(expression.operand);
    case 'convert':
      // The value of a parameter is exact text, whatever the mapping's conversions are.
      return (expression.parameter ? convert : assign)(inner(expression.operand), type, scope);
    case 'lookup':
      return lookUp(expression, expression.args.map(inner));
    case 'set':
      return set(expression, expression.args.map(inner));
    case 'aggregate':
      throw new Error('Internal error: an aggregate is computed with its group.');
    case 'not': {
      const operand = truthOf(inner(expression.operand));
      return derived(operand, sql.not(operand.scalar), type);
    }
    case 'logical':
      return lowerLogical(expression.operator, expression.operands.map(inner).map(truthOf), scope);
    case 'arithmetic':
      return lowerArithmetic(expression, inner(expression.left), inner(expression.right), scope);
    case 'comparison': {
      const common = widest(unify([expression.left, expression.right], 'Operands'));
      const left = convert(inner(expression.left), common, scope);
      const right = convert(inner(expression.right), common, scope);
      return {
        scalar: sql.binary(left.scalar, expression.operator, right.scalar),
        type,
        error: errorOf([left, right]),
      };
    }
    case 'call':
      scope.noteCall(expression.name);
      return TRANSLATIONS[expression.name](expression.args.map(inner), scope, expression);
  }
}

/** An operand's error counts only if those before it have not settled the result. */
function lowerLogical(operator: 'AND' | 'OR', given: readonly Value[], scope: Scope): Value {
  const combine = operator === 'AND' ? sql.and : sql.or;
  if (given.slice(1).every((operand) => !operand.error)) {
    return {
      scalar: combine(given.map(({ scalar }) => scalar)),
      type: BOOLEAN,
      error: given[0]?.error,
    };
  }
  const operands = given.map((operand) => scope.bind(operand));
  const branches = operands.flatMap(({ scalar, error }): Branch[] => {
    const settled = {
      when: operator === 'AND' ? sql.not(scalar) : scalar,
      result: sql.nothing(STRING),
    };
    if (!error) return [settled];
    const named = scope.nameError(error);
    return [{ when: sql.notNull(named), result: named }, settled];
  });
  return {
    scalar: combine(operands.map(({ scalar }) => scalar)),
    type: BOOLEAN,
    error: sql.cases(branches),
  };
}
