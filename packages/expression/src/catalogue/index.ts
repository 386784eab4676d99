import { CONDITION_FUNCTIONS } from './conditions.ts';
import { CONVERSION_FUNCTIONS } from './conversions.ts';
import type { FunctionEntry } from './entry.ts';
import { NUMBER_AND_DATE_FUNCTIONS } from './numbers-and-dates.ts';
import { TEXT_FUNCTIONS } from './text.ts';

export const FUNCTIONS = {
  ...CONDITION_FUNCTIONS,
  ...TEXT_FUNCTIONS,
  ...CONVERSION_FUNCTIONS,
  ...NUMBER_AND_DATE_FUNCTIONS,
};

export type FunctionName = keyof typeof FUNCTIONS;

export function isFunctionName(name: string): name is FunctionName {
  return Object.hasOwn(FUNCTIONS, name);
}

export function signatureOf(name: FunctionName): string {
  const { parameters, repeats }: FunctionEntry = FUNCTIONS[name];
  const names = parameters.map((one) => (one.optional ? `[${one.name}]` : one.name));
  return `${name}(${names.join(', ')}${repeats ? ', …' : ''})`;
}
