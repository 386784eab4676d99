import { isSet } from '@rowloom/expression';
import { type Scalar, sql } from '@rowloom/sql';
import { BIGINT, INTEGER, literalPattern, present, STRING } from '@rowloom/values';
import type { Value } from '../../flow.ts';
import { derived } from '../convert.ts';
import type { Scope } from '../scope.ts';
import {
  asText,
  bound,
  boundText,
  EMPTY,
  literalOf,
  ONE,
  reduced,
  required,
  resultOf,
  reversed,
  type Translation,
  ZERO,
} from './translation.ts';

/** Up to this many steps are written out, which is quicker than a loop or a table of characters. */
const FEW = 4;
const MATCHES_NOTHING = 'a^';
const FIRST: Value = { scalar: ONE, type: INTEGER };

/** The position of an occurrence at or after a start, or NULL. Occurrences may overlap. */
function forward(text: Scalar, search: Scalar, start: Scalar, count: Value, scope: Scope): Scalar {
  const next = (before: Scalar): Scalar => {
    const rest = sql.call('substring', text, sql.plus(before, ONE));
    return sql.plus(before, sql.call('nullIf', sql.call('position', rest, search), ZERO));
  };
  let position = scope.name(sql.minus(sql.cast(start, BIGINT), ONE), BIGINT);
  const steps = Number(literalOf(count));
  if (!(steps <= FEW)) {
    const isPossible = sql.binary(count.scalar, '<=', sql.call('length', text));
    return reduced(sql.call('counting', sql.when(isPossible, count.scalar)), position, next);
  }
  for (let step = 0; step < steps; step++) position = scope.name(next(position), BIGINT);
  return position;
}

/** Searches the reversed text. A match counts if it begins at or before the start. */
function backward(text: Scalar, search: Scalar, start: Scalar, count: Value, scope: Scope): Scalar {
  const isWanted = sql.binary(start, '<', ZERO);
  const [mirror, sought] = [text, search].map((one) =>
    scope.name(sql.when(isWanted, reversed(one)), STRING),
  );
  const size = sql.call('length', search);
  const first = sql.call('greatest', sql.minus(sql.minus(ONE, size), start), ONE);
  const found = forward(present(mirror), present(sought), first, count, scope);
  return sql.minus(sql.plus(sql.call('length', text), sql.integer(2)), sql.plus(found, size));
}

const INSTR: Translation = (
  [given, wanted, from = FIRST, occurrence = FIRST, comparison = FIRST],
  scope,
) => {
  const [text, search] = [boundText(given, scope), boundText(wanted, scope)];
  const [start, number] = [bound(from, INTEGER, scope), bound(occurrence, INTEGER, scope)];
  const count =
    Number(literalOf(number)) > 0
      ? number
      : required(
          number,
          sql.binary(number.scalar, '>', ZERO),
          'is not an occurrence, since they count from 1',
          scope,
        );
  const known = Number(literalOf(start));
  const ahead = (): Scalar =>
    forward(text.scalar, search.scalar, sql.call('greatest', start.scalar, ONE), count, scope);
  const back = (): Scalar => backward(text.scalar, search.scalar, start.scalar, count, scope);
  let position: Scalar;
  if (known === 1 && literalOf(count) === '1')
    position = sql.call('position', text.scalar, search.scalar);
  else if (Number.isNaN(known))
    position = sql.when(sql.binary(start.scalar, '<', ZERO), back(), ahead());
  else position = known < 0 ? back() : ahead();
  const operands = [text, search, start, count];
  const found = sql.when(
    sql.equal(search.scalar, EMPTY),
    ZERO,
    sql.call('coalesce', position, ZERO),
  );
  const scalar = sql.when(
    sql.and(operands.map((one) => sql.notNull(one.scalar))),
    sql.cast(found, INTEGER),
  );
  return resultOf(scalar, INTEGER, [...operands, comparison]);
};

/** NULL stands for empty text in what is replaced and what replaces it. */
function orEmpty(argument: Value | undefined, scope: Scope): Value {
  const text = asText(argument, scope);
  if (text.scalar.kind === 'literal') return derived(text, sql.text(literalOf(text) ?? ''), STRING);
  return scope.bind(derived(text, sql.call('coalesce', text.scalar, EMPTY), STRING));
}

function hasNoLetter(text: Value): boolean {
  return /^[^\p{L}\P{ASCII}]*$/u.test(literalOf(text) ?? 'a');
}

const REPLACECHR: Translation = ([, given, characters, replacement], scope, { args: [flag] }) => {
  const [text, old, other] = [
    asText(given, scope),
    orEmpty(characters, scope),
    orEmpty(replacement, scope),
  ];
  const first = sql.call('left', other.scalar, ONE);
  const written = literalOf(old);
  const isCaseless = isSet(flag) || hasNoLetter(old);
  const few =
    written !== undefined && isCaseless && [...written].length <= FEW ? [...written] : undefined;
  const set = isCaseless
    ? old.scalar
    : sql.joined(sql.call('lower', old.scalar), sql.call('upper', old.scalar), old.scalar);
  const scalar =
    few?.reduce((result, one) => sql.call('replace', result, sql.text(one), first), text.scalar) ??
    sql.call('translate', text.scalar, set, sql.call('repeat', first, sql.call('length', set)));
  return resultOf(scalar, STRING, [text, old, other]);
};

function replacedIgnoringCase(text: Scalar, old: Value, other: Value): Scalar {
  const [sought, given] = [literalOf(old), literalOf(other)];
  const pattern = sought
    ? sql.text(`(?i)${literalPattern(sought)}`)
    : sql.when(
        sql.equal(old.scalar, EMPTY),
        sql.text(MATCHES_NOTHING),
        sql.joined(sql.text('(?i)'), sql.call('regexEscape', old.scalar)),
      );
  const replacement =
    given === undefined
      ? sql.call('replace', other.scalar, sql.text('\\'), sql.text('\\\\'))
      : sql.text(given.replaceAll('\\', '\\\\'));
  return sql.call('regexReplaceAll', text, pattern, replacement);
}

const REPLACESTR: Translation = ([, given, ...rest], scope, { args: [flag] }) => {
  const text = asText(given, scope);
  const operands = rest.map((one) => orEmpty(one, scope));
  const other = present(operands.at(-1));
  const scalar = operands.slice(0, -1).reduce((before, old, index) => {
    const result = index % FEW === FEW - 1 ? scope.name(before, STRING) : before;
    return isSet(flag) || hasNoLetter(old)
      ? sql.call('replace', result, old.scalar, other.scalar)
      : replacedIgnoringCase(result, old, other);
  }, text.scalar);
  return resultOf(scalar, STRING, [text, ...operands]);
};

export const SEARCH_TRANSLATIONS = { INSTR, REPLACECHR, REPLACESTR };
