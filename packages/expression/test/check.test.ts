import { formatType, parseType } from '@rowloom/values';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkExpression, FUNCTIONS, renamePortIn } from '../src/index.ts';
import { parse } from '../src/parse.ts';

const PORTS = new Map(
  Object.entries({ SAL: 'decimal(7,2)', N: 'integer', ENAME: 'string(10)', HIRED: 'date' }).map(
    ([name, type]) => [name, { name, type: parseType(type) }],
  ),
);

function bracketed(syntax) {
  if (syntax.kind !== 'operator') return syntax.text;
  const parts = syntax.operands.map(bracketed);
  return parts.length === 1
    ? `(${syntax.operator} ${parts[0]})`
    : `(${parts.join(` ${syntax.operator} `)})`;
}

test.each([
  ['a - b - c * d % e', '((a - b) - ((c * d) % e))'],
  ['a || b + c < d', '((a || (b + c)) < d)'],
  ['a < b = c ^= d', '(((a < b) = c) ^= d)'],
  ['not a = b', '((NOT a) = b)'],
  ['a or b and c or d', '(a OR (b AND c) OR d)'],
  ['a -- one\n + - b // two', '(a + (- b))'],
])('%s groups as %s', (text, expected) => expect(bracketed(parse(text))).toBe(expected));

test.each([
  ['8 + 5', 'integer'],
  ['n + n', 'bigint'],
  ['sal * 12', 'decimal(9,2)'],
  ['sal + 1e0', 'double'],
  ['IIF(n, sal, 0.125)', 'decimal(8,3)'],
  ['IIF(n, NULL, hired)', 'date'],
  ["ename || n = 'a'", 'boolean'],
])('%s is of type %s', (text, expected) =>
  expect(formatType(checkExpression(text, PORTS).typed.type)).toBe(expected),
);

test.each([
  ['SALL + 1', 'SALL', 'There is no input port SALL. Did you mean SAL?'],
  ['UPER(ename)', 'UPER', 'Rowloom has no function UPER. Did you mean UPPER?'],
  ["1 + '1'", "'1'", '+ needs a number, but this is text. Join text with ||.'],
  ['hired + 1', 'hired', '+ needs a number, but this is a date. Move a date with ADD_TO_DATE.'],
  ["SUBSTR(ename, '1')", "'1'", 'The start of SUBSTR must be a number, but this is text.'],
  ['UPPER()', 'UPPER()', 'Too few arguments for UPPER(text).'],
  ["ename = 'open", "'", "This text is not closed. End it with a single quote (')."],
  ['ename = ‘a’', '‘', "This is a typographic quote. Replace it with a straight one (')."],
  ['ename IS NULL', 'IS', 'Write ISNULL(port) in place of IS NULL.'],
  ['(1 + 2', '', 'Expected a closing bracket, but the expression ends.'],
  [
    "TO_DATE(ename, 'YYYY-MM-DD HH24:MM')",
    "'YYYY-MM-DD HH24:MM'",
    'The format has one part of the date twice. Minutes are MI.',
  ],
])('%s is refused at %s', (text, place, message) => {
  const { diagnostic } = checkExpression(text, PORTS);
  expect([text.slice(diagnostic.span.start, diagnostic.span.end), diagnostic.message]).toEqual([
    place,
    message,
  ]);
});

test.each([
  [`${'('.repeat(50_000)}1`, 'too-deep'],
  [`${'NOT '.repeat(40_000)}1`, 'too-deep'],
  [`1${' + 1'.repeat(40_000)}`, 'too-deep'],
  ['1'.repeat(300_000), 'too-long'],
  [`1${' OR n'.repeat(30_000)}`, undefined],
])('size is limited (%#)', (text, code) =>
  expect(checkExpression(text, PORTS).diagnostic?.code).toBe(code),
);

test('any text gives a typed tree or a diagnostic within the text', () => {
  const words = [
    ...Object.keys(FUNCTIONS).map((name) => `${name}(`),
    ...PORTS.keys(),
    'NULL',
    'NOT',
    'AND',
    '1',
    '.5',
    '1e999',
    "'MM'",
    ...`(),+-*/%<>='"|`,
  ];
  const text = fc
    .array(
      fc.oneof(
        { weight: 9, arbitrary: fc.constantFrom(...words) },
        { weight: 1, arbitrary: fc.string({ unit: 'binary', maxLength: 3 }) },
      ),
    )
    .map((parts) => parts.join(' '));
  const property = fc.property(text, (expression) => {
    const { typed, diagnostic } = checkExpression(expression, PORTS);
    expect((typed ?? diagnostic).span.end).toBeLessThanOrEqual(expression.length);
  });
  fc.assert(property, { seed: 1, numRuns: 20_000 });
});

test('renaming a port leaves texts, comments and functions alone', () => {
  expect(renamePortIn("LENGTH(length) || 'length' -- length", 'Length', 'size')).toBe(
    "LENGTH(size) || 'length' -- length",
  );
});
