import {
  type DataType,
  familyOf,
  INTEGER,
  present,
  type Span,
  STRING,
  TIMESTAMP,
} from '@rowloom/values';
import type { FunctionEntry, Parameter } from './catalogue/entry.ts';
import { FUNCTIONS, isFunctionName, signatureOf } from './catalogue/index.ts';
import { mistake } from './mistake.ts';
import { foldName } from './names.ts';
import { didYouMean } from './suggest.ts';
import type { Token } from './tokens.ts';
import { adopt, type Typed } from './typed.ts';
import { FAMILY_WORDS, wordFor } from './unify.ts';

const NULL_TYPES: Record<string, DataType> = { number: INTEGER, date: TIMESTAMP };

export function checkCall(token: Token, checkArguments: () => Typed[], span: Span): Typed {
  const name = foldName(token.text);
  if (!isFunctionName(name)) {
    const hint = didYouMean(name, Object.keys(FUNCTIONS));
    return mistake('unknown-function', `Rowloom has no function ${token.text}.${hint}`, token);
  }
  const entry: FunctionEntry = FUNCTIONS[name];
  const given = checkArguments();
  const { parameters, repeats } = entry;
  const tooFew = given.length < parameters.filter((one) => !one.optional).length;
  if (tooFew || (!repeats && given.length > parameters.length)) {
    const message = `Too ${tooFew ? 'few' : 'many'} arguments for ${signatureOf(name)}.`;
    mistake('argument-count', message, span);
  }
  const args = given.map((arg, index) =>
    checkArgument(arg, present(parameters[index] ?? parameters.at(-1)), name),
  );
  return { kind: 'call', name, args, type: entry.resultType(args), span };
}

function checkArgument(given: Typed, { name, accepts, constant }: Parameter, owner: string): Typed {
  if (!accepts) return given;
  const arg = adopt(given, NULL_TYPES[accepts[0]] ?? STRING);
  if (!accepts.includes(familyOf(arg.type))) {
    const wanted = accepts.map((family) => FAMILY_WORDS[family]).join(' or ');
    mistake(
      'type-mismatch',
      `The ${name} of ${owner} must be ${wanted}, but this is ${wordFor(arg)}.`,
      arg.span,
    );
  }
  if (constant && arg.kind !== 'literal') {
    mistake('not-constant', `The ${name} of ${owner} must be a constant.`, arg.span);
  }
  return arg;
}
