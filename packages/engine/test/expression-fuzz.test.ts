import {
  byFoldedName,
  checkExpression,
  FUNCTIONS,
  isAggregateName,
  parameterAt,
} from '@rowloom/expression';
import { familyOf, parseType } from '@rowloom/values';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluateOnRows, valuesOf } from './evaluation.ts';

const SEED = Number(process.env.ROWLOOM_TEST_SEED ?? 3);
const NINES = '9'.repeat(28);

/** Each column: its type here, its type in SQLite, and its values, which are as awkward as they come. */
const COLUMNS = {
  i: ['bigint', 'INTEGER', '9223372036854775807', '-9223372036854775808', '0', '-1', '2'],
  d: [
    'decimal(38,10)',
    'DECIMAL_TEXT(38,10)',
    `${NINES}.9999999999`,
    `-${NINES}`,
    '0.0000000001',
    '1.5',
    '12',
  ],
  w: ['decimal(38,0)', 'DECIMAL_TEXT(38,0)', '9'.repeat(38), `-${'9'.repeat(38)}`, '0', '3', '16'],
  p: ['decimal(4,4)', 'DECIMAL_TEXT(4,4)', '0.9999', '-0.0001', '0', '0.5', '0.05'],
  q: ['decimal(38,38)', 'DECIMAL_TEXT(38,38)', `0.${'9'.repeat(38)}`, '-0.5', '0', '0.25', '0.1'],
  f: ['double', 'REAL', '1.7e308', '-5e-324', '0', '2.5', 'inf'],
  s: ['string', 'TEXT', '1e999', '', ' 12.5x', '2024-02-29', 'é\\$1(\u0301\uffff'],
  z: ['string', 'TEXT', 'Asia/Kolkata', '-18:59', 'QUJD', 'ff', '99/99/9999'],
  t: [
    'timestamp',
    'TIMESTAMP',
    '9999-12-31 23:59:59.999999',
    '0001-01-01 00:00:00',
    'infinity',
    '2024-02-29 12:00:00',
    '-infinity',
  ],
  y: ['date', 'DATE', '9999-12-31', '0001-01-01', 'infinity', '1969-12-31', '2024-01-31'],
  b: ['boolean', 'BOOLEAN', 1, 0, 0, 1, 1],
};
const DECLARED = Object.entries(COLUMNS)
  .map(([name, [, type]]) => `${name} ${type}`)
  .join(', ');
const ROWS = [2, 3, 4, 5, 6, 7].map((index) =>
  Object.values(COLUMNS).map((column) => column[index] ?? null),
);
const REACH = {
  ports: byFoldedName(
    Object.entries(COLUMNS).map(([name, [type]]) => ({ name, type: parseType(type) })),
  ),
};
const LITERALS = [
  ...['NULL', 'SYSDATE', "ERROR('e')", 'UUID4()', 'MAKE_DATE_TIME(1, 1, 1)', 'IIF(1, NULL)'],
  ...'0 1 2 -1 -3 7 16 36 38 2147483647 -2147483648 9223372036854775807 0.5 -0.5 1e300 1e-300'.split(
    ' ',
  ),
  ...[
    '',
    'a',
    'MM',
    'YYYY',
    'HH',
    'NS',
    'MS',
    'YYYY-MM-DD',
    'J SSSSS',
    'DDD RR A.M.',
    'Q WW W D',
    '(.)(x)?',
    '',
    '$1',
    'Asia/Kolkata',
    '+14:00',
    '9,999',
  ].map((text) => `'${text}'`),
];
const OPERATORS = ['+', '-', '*', '/', '%', '||', '=', '<', '<>', 'AND', 'OR'];

function typeOf(text) {
  return checkExpression(text, REACH).typed?.type;
}

/** Calls of every function, and operators, over some parts. Only those that pass the checker are kept. */
function combine(parts, seed, callsOfEach) {
  const typed = parts.map((text) => ({ text, family: familyOf(typeOf(text)) }));
  const part = ({ accepts }) =>
    fc.constantFrom(
      ...typed
        .filter(({ family, text }) => text === 'NULL' || (accepts?.includes(family) ?? true))
        .map(({ text }) => text),
    );
  const ofRows = Object.entries(FUNCTIONS).filter(([name]) => !isAggregateName(name));
  const calls = ofRows.map(([name, entry]) => {
    const min = entry.parameters.filter(({ optional }) => !optional).length;
    const max = entry.parameters.length + (entry.parameters.some(({ repeats }) => repeats) ? 2 : 0);
    return fc
      .integer({ min, max })
      .chain((count) =>
        fc.tuple(...Array.from({ length: count }, (_, at) => part(parameterAt(entry, at, count)))),
      )
      .map((args) => `${name}(${args.join(', ')})`);
  });
  const infixes = OPERATORS.map((operator) =>
    fc.tuple(part({}), part({})).map(([a, b]) => `(${a} ${operator} ${b})`),
  );
  return [...calls, ...infixes].flatMap((arbitrary, index) =>
    [
      ...new Set(
        fc.sample(arbitrary, {
          seed: seed * 1000 + index,
          numRuns: callsOfEach * 30,
          unbiased: true,
        }),
      ),
    ]
      .filter(typeOf)
      .slice(0, callsOfEach),
  );
}

test('no expression that passes the checker makes the engine raise, on extreme values', async () => {
  const columns = Object.keys(COLUMNS);
  const atoms = [...columns, ...columns, ...columns, ...LITERALS];
  const shallow = combine(atoms, SEED, 3);
  const expressions = [...shallow, ...combine([...shallow, ...atoms, ...atoms], SEED + 1, 1)];
  const results = await evaluateOnRows(expressions, DECLARED, ROWS);
  expect(expressions.length).toBeGreaterThan(350);
  expect(results.map((values) => values.length)).toEqual(expressions.map(() => ROWS.length));
});

// The engine folds constants before it runs a query, in every branch.
test('no constant expression that passes the checker makes the engine raise', async () => {
  const expressions = combine(LITERALS, SEED, 6);
  const results = await valuesOf(expressions);
  expect(expressions.filter((_, index) => results[index]?.error?.includes('engine'))).toEqual([]);
  expect(expressions.length).toBeGreaterThan(450);
});

test('a pattern that passes the checker runs', async () => {
  const pieces =
    String.raw`a . * + ? ( ) (?: (?i) (?= (?<n> (?P<m> [ ] [^ - ^ $ | { } {2} {2,} {1000} \ \d \b \pL \p{Greek} \Q \E \1 \x{41} \Z \z \C [:alpha:] é`.split(
      ' ',
    );
  const patterns = fc.sample(fc.array(fc.constantFrom(...pieces), { maxLength: 6 }), {
    seed: SEED,
    numRuns: 2000,
  });
  const expressions = [...new Set(patterns.map((parts) => parts.join('')))]
    .map(
      (pattern) =>
        `REG_MATCH('aé', '${pattern}') || REG_EXTRACT('éa', '${pattern}', 0) || REG_REPLACE('éa', '${pattern}', '-', 2)`,
    )
    .filter(typeOf);
  const results = await valuesOf(expressions);
  expect(expressions.filter((_, index) => results[index]?.error)).toEqual([]);
  expect(expressions.length).toBeGreaterThan(200);
});

test('a date that is written in a random format is read back, or the format is refused', async () => {
  const pieces =
    'YYYY YYY YY Y RR MM MON MONTH DD DDD D DY DAY J HH24 HH AM A.M. MI SS SSSSS MS US NS FF FF2 X - / % "at" "" \\ 7 |'.split(
      ' ',
    );
  const formats = fc.sample(fc.shuffledSubarray([...pieces, ' ', ' '], { maxLength: 8 }), {
    seed: SEED,
    numRuns: 1200,
  });
  const written = (format) => `TO_CHAR(t, '${format}')`;
  // A weekday is not read, and so comes back right only with a whole date.
  const isDecided = (parts) =>
    parts.includes('J') || !parts.some((part) => /^(D|DY|DAY)$/.test(part));
  const expressions = [...new Set(formats.filter(isDecided).map((parts) => parts.join('')))]
    .map(
      (format) =>
        `TO_CHAR(TO_DATE(${written(format)}, '${format}'), '${format}') = ${written(format)}`,
    )
    .filter(typeOf);
  const results = await evaluateOnRows(expressions, 't TIMESTAMP', [
    ['2024-11-03 15:04:05.123456'],
  ]);
  expect(expressions.filter((_, index) => results[index][0] !== '1')).toEqual([]);
  expect(expressions.length).toBeGreaterThan(100);
});

test.each([
  ['nested calls', (inner) => `ROUND(${inner} + 0.5)`, 99, '1', '100'],
  ['nested IIFs that can fail', (inner) => `IIF(1 / 2 > 1, 1 / 0, ${inner})`, 190, '7', '7'],
  ['nested text', (inner) => `REVERSE(SUBSTR(${inner}, -5))`, 99, "'abc'", 'cba'],
  ['a long sum', (inner) => `${inner} + 1e0`, 198, '0', '198'],
  ['a long list', (inner) => `${inner} OR 1 / 0`, 3000, '1', '1'],
])('%s up to the limit compile and run', async (_, wrap, depth, core, expected) => {
  const text = Array.from({ length: depth }).reduce(wrap, core);
  expect(await valuesOf([text])).toEqual([expected]);
});
