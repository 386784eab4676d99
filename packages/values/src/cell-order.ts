import type { DataType } from './data-type.ts';
import { familyOf } from './type-rules.ts';

const PLAIN_NUMBER = /^-?\d+(?:\.\d+)?$/;
const MOST_PLACES = 38;

function scaled(text: string): bigint {
  const [whole = '', fraction = ''] = text.split('.');
  return BigInt(whole + fraction.padEnd(MOST_PLACES, '0').slice(0, MOST_PLACES));
}

function compare<T>(a: T, b: T): number {
  return Number(a > b) - Number(a < b);
}

/** Long numbers that are one double are told apart by their digits. What is no number comes last. */
function compareNumbers(a: string, b: string): number {
  const [x, y] = [Number(a), Number(b)];
  if (Number.isNaN(x) || Number.isNaN(y))
    return compare(Number.isNaN(x), Number.isNaN(y)) || compare(a, b);
  const isExact = x === y && a !== b && PLAIN_NUMBER.test(a) && PLAIN_NUMBER.test(b);
  return isExact ? compare(scaled(a), scaled(b)) : compare(x, y);
}

/** Orders the exact texts of the values of a type. */
export function orderOf(type: DataType | undefined): (a: string, b: string) => number {
  return type && familyOf(type) === 'number' ? compareNumbers : compare;
}
