import { DEFAULT_DATE_FORMAT, partsOfFormat } from '@rowloom/expression';
import { type Scalar, sql } from '@rowloom/sql';
import {
  type DataType,
  familyOf,
  holds,
  STRING,
  type StringType,
  TIMESTAMP,
} from '@rowloom/values';
import type { Value } from '../flow.ts';
import { convert, derived } from './convert.ts';
import { parsedDate } from './dates/read.ts';
import { dateText } from './field-text.ts';
import { leadingNumber } from './functions/conversions.ts';
import { asText } from './functions/translation.ts';
import type { Scope } from './scope.ts';

export interface Assigned extends Value {
  /** Where text has lost more than blanks at its end. */
  readonly isCut?: Scalar;
}

function cutToFit(text: Value, to: StringType, scope: Scope): Assigned {
  const { length } = to;
  if (length === undefined || holds({ kind: 'string', length }, text.type))
    return { ...convert(text, to, scope), isCut: undefined };
  const { scalar } = scope.bind(text);
  const kept = derived(text, sql.call('left', scalar, sql.integer(length)), {
    kind: 'string',
    length,
  });
  const isCut = sql.binary(
    sql.call('length', sql.call('rtrim', scalar, sql.text(' '))),
    '>',
    sql.integer(length),
  );
  return {
    ...(to.padded ? derived(kept, sql.call('rtrim', kept.scalar, sql.text(' ')), to) : kept),
    isCut,
  };
}

function textOf(value: Value, dateFormat: string, scope: Scope): Value {
  const family = familyOf(value.type);
  if (family === 'date')
    return derived(value, dateText(scope.bind(value).scalar, dateFormat), STRING);
  return family === 'number' ? asText(value, scope) : value;
}

function dateOf(given: Value, format: string, scope: Scope): Value {
  const text = scope.bind(given);
  const parsed = parsedDate(
    text.scalar,
    partsOfFormat(format),
    format === DEFAULT_DATE_FORMAT,
    scope,
  );
  return scope.checked([text], parsed, TIMESTAMP, `is not a date in the format ${format}`);
}

/** The number that the first 15 digits of a double spell. */
export function asPrinted(double: Value, to: DataType, scope: Scope): Value {
  return convert(derived(double, sql.call('shortDouble', double.scalar), STRING), to, scope);
}

/** Gives a value to a port. Unless the mapping has PowerCenter's conversions, that is a plain conversion. */
export function assign(value: Value, to: DataType, scope: Scope): Assigned {
  const { conversions } = scope;
  const isNull = value.scalar.kind === 'literal' && value.scalar.text === null;
  if (!conversions || isNull) return convert(value, to, scope);
  const { dateFormat } = conversions;
  if (to.kind === 'string') return cutToFit(textOf(value, dateFormat, scope), to, scope);
  if (value.type.kind === 'double' && to.kind === 'decimal') return asPrinted(value, to, scope);
  if (value.type.kind !== 'string' || to.kind === 'binary' || to.kind === 'boolean')
    return convert(value, to, scope);
  return convert(
    familyOf(to) === 'date' ? dateOf(value, dateFormat, scope) : leadingNumber(value, scope),
    to,
    scope,
  );
}
