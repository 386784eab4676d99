import { type Scalar, sql } from '@rowloom/sql';
import { type DataType, STRING } from '@rowloom/values';
import { type ErrorSite, encodeError } from '../error-sites.ts';
import { errorOf, firstError, type Value } from '../flow.ts';
import type { Stream } from '../stream.ts';
import { exactText } from './to-text.ts';

/** Where the value of one port is lowered: names its parts, and registers its errors. */
export class Scope {
  readonly #stream: Stream;
  readonly #sites: ErrorSite[];
  readonly #place: Omit<ErrorSite, 'reason'>;

  constructor(stream: Stream, sites: ErrorSite[], place: Omit<ErrorSite, 'reason'>) {
    this.#stream = stream;
    this.#sites = sites;
    this.#place = place;
  }

  /** The same scalar, in a form that may be repeated. */
  name(scalar: Scalar, type: DataType): Scalar {
    return this.#stream.define(this.#place.port ?? 'value', type, scalar);
  }

  bind(value: Value): Value {
    return { ...value, scalar: this.name(value.scalar, value.type) };
  }

  nameError(error: Scalar): Scalar {
    return this.name(error, STRING);
  }

  /** An error that shows a value. With no reason, the value is the reason. */
  error(reason: string | undefined, shown: Value): Scalar {
    const site = this.#sites.push({ ...this.#place, reason }) - 1;
    return encodeError(site, exactText(shown.scalar, shown.type));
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
