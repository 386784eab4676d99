import { foldName } from '@rowloom/expression';
import { countOf, formatType, parseType, RowloomError, tabSeparated } from '@rowloom/values';
import { nameProblem, portNameSchema } from '../files/names.ts';

export interface PortRow {
  readonly name: string;
  readonly type?: string;
  readonly expression?: string;
}

/** What keeps a spreadsheet from computing `-SAL`. A text such as `'-' || x` has an even number of quotes. */
const FORMULA_GUARD = /^'(?=[=+\-@](?:[^']*'[^']*')*[^']*$)/;

const SQL_TYPES: readonly (readonly [RegExp, string])[] = [
  [/^(?:n?varchar2?|charactervarying)(\(\d+)(?:char|byte)?\)$/, 'string$1)'],
  [/^(?:n?varchar2?(?:\(max\))?|charactervarying|n?text|n?clob|uuid)$/, 'string'],
  [/^(?:n?char|character)(\(\d+)(?:char|byte)?\)$/, 'char$1)'],
  [/^number\(\*,(\d+)\)$/, 'decimal(38,$1)'],
  [/^(?:number|numeric|dec)(\(.*\))?$/, 'decimal$1'],
  [/^int4?$/, 'integer'],
  [/^int8$/, 'bigint'],
  [/^(?:int2|tinyint)$/, 'smallint'],
  [/^(?:float8?|float\(\d+\)|doubleprecision|binary_double)$/, 'double'],
  [/^(?:bool|bit)$/, 'boolean'],
  [/^(?:datetime2?|date\/time|timestamp)(\(\d\))?(?:withouttimezone)?$/, 'timestamp$1'],
  [/^timestamp(\(\d\))?with(?:local)?timezone$/, 'timestamptz$1'],
  [/^(?:blob|bytea|(?:raw|varbinary)(?:\(\w+\))?)$/, 'binary'],
];

/** Rowloom's name for a type that is given by that or by its name in a database. */
export function typeNamed(text: string): string | undefined {
  const packed = text
    .toLowerCase()
    .replace(/\s/g, '')
    .replace(/^(datetime2|timestamp)\([789]\)/, '$1');
  const rule = SQL_TYPES.find(([pattern]) => pattern.test(packed));
  const type = parseType(rule ? packed.replace(rule[0], rule[1]) : packed);
  return type && formatType(type);
}

/** A spreadsheet quotes a cell that holds a tab, a line break or a quote. */
function cellsOf(text: string): string[][] {
  const rows: string[][] = [[]];
  for (const [, quoted, plain = '', end] of text.matchAll(
    /(?:"((?:[^"]|"")*)"|([^\t\r\n]*))(\t|\r\n?|\n|$)/g,
  )) {
    rows.at(-1)?.push((quoted?.replaceAll('""', '"') ?? plain).trim());
    if (end !== '\t') rows.push([]);
  }
  return rows;
}

function isHeader([name = '', second = '']: readonly string[]): boolean {
  if (second) return /^(?:(?:data[ _]?)?type|expression|formula)$/i.test(second);
  return /^(?:(?:port|column|field)[ _]name|port|column)$/i.test(name);
}

/** Reads names, types and expressions as a spreadsheet gives them. Throws at the first bad cell. */
export function parsePorts(text: string, takesExpressions: boolean): PortRow[] {
  const rows = [...cellsOf(text).entries()].filter(([, cells]) => cells.some(Boolean));
  const header = isHeader(rows[0]?.[1] ?? []) ? rows.shift()?.[1] : undefined;
  const lacksTypes = /^(?:expression|formula)$/i.test(header?.[1] ?? '');
  const seen = new Set<string>();
  return rows.map(([at, cells]) => {
    const refuse = (cause: string): never => {
      throw new RowloomError('bad-paste', `Row ${at + 1}: ${cause}. Nothing was pasted.`);
    };
    const [name = '', typed = '', expression, ...rest] = lacksTypes
      ? [cells[0], '', ...cells.slice(1)]
      : cells;
    const problem = nameProblem(portNameSchema, name);
    if (problem) refuse(`"${name}" cannot be a name. ${problem}`);
    if (seen.size === seen.add(foldName(name)).size) refuse(`${name} is given twice`);
    if (rest.some(Boolean) || (expression && !takesExpressions))
      refuse(
        `there are more cells than a name, a type${takesExpressions ? ' and an expression' : ''}`,
      );
    const type = typed ? (typeNamed(typed) ?? refuse(`${typed} is not a type`)) : undefined;
    return { name, type, expression: expression?.replace(FORMULA_GUARD, '') || undefined };
  });
}

export function formatPorts(ports: readonly PortRow[]): string {
  return tabSeparated(
    ports.map(({ name, type = '', expression }) => [
      name,
      type,
      ...(expression === undefined ? [] : [expression]),
    ]),
  );
}

/** Reads a column of types for some ports, in their order. Undefined if the text has several columns. */
export function parseTypesFor(names: readonly string[], text: string): PortRow[] | undefined {
  if (text.includes('\t')) return undefined;
  const types = text.trim().split(/\r\n?|\n/);
  if (types.length > names.length) {
    const message = `There are ${types.length} types for ${countOf(names.length, 'port')}. Nothing was pasted.`;
    throw new RowloomError('bad-paste', message);
  }
  return parsePorts(types.map((type, at) => `${names[at]}\t${type}`).join('\n'), false);
}
