import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BIGINT, DATE, decimal, orderOf, profileOf, STRING, tabSeparated } from '../src/index.ts';

describe('A profile', () => {
  test('counts each value once, and has the exact least and greatest', () => {
    const near = fc.bigInt({ min: 2n ** 62n, max: 2n ** 62n + 5000n });
    const property = fc.property(
      fc.array(fc.option(near), { minLength: 30, maxLength: 60 }),
      (numbers) => {
        const present = numbers.filter((one) => one !== null).sort((a, b) => Number(a - b));
        const profile = profileOf(
          numbers.map((one) => one?.toString() ?? null),
          BIGINT,
        );
        expect(profile).toMatchObject({
          least: String(present[0]),
          greatest: String(present.at(-1)),
        });
        expect(profile.bars.reduce((sum, { count }) => sum + count, profile.nulls)).toBe(
          numbers.length,
        );
      },
    );
    fc.assert(property, { seed: 1 });
  });

  test('has ranges for many dates, and the commonest values for text', () => {
    const days = Array.from(
      { length: 24 },
      (_, at) => `2020-01-${String(at + 1).padStart(2, '0')}`,
    );
    expect(profileOf(days, DATE).bars[0]).toEqual({ label: '2020-01-01 to 2020-01-02', count: 2 });
    expect(profileOf(['b', '', null, 'b'], STRING)).toMatchObject({
      nulls: 1,
      empties: 1,
      distinct: 2,
      bars: [
        { label: 'b', count: 2 },
        { label: '', count: 1 },
      ],
    });
  });
});

test('Decimals are ordered by all their digits', () => {
  const sorted = [
    '-10.5',
    '-0.100000000000000000002',
    '-0.100000000000000000001',
    '9',
    '10',
    'NaN',
  ];
  expect(sorted.toReversed().sort(orderOf(decimal(38, 21)))).toEqual(sorted);
});

test('Copied cells stay text in a spreadsheet', () => {
  expect(
    tabSeparated([
      ['=1+1', '-5', null],
      ['a\tb', 'say "x"', '@home'],
    ]),
  ).toBe(`'=1+1\t-5\t\n"a\tb"\t"say ""x"""\t'@home`);
});
