import { STRING, TIMESTAMP } from '@rowloom/values';
import { isFunctionName } from './catalogue/index.ts';
import { checkParameter } from './check-parameter.ts';
import { type Checker, Undecided, type Word } from './checker.ts';
import { mistake, replacement, spanOf } from './mistake.ts';
import { CONSTANTS, foldName, RESERVED_WORDS, sameName } from './names.ts';
import { numberLiteral } from './number-literal.ts';
import { parameterNamed } from './parameters.ts';
import type { Reach } from './reach.ts';
import { unknownName } from './suggest.ts';
import { SYSTEM_VARIABLES, type SystemVariable } from './system-variables.ts';
import type { Typed } from './typed.ts';

const SYSTEM = new Map(
  Object.entries(SYSTEM_VARIABLES).map(([name, variable]) => [foldName(name), variable]),
);

function systemVariable(name: string): SystemVariable | undefined {
  return SYSTEM.get(foldName(name));
}

export function checkName(word: Word & { readonly table?: string }, checker: Checker): Typed {
  const { reach, given } = checker;
  const [folded, span] = [foldName(word.text), spanOf(word)];
  if (word.table !== undefined && !sameName(word.table, reach.table ?? '')) {
    mistake('unknown-port', `No table ${word.table} is read here.`, word, [
      replacement('Remove the name of the table', word, word.text),
    ]);
  }
  if (folded === 'NULL') return { kind: 'null', type: STRING, span };
  if (CONSTANTS.has(folded)) return numberLiteral(String(CONSTANTS.get(folded)), span);
  if (SYSTEM.has(folded)) return checkVariable(word, checker);
  const argument = given.get(folded);
  if (argument) return argument;
  const port = reach.ports.get(folded);
  const constant = port ? undefined : reach.parameters?.get(folded);
  if (constant) return checkParameter(constant, word, checker);
  if (!port) return unknownPort(word, reach);
  if (!port.type) throw new Undecided();
  return { kind: 'port', name: port.name, type: port.type, span };
}

function unknownPort(word: Word, { ports, outputs, isBody, parameters }: Reach): never {
  const { text } = word;
  if (outputs?.has(foldName(text))) {
    const message = `${text} is an output, which no expression can read. Compute it in a variable, and use that in both places.`;
    return mistake('unknown-port', message, word);
  }
  if (foldName(text) === 'SYSTIMESTAMP')
    return mistake('syntax', `${text} is a function.`, word, [
      replacement('Add the brackets', word, `${text}()`),
    ]);
  const named = [...ports.values(), ...(parameters?.values() ?? [])];
  const known = [...named.map(({ name }) => name), ...RESERVED_WORDS];
  const hint = isFunctionName(foldName(text))
    ? ' The function takes its arguments in brackets.'
    : '';
  const message = `There is no ${isBody ? 'parameter' : 'port'} ${text}.${hint}`;
  return unknownName('unknown-port', message, word, known);
}

/** A system variable, or a parameter of the mapping. */
export function checkVariable(word: Word, checker: Checker): Typed {
  const { parameters, tables } = checker.reach;
  const span = spanOf(word);
  const text = (value: string): Typed => ({ kind: 'literal', text: value, type: STRING, span });
  const system = systemVariable(word.text)?.value;
  if (system && 'text' in system) return text(system.text);
  if (system) {
    const { fact, format } = system;
    const type = fact === 'clock' || fact === 'workflowStart' ? TIMESTAMP : STRING;
    const value: Typed = { kind: 'fact', fact, type, span };
    if (format === undefined) return value;
    return { kind: 'call', name: 'TO_CHAR', args: [value, text(format)], type: STRING, span };
  }
  const folded = foldName(word.text);
  const table = tables?.find(({ name }) => foldName(`$PM${name}@TableName`) === folded);
  if (table) return text(table.table);
  const parameter = parameterNamed(parameters, word.text);
  if (parameter) return checkParameter(parameter, word, checker);
  const known = [...(parameters?.values() ?? [])].map(({ name }) => name);
  const message = /^\$\$[^$]/.test(folded)
    ? `No parameter ${word.text} is declared here.`
    : `There is no system variable ${word.text}.`;
  return unknownName('unknown-parameter', message, word, [
    ...known,
    ...Object.keys(SYSTEM_VARIABLES),
  ]);
}
