import {
  BIGINT,
  BOOLEAN,
  type Cell,
  type DataType,
  DOUBLE,
  INTEGER,
  STRING,
} from '@rowloom/values';
import type { SqlFunction } from './functions.ts';
import type { BinaryOperator, Branch, Scalar, Window } from './scalar.ts';

export function column(name: string, table?: string): Scalar {
  return table === undefined ? { kind: 'column', name } : { kind: 'column', name, table };
}

export function literal(text: Cell, type: DataType): Scalar {
  return { kind: 'literal', text, type };
}

export const TRUE: Scalar = literal('true', BOOLEAN);
export const FALSE: Scalar = literal('false', BOOLEAN);

export function text(value: string): Scalar {
  return literal(value, STRING);
}

export function integer(value: number): Scalar {
  return literal(String(value), INTEGER);
}

export function bigint(value: number | bigint): Scalar {
  return literal(String(value), BIGINT);
}

export function double(value: number): Scalar {
  return literal(String(value), DOUBLE);
}

export function nothing(type: DataType): Scalar {
  return literal(null, type);
}

export function parameter(name: string, type: DataType): Scalar {
  return { kind: 'parameter', name, type };
}

export function binary(left: Scalar, operator: BinaryOperator, right: Scalar): Scalar {
  return { kind: 'binary', operator, left, right };
}

export function equal(left: Scalar, right: Scalar): Scalar {
  return binary(left, '=', right);
}

/** Equality under which NULL equals NULL. */
export function same(left: Scalar, right: Scalar): Scalar {
  return binary(left, 'IS NOT DISTINCT FROM', right);
}

export function and(operands: readonly Scalar[]): Scalar {
  return operands.length > 1
    ? { kind: 'logical', operator: 'AND', operands }
    : (operands[0] ?? TRUE);
}

export function or(operands: readonly Scalar[]): Scalar {
  return operands.length > 1
    ? { kind: 'logical', operator: 'OR', operands }
    : (operands[0] ?? FALSE);
}

export function not(operand: Scalar): Scalar {
  return { kind: 'not', operand };
}

export function isNull(operand: Scalar): Scalar {
  return { kind: 'isNull', operand };
}

export function notNull(operand: Scalar): Scalar {
  return not(isNull(operand));
}

export function among(operand: Scalar, values: readonly Scalar[]): Scalar {
  return values.length === 0 ? FALSE : { kind: 'in', operand, values };
}

export function cases(branches: readonly Branch[], otherwise?: Scalar): Scalar {
  if (otherwise && branches.length === 0) return otherwise;
  return { kind: 'case', branches, otherwise };
}

export function when(condition: Scalar, result: Scalar, otherwise?: Scalar): Scalar {
  return cases([{ when: condition, result }], otherwise);
}

export function cast(operand: Scalar, type: DataType): Scalar {
  return { kind: 'cast', operand, type };
}

/** A cast that gives NULL where a plain one would raise. */
export function tryCast(operand: Scalar, from: DataType, type: DataType): Scalar {
  return { kind: 'tryCast', operand, from, type };
}

export function call(name: SqlFunction, ...args: readonly Scalar[]): Scalar {
  return { kind: 'call', name, args };
}

export function over(windowed: Scalar, window: Window): Scalar {
  return { kind: 'over', call: windowed, window };
}

export function native(sql: string): Scalar {
  return { kind: 'native', text: sql };
}

export function item(name: string): Scalar {
  return { kind: 'item', name };
}

/** Its body reads its parameters with `item`. */
export function lambda(names: readonly string[], body: Scalar): Scalar {
  return { kind: 'lambda', names, body };
}

export function plus(...terms: readonly [Scalar, ...Scalar[]]): Scalar {
  return terms.reduce((sum, term) => binary(sum, '+', term));
}

export function minus(left: Scalar, right: Scalar): Scalar {
  return binary(left, '-', right);
}

export function times(left: Scalar, right: Scalar): Scalar {
  return binary(left, '*', right);
}

export function divide(left: Scalar, right: Scalar): Scalar {
  return binary(left, '/', right);
}

export function between(operand: Scalar, least: Scalar, most: Scalar): Scalar {
  return and([binary(operand, '>=', least), binary(operand, '<=', most)]);
}

/** Texts end to end, or NULL if any is NULL. */
export function joined(...texts: readonly [Scalar, ...Scalar[]]): Scalar {
  return texts.reduce((whole, part) => binary(whole, '||', part));
}
