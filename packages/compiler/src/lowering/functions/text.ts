import { type Scalar, sql } from '@rowloom/sql';
import { formatCount, INTEGER, present, STRING } from '@rowloom/values';
import { errorOf, type Value } from '../../flow.ts';
import { convert, derived } from '../convert.ts';
import { asText, type Translation } from './translation.ts';

const LONGEST_PADDING = 1_000_000;
const BLANK: Value = { scalar: sql.text(' '), type: STRING };
const [ZERO, ONE] = [sql.integer(0), sql.integer(1)];

function textOf(scalar: Scalar, operands: readonly Value[]): Value {
  return { scalar, type: STRING, error: errorOf(operands) };
}

const CONCAT: Translation = (args, scope) => {
  const parts = args.map((arg) => scope.bind(asText(arg)));
  const scalars = parts.map(({ scalar }) => scalar);
  return textOf(sql.when(sql.or(scalars.map(sql.notNull)), sql.call('concat', ...scalars)), parts);
};

const LENGTH: Translation = ([given]) => {
  const text = asText(given);
  return derived(text, sql.cast(sql.call('length', text.scalar), INTEGER), INTEGER);
};

function recase(name: 'upper' | 'lower'): Translation {
  return ([given]) => {
    const text = asText(given);
    return textOf(sql.call(name, text.scalar), [text]);
  };
}

function trim(name: 'ltrim' | 'rtrim'): Translation {
  return ([given, characters = BLANK]) => {
    const text = asText(given);
    return textOf(sql.call(name, text.scalar, characters.scalar), [text, characters]);
  };
}

function pad(name: 'lpad' | 'rpad'): Translation {
  return ([given, length, padding = BLANK], scope) => {
    const [text, filler] = [scope.bind(asText(given)), scope.bind(asText(padding))];
    const wanted = scope.bind(convert(present(length), INTEGER, scope));
    const tooLong = sql.binary(wanted.scalar, '>', sql.integer(LONGEST_PADDING));
    const size = scope.refuse(
      wanted,
      tooLong,
      `is more than the ${formatCount(LONGEST_PADDING)} characters that text is padded to`,
    );
    const padded = sql.cases(
      [
        {
          when: sql.or([sql.binary(size.scalar, '<', ZERO), tooLong]),
          result: sql.nothing(STRING),
        },
        // DuckDB raises when there is nothing to pad with.
        {
          when: sql.equal(filler.scalar, sql.text('')),
          result: sql.call('substring', text.scalar, ONE, size.scalar),
        },
      ],
      sql.call(name, text.scalar, size.scalar, filler.scalar),
    );
    return textOf(padded, [text, size, filler]);
  };
}

const SUBSTR: Translation = ([given, position, length], scope) => {
  const text = scope.bind(asText(given));
  const start = scope.bind(convert(present(position), INTEGER, scope));
  const fromEnd = sql.binary(
    sql.binary(sql.call('length', text.scalar), '+', start.scalar),
    '+',
    ONE,
  );
  const first = sql.cases([
    { when: sql.binary(start.scalar, '>', ZERO), result: start.scalar },
    { when: sql.equal(start.scalar, ZERO), result: ONE },
    { when: sql.binary(start.scalar, '<', ZERO), result: sql.call('greatest', fromEnd, ONE) },
  ]);
  if (!length) return textOf(sql.call('substring', text.scalar, first), [text, start]);
  const count = scope.bind(convert(length, INTEGER, scope));
  const taken = sql.when(sql.binary(count.scalar, '<', ZERO), ZERO, count.scalar);
  return textOf(sql.call('substring', text.scalar, first, taken), [text, start, count]);
};

export const TEXT_TRANSLATIONS = {
  CONCAT,
  LENGTH,
  LOWER: recase('lower'),
  UPPER: recase('upper'),
  LTRIM: trim('ltrim'),
  RTRIM: trim('rtrim'),
  LPAD: pad('lpad'),
  RPAD: pad('rpad'),
  SUBSTR,
};
