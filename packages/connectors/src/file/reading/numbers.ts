import type { DecimalMark } from '@rowloom/mapping';

const LONGEST = 400;
const GREATEST_EXPONENT = 400;

function spelledWith(mark: string, separator: string): RegExp {
  const thousands = `[1-9]\\d{0,2}([${separator} '’])\\d{3}(?:\\2\\d{3})*`;
  const lakhs = `[1-9]\\d?(?:[${separator}]\\d\\d)+[${separator}]\\d{3}`;
  const whole = mark === '.' ? `\\d*|${thousands}|${lakhs}` : `\\d*|${thousands}`;
  return new RegExp(`^(${whole})(?:[${mark}](\\d*))?(e[+-]?\\d{1,3})?$`, 'i');
}

const SPELLINGS = { '.': spelledWith('.', ','), ',': spelledWith(',', '.') };

/** What a text means with each decimal mark, if anything. */
export type NumberReadings = { readonly [Mark in DecimalMark]?: string };

/** The same number in digits alone. Any other text stays as it is. */
export function withoutExponent(text: string): string {
  const [, sign, whole = '', fraction = '', exponent] =
    /^(-?)(\d*)\.?(\d*)e([+-]?\d+)$/i.exec(text) ?? [];
  if (exponent === undefined || Math.abs(Number(exponent)) > GREATEST_EXPONENT) return text;
  const point = whole.length + Number(exponent);
  const digits = '0'.repeat(Math.max(0, 1 - point)) + (whole + fraction).padEnd(point, '0');
  const [before, after] = [digits.slice(0, Math.max(point, 1)), digits.slice(Math.max(point, 1))];
  return `${sign}${before.replace(/^0+(?=\d)/, '')}${after && `.${after}`}`;
}

/** With ordinary blanks and signs, and digits of ordinary width. */
export function tidied(text: string): string {
  return text
    .trim()
    .replace(/[\uff01-\uff5e\u00a0\u2009\u202f]/g, (sign) => sign.normalize('NFKC'))
    .replace('\u2212', '-');
}

/** Undefined if the text is no number. A negative one may be in brackets, or have its sign last. */
export function numberReadings(written: string): NumberReadings | undefined {
  if (written.length > LONGEST) return undefined;
  const text = tidied(written);
  const negative = /^-(.+)$|^(.+)-$|^\((.+)\)$/.exec(text);
  const size = negative ? (negative[1] ?? negative[2] ?? negative[3]) : text.replace(/^\+/, '');
  const readWith = (mark: DecimalMark): string | undefined => {
    const [, whole, , fraction, exponent = ''] = SPELLINGS[mark].exec(size ?? '') ?? [];
    if (!whole && !fraction) return undefined;
    const digits = `${whole?.replace(/\D/g, '') || '0'}${fraction ? `.${fraction}` : ''}`;
    return withoutExponent(`${negative ? '-' : ''}${digits}${exponent}`);
  };
  const readings = { '.': readWith('.'), ',': readWith(',') };
  return (readings['.'] ?? readings[',']) === undefined ? undefined : readings;
}
