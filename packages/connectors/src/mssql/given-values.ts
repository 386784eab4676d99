import { type Cell, RowloomError } from '@rowloom/values';
import { plainText } from './reading.ts';
import type { Given } from './wire.ts';

/** A double holds this many digits of any number. */
const EXACT_DIGITS = 15;
const MONEY_SCALE = 4;

function decimalText(value: number, scale: number): string {
  if (Math.abs(value) * 10 ** scale < 10 ** EXACT_DIGITS)
    return value
      .toFixed(scale)
      .replace(/(\.\d*?)0+$/, '$1')
      .replace(/\.$/, '');
  const message = `A decimal of about ${value} has too many digits or places to come back exactly. Cast it to NVARCHAR.`;
  throw new RowloomError('unreadable-type', message);
}

/** The driver keeps what is finer than a millisecond beside the `Date`, in seconds. */
function timeText(time: Date): string {
  const finer = 'nanosecondsDelta' in time ? Number(time.nanosecondsDelta) : 0;
  const microseconds = Math.floor(Math.round(finer * 1e7) / 10);
  return `${plainText(time)}${String(microseconds).padStart(3, '0')}`;
}

/** The exact text of a value that a user's batch gives, which cannot be converted on the server. */
export function givenText({ value, metadata: { type, scale = 0 } }: Given): Cell {
  if (typeof value === 'number' && /^(?:Decimal|Numeric)/.test(type.name))
    return decimalText(value, scale);
  if (typeof value === 'number' && type.name.includes('Money'))
    return decimalText(value, MONEY_SCALE);
  if (!(value instanceof Date)) return plainText(value);
  const [day = '', time = ''] = timeText(value).split(' ');
  if (type.name === 'Date') return day;
  if (type.name === 'Time') return time;
  return `${day} ${time}${type.name === 'DateTimeOffset' ? '+00:00' : ''}`;
}
