import { decodeParts, inParts, unify } from '@rowloom/expression';
import { type Branch, type Scalar, sql } from '@rowloom/sql';
import { BOOLEAN, type DataType, familyOf, INTEGER, present, STRING } from '@rowloom/values';
import { errorOf, firstError, type Value } from '../../flow.ts';
import { convert, derived, truthOf } from '../convert.ts';
import { widest } from '../from-text.ts';
import type { Scope } from '../scope.ts';
import { asText, isSet, type Translation } from './translation.ts';

interface Choice {
  readonly test: Value;
  readonly result: Value;
}

/** The first choice whose test holds. Errors count only in the tests reached and the result taken. */
function choose(
  given: readonly Choice[],
  fallback: Value,
  resultType: DataType,
  scope: Scope,
): Value {
  const type = widest(resultType);
  const otherwise = convert(fallback, type, scope);
  const converted = given.map(({ test, result }) => ({
    test,
    result: convert(result, type, scope),
  }));
  const canFail =
    otherwise.error || converted.some(({ test, result }) => test.error ?? result.error);
  const choices = converted.map(({ test, result }) => ({
    test: canFail ? scope.bind(test) : test,
    result,
  }));
  const scalar = sql.cases(
    choices.map(({ test, result }) => ({ when: test.scalar, result: result.scalar })),
    otherwise.scalar,
  );
  if (!canFail) return { scalar, type };

  const errors = choices.flatMap(({ test, result }): Branch[] => {
    const taken = { when: test.scalar, result: result.error ?? sql.nothing(STRING) };
    const named = test.error && scope.nameError(test.error);
    return named ? [{ when: sql.notNull(named), result: named }, taken] : [taken];
  });
  return { scalar, type, error: sql.cases(errors, otherwise.error) };
}

function blankOf(type: DataType): Value {
  if (type.kind === 'string') return { scalar: sql.text(''), type };
  return familyOf(type) === 'number'
    ? { scalar: sql.integer(0), type: INTEGER }
    : { scalar: sql.nothing(type), type };
}

const IIF: Translation = ([condition, value, otherwise], scope, { type }) =>
  choose(
    [{ test: truthOf(present(condition)), result: present(value) }],
    otherwise ?? blankOf(type),
    type,
    scope,
  );

const DECODE: Translation = (args, scope, call) => {
  const common = widest(
    unify([present(call.args[0]), ...decodeParts(call.args).searches], 'Searches'),
  );
  const subject = scope.bind(convert(present(args[0]), common, scope));
  const { searches, results, fallback } = decodeParts(args);
  const choices = searches.map((given, index) => {
    const search = convert(given, common, scope);
    return {
      test: derived(search, sql.same(subject.scalar, search.scalar), BOOLEAN),
      result: present(results[index]),
    };
  });
  const chosen = choose(
    choices,
    fallback ?? { scalar: sql.nothing(call.type), type: call.type },
    call.type,
    scope,
  );
  return { ...chosen, error: firstError([subject.error, chosen.error]) };
};

const IN: Translation = (args, scope, call) => {
  const { values, caseFlag } = inParts(call.args);
  const common = widest(unify(values, 'Candidates'));
  const converted = args.slice(0, values.length).map((value) => convert(value, common, scope));
  const fold = ({ scalar }: Value): Scalar =>
    caseFlag && !isSet(caseFlag) ? sql.call('lower', scalar) : scalar;
  const subject = scope.name(fold(present(converted[0])), common);
  // SQL's IN is NULL, not false, when no candidate matches and one is NULL.
  const found = sql.call('coalesce', sql.among(subject, converted.slice(1).map(fold)), sql.FALSE);
  return {
    scalar: sql.when(sql.notNull(subject), found),
    type: BOOLEAN,
    error: errorOf(converted),
  };
};

const ISNULL: Translation = ([value]) =>
  derived(present(value), sql.isNull(present(value).scalar), BOOLEAN);

const ERROR: Translation = ([given], scope, { type }) => {
  const message = asText(given);
  return {
    scalar: sql.nothing(type),
    type,
    error: firstError([message.error, scope.error(undefined, message)]),
  };
};

export const CONDITION_TRANSLATIONS = { IIF, DECODE, ISNULL, IN, ERROR };
