import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  commonType,
  cutInstant,
  formatInstant,
  formatType,
  holds,
  parseInstant,
  parseType,
} from '../src/index.ts';

test.each([
  'string',
  'string(40)',
  'char(5)',
  'smallint',
  'decimal',
  'decimal(38,10)',
  'real',
  'timestamp(0)',
  'timestamptz',
])('the type %s is written as it is read', (text) =>
  expect(formatType(parseType(text))).toBe(text),
);

test.each([
  '',
  'text',
  'decimal(39,0)',
  'decimal(2,3)',
  'string(0)',
  'string(4,2)',
  'integer(5)',
  'timestamp(7)',
  'constructor',
])('"%s" is not a type', (text) => expect(parseType(text)).toBeUndefined());

test.each([
  ['integer', 'decimal(9,0)', true],
  ['integer', 'decimal(10,0)', false],
  ['decimal(19,0)', 'bigint', true],
  ['decimal(7,2)', 'decimal(6,3)', false],
  ['double', 'bigint', false],
  ['timestamp(0)', 'date', true],
  ['date', 'timestamp(0)', false],
  ['string(5)', 'string', false],
])('%s holds every %s: %s', (outer, inner, expected) =>
  expect(holds(parseType(outer), parseType(inner))).toBe(expected),
);

test('exact numbers meet in a type that holds both', () => {
  expect(formatType(commonType(parseType('integer'), parseType('decimal(7,2)')))).toBe(
    'decimal(12,2)',
  );
  expect(commonType(parseType('integer'), parseType('date'))).toBeUndefined();
});

test('an instant survives its text form, and cutting never moves it forward', () => {
  const instants = fc.bigInt({ min: -(10n ** 16n), max: 10n ** 17n });
  const property = fc.property(instants, (instant) => {
    expect(parseInstant(formatInstant(instant))).toBe(instant);
    expect(formatInstant(cutInstant(instant, 0))).toBe(
      `${formatInstant(instant).slice(0, 19)}.000000`,
    );
  });
  fc.assert(property, { seed: 1 });
});
