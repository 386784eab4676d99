import { type FileFormat, type FileOutput, isJson, type OutputField } from '@rowloom/mapping';
import { type Scalar, sql } from '@rowloom/sql';
import { countOf, formatCount, STRING } from '@rowloom/values';
import type { Value } from '../flow.ts';
import { fieldText } from '../lowering/field-text.ts';
import type { Scope } from '../lowering/scope.ts';
import { exactText } from '../lowering/to-text.ts';

const LONGEST_CELL = 32_767;
const NAME_PART = '[\\pL\\pN_][\\pL\\pM\\pN_ .,=+()&#@-]{0,127}';

type Rule = readonly [breaks: Scalar, reason: string];

const lengthOf = (text: Scalar): Scalar => sql.call('length', text);
const finds = (text: Scalar, pattern: string): Scalar =>
  sql.call('regexFinds', text, sql.text(pattern));

/** For a delimited file that has no quotes. */
function unquotedRules(text: Scalar, format: FileFormat): Rule[] {
  const { delimiter = ',', escape: escaper, nullText } = format;
  const advice = 'and the file has no quotes. Choose a quote';
  const rules: Rule[] = nullText
    ? [[sql.equal(text, sql.text(nullText)), `stands for NULL, ${advice}`]]
    : [];
  if (escaper) return rules;
  // The end of a value may also be the start of a longer delimiter.
  const first = sql.call('position', sql.joined(text, sql.text(delimiter)), sql.text(delimiter));
  return [
    ...rules,
    [sql.binary(first, '<=', lengthOf(text)), `has the delimiter in it, ${advice}`],
    [finds(text, '[\\r\\n]'), `has a line break, ${advice}`],
  ];
}

function widthRule(text: Scalar, { width }: OutputField): Rule {
  return [
    sql.binary(lengthOf(text), '>', sql.integer(width)),
    `is wider than the ${countOf(width, 'character')} of its field`,
  ];
}

function fixedRules(text: Scalar, format: FileFormat): Rule[] {
  const rules: Rule[] = [
    [finds(text, '[\\r\\n]'), 'has a line break, which a fixed-width file cannot hold'],
  ];
  if (!format.nullText?.trim()) return rules;
  const rest = sql.call(
    'rtrim',
    sql.call('replace', text, sql.text(format.nullText), sql.text('')),
  );
  const isNull = sql.and([
    sql.call('startsWith', text, sql.text(format.nullText)),
    sql.equal(rest, sql.text('')),
  ]);
  return [...rules, [isNull, 'stands for NULL in this file']];
}

/** Excel counts a character beyond U+FFFF as two. */
function cellRule(text: Scalar): Rule {
  const units = sql.call('regexReplaceAll', text, sql.text('[^\\x{0}-\\x{FFFF}]'), sql.text('..'));
  const isOver = (counted: Scalar, most: number): Scalar =>
    sql.binary(lengthOf(counted), '>', sql.integer(most));
  return [
    sql.when(isOver(text, Math.floor(LONGEST_CELL / 2)), isOver(units, LONGEST_CELL)),
    `is longer than the ${formatCount(LONGEST_CELL)} characters that a cell of Excel holds`,
  ];
}

function rulesFor(
  { scalar, type }: Value,
  field: OutputField,
  output: FileOutput,
  scope: Scope,
): Rule[] {
  const { format, repertoire } = output;
  const text = (): Scalar => scope.name(fieldText(scalar, type, field), STRING);
  const rules: Rule[] = [];
  if (repertoire && type.kind === 'string')
    rules.push([
      finds(scalar, `[^${repertoire}]`),
      `has a character that ${format.encoding} does not have`,
    ]);
  // PowerCenter writes delimiters and line breaks as they are, and mappings lay out reports with them.
  const isVerbatim = scope.conversions !== undefined;
  if (format.kind === 'delimited' && format.quote === '' && !isVerbatim)
    rules.push(...unquotedRules(text(), format));
  if (format.kind === 'fixed') rules.push(widthRule(text(), field));
  if (format.kind === 'fixed' && !isVerbatim) rules.push(...fixedRules(text(), format));
  if (format.kind === 'excel' && (type.kind === 'string' || type.kind === 'binary'))
    rules.push(cellRule(text()));
  if (isJson(format.kind) && type.kind === 'double')
    rules.push([sql.not(sql.call('isFinite', scalar)), 'is not a number that JSON has']);
  return rules;
}

function nameRule({ scalar, type }: Value): Rule {
  const fits = sql.call('regexMatches', exactText(scalar, type), sql.text(NAME_PART));
  return [
    sql.not(sql.call('coalesce', fits, sql.FALSE)),
    'cannot be part of the name of a file. That starts with a letter or digit, and has up to 128 letters, digits, blanks and _ . , = + - ( ) & # @',
  ];
}

/** A bound value of a column, with an error if the file cannot hold it. */
export function fitToFile(
  value: Value,
  column: string,
  output: FileOutput | undefined,
  scope: Scope,
): Value {
  if (!output) return value;
  const field = output.fields.find(({ name }) => name === column);
  const rules = field ? rulesFor(value, field, output, scope) : [nameRule(value)];
  return rules.reduce((fitted, [breaks, reason]) => scope.refuse(fitted, breaks, reason), value);
}
