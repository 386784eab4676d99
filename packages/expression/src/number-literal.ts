import { BIGINT, DOUBLE, decimal, INTEGER, MAX_PRECISION, type Span } from '@rowloom/values';
import { mistake } from './mistake.ts';
import type { Typed } from './typed.ts';

/** `text` is a number token, perhaps after a minus sign. */
export function numberLiteral(text: string, span: Span): Typed {
  const [whole = '', fraction = ''] = text.replace(/^-?0*/, '').split('.');
  const precision = Math.max(whole.length + fraction.length, 1);
  if (/e/i.test(text) || precision > MAX_PRECISION) {
    if (!Number.isFinite(Number(text)))
      mistake('number-too-large', 'This number is too large.', span);
    return { kind: 'literal', text, type: DOUBLE, span };
  }
  if (!text.includes('.')) {
    const value = BigInt(text);
    const common = { kind: 'literal', text: String(value), digits: precision, span } as const;
    if (BigInt.asIntN(32, value) === value) return { ...common, type: INTEGER };
    if (BigInt.asIntN(64, value) === value) return { ...common, type: BIGINT };
  }
  return { kind: 'literal', text, type: decimal(precision, fraction.length), span };
}
