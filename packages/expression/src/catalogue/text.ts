import { INTEGER, STRING } from '@rowloom/values';
import { type FunctionEntry, NUMBER, type Parameter, PRINTABLE, TEXT } from './entry.ts';

const SUBJECT: Parameter = { name: 'text', accepts: PRINTABLE };
const CHARACTERS: Parameter = { name: 'characters', accepts: TEXT, optional: true };
const PADDING: readonly Parameter[] = [
  { name: 'length', accepts: NUMBER },
  { name: 'padding', accepts: PRINTABLE, optional: true },
];

function textFunction(
  further: readonly Parameter[],
  summary: string,
  example: FunctionEntry['example'],
): FunctionEntry {
  return { parameters: [SUBJECT, ...further], summary, example, resultType: () => STRING };
}

const LENGTH: FunctionEntry = {
  ...textFunction([], 'The number of characters, trailing blanks included.', [
    "LENGTH('a  ')",
    '3',
  ]),
  resultType: () => INTEGER,
};

export const TEXT_FUNCTIONS = {
  CONCAT: textFunction(
    [{ name: 'other', accepts: PRINTABLE }],
    'Joins two texts, as the operator does. A NULL is skipped, unless both are NULL.',
    ["CONCAT('Row', 'loom')", 'Rowloom'],
  ),
  LENGTH,
  LOWER: textFunction([], 'The text in lower case.', ["LOWER('Dallas')", 'dallas']),
  UPPER: textFunction([], 'The text in upper case.', ["UPPER('Dallas')", 'DALLAS']),
  LTRIM: textFunction([CHARACTERS], 'Removes blanks, or any of the characters, from the start.', [
    "LTRIM('00420', '0')",
    '420',
  ]),
  RTRIM: textFunction([CHARACTERS], 'Removes blanks, or any of the characters, from the end.', [
    "RTRIM('4.200', '0')",
    '4.2',
  ]),
  LPAD: textFunction(PADDING, 'Pads the start up to the length, or cuts the text to it.', [
    "LPAD('42', 5, '0')",
    '00042',
  ]),
  RPAD: textFunction(PADDING, 'Pads the end up to the length, or cuts the text to it.', [
    "RPAD('42', 5, '.')",
    '42...',
  ]),
  SUBSTR: textFunction(
    [
      { name: 'start', accepts: NUMBER },
      { name: 'length', accepts: NUMBER, optional: true },
    ],
    'A part of the text. The first character is 1, and a negative start counts from the end.',
    ["SUBSTR('warehouse', 5, 3)", 'hou'],
  ),
};
