import type { TypedCall } from '@rowloom/expression';
import { present, STRING } from '@rowloom/values';
import type { Value } from '../../flow.ts';
import { derived } from '../convert.ts';
import type { Scope } from '../scope.ts';
import { languageText } from '../to-text.ts';

/** Turns a call into SQL, given its lowered arguments. */
export type Translation = (args: readonly Value[], scope: Scope, call: TypedCall) => Value;

export function asText(argument: Value | undefined): Value {
  const value = present(argument);
  return derived(value, languageText(value.scalar, value.type), STRING);
}

/** Whether a constant argument is given and is not 0. */
export function isSet(argument: TypedCall['args'][number] | undefined): boolean {
  return argument?.kind === 'literal' && Number(argument.text) !== 0;
}
