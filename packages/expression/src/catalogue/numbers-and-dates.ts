import {
  asDecimal,
  BIGINT,
  type DataType,
  DOUBLE,
  decimal,
  familyOf,
  isWhole,
  MAX_PRECISION,
  present,
  TIMESTAMP,
  wholeDigits,
} from '@rowloom/values';
import { dateUnitOf } from '../date-format.ts';
import type { Typed } from '../typed.ts';
import { type FunctionEntry, NUMBER, TEXT } from './entry.ts';
import { wholeConstant } from './whole-constant.ts';

export function placesOf(argument: Typed | undefined): number {
  return argument ? wholeConstant(argument, -28, 28) : 0;
}

function roundedType([value, precision]: readonly Typed[]): DataType {
  const { type } = present(value);
  if (familyOf(type) === 'date') {
    dateUnitOf(precision);
    return TIMESTAMP;
  }
  const places = placesOf(precision);
  if (type.kind === 'double') return DOUBLE;
  if (isWhole(type)) return places < 0 ? BIGINT : type;
  const shape = asDecimal(type);
  const scale = Math.min(shape.scale, Math.max(places, 0));
  return decimal(Math.min(wholeDigits(shape) + 1 + scale, MAX_PRECISION), scale);
}

function rounding(summary: string, example: FunctionEntry['example']): FunctionEntry {
  return {
    parameters: [
      { name: 'value', accepts: ['number', 'date'] },
      { name: 'precision', accepts: ['number', 'string'], optional: true, constant: true },
    ],
    summary,
    example,
    resultType: roundedType,
  };
}

const ABS: FunctionEntry = {
  parameters: [{ name: 'value', accepts: NUMBER }],
  summary: 'The number without its sign.',
  example: ['ABS(-7.5)', '7.5'],
  resultType: ([value]) => (isWhole(present(value).type) ? BIGINT : present(value).type),
};

const ADD_TO_DATE: FunctionEntry = {
  parameters: [
    { name: 'date', accepts: ['date'] },
    { name: 'unit', accepts: TEXT, constant: true },
    { name: 'amount', accepts: NUMBER },
  ],
  summary: 'Moves a date by a whole number of units. A day that the month lacks becomes its last.',
  example: ["ADD_TO_DATE(TO_DATE('2024-01-31', 'YYYY-MM-DD'), 'MM', 1)", '2024-02-29 00:00:00'],
  resultType([, unit]) {
    dateUnitOf(unit);
    return TIMESTAMP;
  },
};

export const NUMBER_AND_DATE_FUNCTIONS = {
  ABS,
  ROUND: rounding(
    "Rounds a number to decimal places, halves away from zero, or a date to a unit such as 'MM'.",
    ['ROUND(2.345, 2)', '2.35'],
  ),
  TRUNC: rounding(
    'Cuts a number to decimal places, or a date to a unit (the day if none is given).',
    ['TRUNC(2.349, 2)', '2.34'],
  ),
  ADD_TO_DATE,
};
