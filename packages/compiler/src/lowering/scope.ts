import type { Typed } from '@rowloom/expression';
import type { Conversions } from '@rowloom/mapping';
import { type Scalar, sql, type Window } from '@rowloom/sql';
import { type DataType, STRING } from '@rowloom/values';
import { type ErrorSite, encodeError } from '../error-sites.ts';
import { errorOf, firstError, type Value } from '../flow.ts';
import type { RunParameter } from '../plan.ts';
import type { Stream } from '../stream.ts';
import { exactText } from './to-text.ts';

type ErrorPlace = Pick<ErrorSite, 'node' | 'port'>;

interface Registers {
  readonly errorSites: ErrorSite[];
  readonly salts: Map<Typed, number>;
  readonly calls?: Map<string, string>;
  readonly conversions?: Conversions;
}

export function runParameter(name: RunParameter, type: DataType): Scalar {
  return sql.parameter(name, type);
}

/** Where the value of one port is lowered: names its parts, and registers its errors. */
export class Scope {
  readonly stream: Stream;
  /** The error that the row had when it arrived. */
  readonly rowError?: Scalar;
  readonly #registers: Registers;
  readonly #place: ErrorPlace;

  constructor(stream: Stream, registers: Registers, place: ErrorPlace, rowError?: Scalar) {
    this.stream = stream;
    this.#registers = registers;
    this.#place = place;
    this.rowError = rowError;
  }

  get conversions(): Conversions | undefined {
    return this.#registers.conversions;
  }

  noteCall(name: string): void {
    this.#registers.calls?.set(name, this.#place.node);
  }

  /** What a random function mixes into its result, so that it is the same each time the plan computes it. */
  randomness(call: Typed): [seed: Scalar, salt: Scalar, ordinal: Scalar] {
    const { salts } = this.#registers;
    const salt = salts.get(call) ?? salts.size;
    salts.set(call, salt);
    return [runParameter('seed', STRING), sql.integer(salt), this.stream.identity.ordinal];
  }

  /** A window function over the rows in source order. */
  inOrder(call: Scalar, type: DataType, window: Window = {}): Scalar {
    const order = [{ value: this.stream.identity.ordinal }];
    return this.name(sql.over(call, { order, ...window }), type);
  }

  /** The same scalar, in a form that may be repeated. */
  name(scalar: Scalar, type: DataType): Scalar {
    return this.stream.define(this.#place.port ?? 'value', type, scalar);
  }

  bind(value: Value): Value {
    return { ...value, scalar: this.name(value.scalar, value.type) };
  }

  /** The same value and error, both in a form that may be repeated. */
  settle(value: Value): Value {
    return { ...this.bind(value), error: value.error && this.nameError(value.error) };
  }

  nameError(error: Scalar): Scalar {
    return this.name(error, STRING);
  }

  /** An error that shows a value. With no reason, the value is the reason. */
  error(reason: string | undefined, shown: Value): Scalar {
    return this.errorAt({ reason }, exactText(shown.scalar, shown.type));
  }

  errorAt(details: Omit<ErrorSite, keyof ErrorPlace>, text: Scalar): Scalar {
    const site = { ...this.#place, ...details };
    return encodeError(site, this.#registers.errorSites.push(site) - 1, text);
  }

  /** A bound value that is an error where a condition holds. */
  refuse(value: Value, condition: Scalar, reason: string): Value {
    return {
      ...value,
      error: firstError([value.error, sql.when(condition, this.error(reason, value))]),
    };
  }

  /** The result of SQL that signals failure by NULL, for bound operands. The first is shown. */
  checked(
    operands: readonly [Value, ...Value[]],
    result: Scalar,
    type: DataType,
    reason: string,
  ): Value {
    const scalar = this.name(result, type);
    const failed = sql.and([sql.isNull(scalar), ...operands.map((one) => sql.notNull(one.scalar))]);
    return {
      scalar,
      type,
      error: firstError([errorOf(operands), sql.when(failed, this.error(reason, operands[0]))]),
    };
  }
}
