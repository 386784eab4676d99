import { mistake } from '../mistake.ts';
import type { Typed } from '../typed.ts';

/** The value of an argument that must be a constant number in a range. A fraction is rounded. */
export function wholeConstant(argument: Typed, least: number, most: number): number {
  const isNumber = argument.kind === 'literal' && argument.type.kind !== 'string';
  const value = isNumber ? Math.round(Number(argument.text)) : Number.NaN;
  if (value >= least && value <= most) return value;
  return mistake(
    'not-constant',
    `This must be a constant number from ${least} to ${most}.`,
    argument.span,
  );
}
