import {
  byFoldedName,
  checkExpression,
  FUNCTIONS,
  isAggregateName,
  parameterAt,
} from '@rowloom/expression';
import { familyOf, parseType } from '@rowloom/values';
import fc from 'fast-check';

const NINES = '9'.repeat(28);

/** Each column: its type here, its type in SQLite, and its values, which are as awkward as they come. */
export const COLUMNS = {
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
export const ROWS = [2, 3, 4, 5, 6, 7].map((index) =>
  Object.values(COLUMNS).map((column) => column[index] ?? null),
);
const REACH = {
  ports: byFoldedName(
    Object.entries(COLUMNS).map(([name, [type]]) => ({ name, type: parseType(type) })),
  ),
};
export const LITERALS = [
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

export function typeOf(text) {
  return checkExpression(text, REACH).typed?.type;
}

/** Calls of every function, and operators, over some parts. Only those that pass the checker are kept. */
export function combine(parts, seed, callsOfEach) {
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
