import { withoutExponent } from './numbers.ts';

/** Excel shows and means this many digits of the 17 that it writes. */
const MEANT_DIGITS = 15;
const DAY = 86_400_000n;
/** The serial number of 1970-01-01 in each date system. */
const EPOCH = { 1900: 25_569n, 1904: 24_107n };
/** Excel counts a 29 February 1900, which never was. */
const FALSE_LEAP_DAY = 60n;
const LAST_DAY = 2_932_896n;

export type Look = 'date' | 'time' | 'number' | { readonly mask: string };

/** What a number format makes of a number. */
export function lookOf(format: string): Look {
  const mask = format.replace(/\\(?=[- ])|"/g, '');
  if (/^0[0 -]*0$/.test(mask)) return { mask };
  const signs = format.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|General/gi, '');
  if (/[yd]/i.test(signs)) return 'date';
  if (/[hs]/i.test(signs)) return 'time';
  return /m/i.test(signs) ? 'date' : 'number';
}

function rounded(digits: bigint, places: number): bigint {
  const unit = 10n ** BigInt(places);
  return (digits + unit / 2n) / unit;
}

/** 0.1 + 0.2 is written as 0.30000000000000004. A number with more digits than a double's was not written by Excel. */
function meant(plain: string): string {
  const [, sign = '', whole = '', fraction = ''] = /^(-?)(\d+)\.(\d+)$/.exec(plain) ?? [];
  const noise = (whole + fraction).replace(/^0+/, '').length - MEANT_DIGITS;
  if (noise <= 0 || noise > 2 || noise > fraction.length) return plain;
  const digits = rounded(BigInt(whole + fraction), noise);
  const shorter = withoutExponent(`${sign}${digits}e${noise - fraction.length}`);
  return shorter.includes('.') ? shorter.replace(/\.?0+$/, '') : shorter;
}

function clock(milliseconds: bigint): string {
  const parts = [
    milliseconds / 3_600_000n,
    (milliseconds / 60_000n) % 60n,
    (milliseconds / 1000n) % 60n,
  ];
  const fraction = milliseconds % 1000n;
  const time = parts.map((part) => String(part).padStart(2, '0')).join(':');
  return fraction === 0n ? time : `${time}.${String(fraction).padStart(3, '0')}`;
}

/** Excel keeps times to the millisecond. Undefined if the number is no day of the calendar. */
function moment(plain: string, look: 'date' | 'time', startsIn1904: boolean): string | undefined {
  const [, whole, fraction = ''] = /^(\d+)(?:\.(\d+))?$/.exec(plain) ?? [];
  if (whole === undefined) return undefined;
  const milliseconds = rounded(BigInt(whole + fraction) * DAY, fraction.length);
  if (look === 'time') return clock(milliseconds);
  const [serial, time] = [milliseconds / DAY, milliseconds % DAY];
  if (!startsIn1904 && (serial === 0n || serial === FALSE_LEAP_DAY)) return undefined;
  const days = startsIn1904
    ? serial - EPOCH[1904]
    : serial - EPOCH[1900] + BigInt(serial < FALSE_LEAP_DAY);
  if (days > LAST_DAY) return undefined;
  const day = new Date(Number(days * DAY)).toISOString().slice(0, 10);
  return time === 0n ? day : `${day} ${clock(time)}`;
}

/** As a code is shown by a format such as 00000-0000. */
function masked(digits: string, mask: string): string {
  const places = mask.replace(/[^0]/g, '').length;
  const left = [...digits.padStart(places, '0')];
  return (
    left.splice(0, left.length - places).join('') + mask.replace(/0/g, () => left.shift() ?? '')
  );
}

/** The text of a number in a cell, and whether that still is a number. */
export function sheetNumber(
  written: string,
  look: Look,
  startsIn1904: boolean,
): [text: string, isNumber: boolean] {
  const plain = withoutExponent(written.trim());
  if (typeof look === 'object' && /^\d+$/.test(plain)) return [masked(plain, look.mask), false];
  const shown = look === 'date' || look === 'time' ? moment(plain, look, startsIn1904) : undefined;
  return shown === undefined ? [meant(plain), true] : [shown, false];
}
