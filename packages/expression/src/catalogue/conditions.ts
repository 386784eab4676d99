import { BOOLEAN, type DataType, present, STRING } from '@rowloom/values';
import { decodeParts, inParts, type Typed } from '../typed.ts';
import { unify } from '../unify.ts';
import { type FunctionEntry, NUMBER, PRINTABLE } from './entry.ts';

const IIF: FunctionEntry = {
  parameters: [
    { name: 'condition', accepts: NUMBER },
    { name: 'value' },
    { name: 'otherwise', optional: true },
  ],
  summary:
    "The value if the condition is true, else the other. A NULL condition counts as false. Without a third argument, the other is 0, '' or, for a date, NULL.",
  example: ["IIF(2 > 1, 'yes', 'no')", 'yes'],
  resultType: (args) => unify(args.slice(1), 'The results of IIF'),
};

function decodeType(args: readonly Typed[]): DataType {
  const { searches, results, fallback } = decodeParts(args);
  unify([present(args[0]), ...searches], 'The value and the searches of DECODE');
  return unify(fallback ? [...results, fallback] : results, 'The results of DECODE');
}

const DECODE: FunctionEntry = {
  parameters: [{ name: 'value' }, { name: 'search' }, { name: 'result' }],
  repeats: true,
  summary:
    'The result after the first search that equals the value; else a last, unpaired argument; else NULL. NULL equals NULL here, so DECODE(a, b, 0, 1) tells whether a value changed.',
  example: ["DECODE(20, 10, 'ten', 20, 'twenty', 'other')", 'twenty'],
  resultType: decodeType,
};

const ISNULL: FunctionEntry = {
  parameters: [{ name: 'value' }],
  summary: 'Whether the value is NULL. Empty text is not.',
  example: ["ISNULL('')", '0'],
  resultType: () => BOOLEAN,
};

const IN: FunctionEntry = {
  parameters: [{ name: 'value' }, { name: 'candidate' }],
  repeats: true,
  summary:
    'Whether the value is one of the candidates. After texts, a last argument of 0 ignores letter case.',
  example: ['IN(20, 10, 20, 30)', '1'],
  resultType(args) {
    unify(inParts(args).values, 'The arguments of IN');
    return BOOLEAN;
  },
};

const ERROR: FunctionEntry = {
  parameters: [{ name: 'message', accepts: PRINTABLE }],
  summary: 'Makes the row a bad row, with the message as the reason.',
  example: ["IIF(5 > 0, 5, ERROR('not positive'))", '5'],
  resultType: () => STRING,
};

export const CONDITION_FUNCTIONS = { IIF, DECODE, ISNULL, IN, ERROR };
