import {
  BIGINT,
  type DataType,
  DOUBLE,
  decimal,
  FLOATING_DECIMAL,
  familyOf,
  INTEGER,
  MAX_PRECISION,
  present,
  STRING,
  TIMESTAMP,
} from '@rowloom/values';
import { dateFormatOf, unitOfElement } from '../date-format.ts';
import { mistake } from '../mistake.ts';
import { isUntyped, type Typed } from '../typed.ts';
import { type FunctionEntry, NUMBER, type Parameter, PRINTABLE, TEXT } from './entry.ts';
import { wholeConstant } from './whole-constant.ts';

const FORMAT: Parameter = { name: 'format', accepts: TEXT, optional: true, constant: true };
const NUMERIC: Parameter = { name: 'value', accepts: ['string', 'number'] };

const TO_CHAR: FunctionEntry = {
  parameters: [{ name: 'value', accepts: PRINTABLE }, FORMAT],
  summary: 'A number as text, without trailing zeros, or a date in the format.',
  example: ["TO_CHAR(TO_DATE('2024-03-09', 'YYYY-MM-DD'), 'DD MON YYYY')", '09 Mar 2024'],
  resultType([value, format]) {
    if (format && value && !isUntyped(value) && familyOf(value.type) !== 'date') {
      mistake('argument-count', 'TO_CHAR takes a format only for a date.', format.span);
    }
    dateFormatOf(format);
    return STRING;
  },
};

function checkInputFormat(format: Typed): void {
  const elements = dateFormatOf(format).flatMap((part) =>
    'element' in part ? [part.element] : [],
  );
  const units = elements.map((element) => unitOfElement(element) ?? 'meridian');
  const refuse = (message: string): never => mistake('date-format', message, format.span);
  if (elements.includes('DAY') || elements.includes('DY'))
    refuse('A weekday cannot be read. Leave DAY and DY out.');
  if (!units.includes('year')) refuse('The format needs a year.');
  if (new Set(units).size < units.length)
    refuse('The format has one part of the date twice. Minutes are MI.');
  if (elements.includes('MS') && elements.includes('US')) refuse('MS does not go with US.');
  if (elements.includes('HH24') && units.includes('meridian'))
    refuse('HH24 does not go with AM or PM.');
}

const TO_DATE: FunctionEntry = {
  parameters: [{ name: 'text', accepts: TEXT }, FORMAT],
  summary: 'Reads a date in the format. Text that does not fit it makes a bad row.',
  example: ["TO_DATE('09/03/2024', 'DD/MM/YYYY')", '2024-03-09 00:00:00'],
  resultType([, format]) {
    if (format) checkInputFormat(format);
    return TIMESTAMP;
  },
};

function toWhole(type: DataType, example: FunctionEntry['example']): FunctionEntry {
  return {
    parameters: [NUMERIC, { name: 'truncate', accepts: NUMBER, optional: true, constant: true }],
    summary: `Rounds to ${type.kind}, or truncates if the second argument is true. Of text, the leading number is used, or 0.`,
    example,
    resultType: () => type,
  };
}

const TO_DECIMAL: FunctionEntry = {
  parameters: [NUMERIC, { name: 'scale', accepts: NUMBER, optional: true, constant: true }],
  summary:
    'An exact decimal, rounded to the scale (10 if none is given). Of text, the leading number is used, or 0.',
  example: ["TO_DECIMAL('3.14159', 2)", '3.14'],
  resultType([value, scale]) {
    if (scale) return decimal(MAX_PRECISION, wholeConstant(scale, 0, 28));
    const { type } = present(value);
    return type.kind === 'decimal' ? type : FLOATING_DECIMAL;
  },
};

const TO_FLOAT: FunctionEntry = {
  parameters: [NUMERIC],
  summary: 'A double. Of text, the leading number is used, or 0.',
  example: ["TO_FLOAT('2.5 kg')", '2.5'],
  resultType: () => DOUBLE,
};

export const CONVERSION_FUNCTIONS = {
  TO_CHAR,
  TO_DATE,
  TO_INTEGER: toWhole(INTEGER, ["TO_INTEGER('41.5')", '42']),
  TO_BIGINT: toWhole(BIGINT, ["TO_BIGINT('9007199254740993')", '9007199254740993']),
  TO_DECIMAL,
  TO_FLOAT,
};
