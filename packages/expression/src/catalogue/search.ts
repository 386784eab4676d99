import { BOOLEAN, countOf, INTEGER, STRING } from '@rowloom/values';
import { constantText, wholeValue } from '../constants.ts';
import { mistake } from '../mistake.ts';
import { patternOf } from '../pattern.ts';
import type { Typed } from '../typed.ts';
import {
  type FunctionEntry,
  flag,
  giving,
  number,
  optional,
  type Parameter,
  PRINTABLE,
  SUBJECT,
  TEXT,
} from './entry.ts';

const PATTERN: Parameter = { name: 'pattern', accepts: TEXT, constant: true };
const NEW: Parameter = { name: 'new', accepts: PRINTABLE };
const LAST_GROUP = 9;

function checkGroup(group: number, groups: number, { span }: Typed): void {
  if (group < 0 || group > groups)
    mistake(
      'pattern',
      `The pattern has ${countOf(groups, 'group')}, so it has no group ${group}.`,
      span,
    );
  if (group > LAST_GROUP)
    mistake(
      'pattern',
      `Only the first ${LAST_GROUP} groups can be used. Write others as (?:…).`,
      span,
    );
}

const REG_MATCH: FunctionEntry = {
  parameters: [SUBJECT, PATTERN],
  summary: 'Whether the whole text matches a regular expression.',
  example: ["REG_MATCH('AB-12', '[A-Z]+-\\d+')", '1'],
  resultType([, pattern]) {
    patternOf(pattern);
    return BOOLEAN;
  },
};

const REG_EXTRACT: FunctionEntry = {
  parameters: [SUBJECT, PATTERN, optional(number('group')), optional(flag('from_start'))],
  summary:
    'What a group (the first, if none is named) of a regular expression matched; group 0 is ' +
    'the whole match. The match begins at the first character, unless from_start is 0. NULL ' +
    'if there is no match.',
  example: ["REG_EXTRACT('AB-12', '([A-Z]+)-(\\d+)', 2)", '12'],
  resultType([, pattern, group]) {
    const { groups } = patternOf(pattern);
    if (group) checkGroup(wholeValue(group) ?? 0, groups, group);
    else if (pattern && groups === 0)
      mistake(
        'pattern',
        'The pattern has no group. Put (…) around the part to extract.',
        pattern.span,
      );
    return STRING;
  },
};

const REG_REPLACE: FunctionEntry = {
  parameters: [SUBJECT, PATTERN, NEW, optional(number('count'))],
  summary:
    'Replaces every match of a regular expression, or the first few if count is above 0. In ' +
    'the new text, $1 to $9 are the groups and $0 is the match.',
  example: ["REG_REPLACE('Smith, Ann', '(\\w+), (\\w+)', '$2 $1')", 'Ann Smith'],
  resultType([, pattern, replacement]) {
    const { groups } = patternOf(pattern);
    if (!replacement) return STRING;
    for (const [, digit] of constantText(replacement)?.matchAll(/\$(\d)/g) ?? [])
      checkGroup(Number(digit), groups, replacement);
    return STRING;
  },
};

export const SEARCH_FUNCTIONS = {
  INSTR: giving(
    INTEGER,
    [
      SUBJECT,
      { name: 'search', accepts: PRINTABLE },
      ...['start', 'occurrence', 'comparison'].map(number).map(optional),
    ],
    {
      summary:
        'The position of an occurrence (the first, if none is named) of the search text, or ' +
        '0. A negative start counts from the end and searches backward. An occurrence below 1 ' +
        'makes a bad row.',
      example: ["INSTR('banana', 'an', 1, 2)", '4'],
      differs: 'The comparison is always binary, whatever the fifth argument is.',
    },
  ),
  REPLACECHR: giving(
    STRING,
    [flag('case_flag'), SUBJECT, { name: 'characters', accepts: PRINTABLE }, NEW],
    {
      summary:
        'Replaces each of the characters by the first character of the new text, or removes ' +
        'it if that is NULL or empty. A flag of 0 or NULL ignores letter case. NULL ' +
        'characters change nothing.',
      example: ["REPLACECHR(1, '(555) 01-23', '() -', '')", '5550123'],
    },
  ),
  REPLACESTR: giving(
    STRING,
    [flag('case_flag'), SUBJECT, { name: 'old', accepts: PRINTABLE, repeats: true }, NEW],
    {
      summary:
        'Replaces each old text in turn by the new, or removes it if that is NULL. A flag of ' +
        '0 or NULL ignores letter case. An old text that is NULL or empty is skipped.',
      example: ["REPLACESTR(0, 'Main ST.', 'st.', 'Street')", 'Main Street'],
    },
  ),
  REG_MATCH,
  REG_EXTRACT,
  REG_REPLACE,
};
