import {
  absentFunctions,
  FUNCTION_GROUPS,
  FUNCTIONS,
  SYSTEM_VARIABLES,
  signatureOf,
} from '../packages/expression/src/index.ts';
import { groupBy } from '../packages/values/src/index.ts';

/** Those that belong to no single function. */
const DIFFERENCES = [
  ['A bad row fails the run.', 'It is skipped and logged.'],
  ['Text that is too long for a port is a bad row.', 'It is cut.'],
  ['Decimals are always exact, up to 38 digits.', 'They are doubles, unless high precision is on.'],
  ['SYSDATE is one instant for the run, in UTC.', "It is the host's clock, read for each row."],
  [
    'Times have microseconds. NS reads and writes nine digits, and drops the last three.',
    'They have nanoseconds.',
  ],
  ['A link writes and reads dates in ISO form.', 'It uses the default date format.'],
  [
    'A link from text to a number makes a bad row of what is not a number.',
    'It takes the number that the text starts with, or 0.',
  ],
  [
    'A format, unit or pattern is a constant, a parameter, or an IIF or DECODE of those.',
    'It may come from a port.',
  ],
  ['Regular expressions are RE2, without look-around and back-references.', "They are Perl's."],
  [
    'When a variable fails, it keeps its value and the other variables go on.',
    'The rest of the row is not evaluated.',
  ],
  [
    'A `string` variable without a length carries up to 10,000 characters to the next row.',
    'Every port has a length.',
  ],
];

const AGGREGATES =
  'These work in the outputs of an [Aggregator](nodes.md#aggregator). They skip NULLs and the rows that fail the\n' +
  'condition, and give NULL if nothing is left. The examples are over four rows whose SAL is 3000, NULL, 1000 and 2000.';

const code = (text) => `\`${text}\``;

function table(header, rows) {
  return [header, header.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');
}

function functionRow([name, { summary, example, added }]) {
  const [expression, result] = example;
  const value = result === null ? 'NULL' : code(result);
  return [
    `${code(signatureOf(name))}${added ? ' †' : ''}`,
    summary,
    `${code(expression)} gives ${value}`,
  ];
}

export function functionReference() {
  const differing = Object.entries(FUNCTIONS).filter(([, { differs }]) => differs);
  return `${[
    '# Functions',
    'This page is generated from the function catalogue, and its examples run as tests. A NULL argument\n' +
      "gives NULL unless the line says otherwise. † marks what PowerCenter's core language does not have.\n" +
      '[Expressions](expressions.md) has the rest of the language.',
    ...Object.entries(FUNCTION_GROUPS).flatMap(([heading, entries]) => [
      `## ${heading}`,
      ...(heading === 'Aggregates' ? [AGGREGATES] : []),
      table(['Function', 'Gives', 'Example'], Object.entries(entries).map(functionRow)),
    ]),
    '## System variables',
    table(
      ['Name', 'Value'],
      [...groupBy(Object.entries(SYSTEM_VARIABLES), ([, { summary }]) => summary)].map(
        ([summary, entries]) => [entries.map(([name]) => code(name)).join(', '), summary],
      ),
    ),
    '## Differences from PowerCenter',
    'An [imported mapping](powercenter.md#leniency) skips, cuts and converts as PowerCenter does.',
    table(['Rowloom', 'PowerCenter'], DIFFERENCES),
    table(
      ['Function', 'Difference'],
      differing.map(([name, { differs }]) => [code(name), differs]),
    ),
    table(
      ['Not available', 'Reason'],
      absentFunctions().map(({ names, reason }) => [names.map(code).join(', '), reason]),
    ),
  ].join('\n\n')}\n`;
}
