import { declaredKeyOf, foldName, mentionsIn, sameName, tokenise } from '@rowloom/expression';
import {
  type Formula,
  formulasOf,
  keyOfParameter,
  type MappingNode,
  type ParameterSetting,
  textsOf,
  withoutProse,
} from '@rowloom/mapping';
import type { Conversion } from './conversion.ts';
import type { Element } from './element.ts';
import { isSecret } from './passwords.ts';
import { folderOf } from './repository.ts';
import { valueType } from './types.ts';

const NAME_FIELDS = ['connection', 'schema', 'table', 'procedure', 'joins'];

type Text = Pick<Formula, 'field' | 'text' | 'isSql'>;

export function bareName(name: string): string {
  return name.replace(/^\$+/, '');
}

/** What a variable holds until something sets it. A password is left for the user to give. */
export function firstValue(variable: Element, type: string): string | undefined {
  const given = variable.get('DEFAULTVALUE');
  const isLogin =
    /^[\w$#]+\/[^\s/@]+@[\w.]+$/.test(given) || /:\/\/[^\s:/@]+:[^\s@]+@|password\s*=/i.test(given);
  if (type === 'string' && given !== '' && (isSecret(variable.name) || isLogin)) return undefined;
  return given || (type === 'string' ? '' : type === 'timestamp' ? '1753-01-01' : '0');
}

export function defaultOf(variable: Element, type: string): string | undefined {
  const isRequired = variable.is('ISPARAM') && variable.get('DEFAULTVALUE') === '';
  return isRequired ? undefined : firstValue(variable, type);
}

function variablesSetIn(texts: readonly Text[]): Set<string> {
  return new Set(
    texts.flatMap(({ text }) =>
      tokenise(text).flatMap((token, at, all) =>
        /^SET\w*VARIABLE$/i.test(token.text) ? foldName(all[at + 2]?.text ?? '') : [],
      ),
    ),
  );
}

/** PowerCenter pastes every value into SQL, so text that stands there without quotes brings its own, or is code. */
function standsForCode(variable: Element, texts: readonly Text[]): boolean {
  const isIn = (text: string): boolean =>
    mentionsIn(text).some((one) => declaredKeyOf(one) === foldName(variable.name));
  const users = texts.filter(({ text }) => isIn(text));
  return (
    users.every(({ isSql }) => isSql) &&
    users.some(({ text }) => isIn(withoutProse(text, 'oracle')))
  );
}

function declared(
  variable: Element,
  texts: readonly Text[],
  set: ReadonlySet<string>,
  conversion: Conversion,
): ParameterSetting {
  const { session } = conversion;
  const [name, type, key] = [
    bareName(variable.name),
    valueType(variable, session.isPrecise),
    foldName(variable.name),
  ];
  const common = { name, description: variable.description, value: defaultOf(variable, type) };
  if (set.has(key)) {
    const aggregation =
      (['min', 'count'] as const).find(
        (one) => one === variable.get('AGGFUNCTION').toLowerCase(),
      ) ?? 'max';
    return { ...common, type, aggregation };
  }
  const isCopied = session.assignments('Pre-session').some(([to]) => foldName(to) === key);
  const isCode =
    variable.is('ISEXPRESSIONVARIABLE') || (type === 'string' && standsForCode(variable, texts));
  return { ...common, type: isCode && !isCopied ? 'fragment' : type };
}

/** Puts in the names of the folder and of tables, which a run of PowerCenter knew and one of Rowloom does not. */
export function spellOutNames(
  nodes: readonly MappingNode[],
  { definition, instances }: Conversion,
): void {
  const meaningOf = (instance: string | undefined): string | undefined => {
    if (instance === undefined) return folderOf(definition).name;
    const { settings, definition: table } =
      instances.find((one) => sameName(one.element.name, instance)) ?? {};
    return settings?.get('Source Table Name') ?? settings?.get('Target Table Name') ?? table?.name;
  };
  for (const { text, write, isSql } of nodes
    .flatMap(formulasOf)
    .filter(({ text }) => /\$PM/i.test(text)))
    write(
      text.replace(
        /('?)\$PM(?:FolderName\b|([\w#]+)@TableName\b)\1/gi,
        (found, quote: string, instance?: string) => {
          const [name, mark] = [meaningOf(instance), isSql ? quote : "'"];
          return name && /^[\w .#-]+$/.test(name) ? mark + name + mark : found;
        },
      ),
    );
}

/** Those that the mapping declares, and those of the Session or the workflow that its texts mention. */
export function parametersOf(
  nodes: readonly MappingNode[],
  conversion: Conversion,
): ParameterSetting[] {
  const texts: Text[] = nodes.flatMap(textsOf).filter(({ text }) => text.includes('$'));
  const set = variablesSetIn(texts);
  const own = conversion.definition
    .all('MAPPINGVARIABLE')
    .map((one) => declared(one, texts, set, conversion));
  const parameters = new Map(own.map((one) => [keyOfParameter(one.name), one]));
  for (const { field, text, isSql } of texts) {
    const isName = NAME_FIELDS.includes(field);
    // In an expression, a comment may mention what is long gone.
    const live =
      isName || isSql
        ? text.replaceAll('$$$', '')
        : tokenise(text)
            .map((token) => token.text)
            .join(' ')
            .replaceAll('$$$', '');
    for (const mention of mentionsIn(live)) {
      const [key, name] = [declaredKeyOf(mention), bareName(mention)];
      if (!/^\$\$\w+$/.test(key) || parameters.has(key)) continue;
      parameters.set(key, {
        name,
        type: isName ? 'name' : 'string',
        value: conversion.connectionParameters.get(name),
      });
    }
  }
  return [...parameters.values()];
}
