import { foldName } from '@rowloom/expression';
import type { PortRef } from '../links.ts';

const TOKEN = /--.*|\/\*[\s\S]*?\*\/|'(?:[^']|'')*'|"[^"]*"|[\p{L}\p{N}_$#]+|\S/gu;
/** With these, an item of a SELECT may read more than it names, or decide which rows there are. */
const INTRICATE = ['DISTINCT', 'ALL', 'REPLACE', 'RENAME', 'COLUMNS', 'PIVOT', 'UNPIVOT', '[', '{'];

/**
 * The inputs that each column of a query reads. One plain SELECT is read item by item. In any other
 * query, a column is taken to read every input that the query names.
 */
export function queryReads<Input extends PortRef>(
  query: string,
  inputs: readonly Input[],
  columns: readonly string[],
): { values: Map<string, Input[]>; deciding: Input[] } {
  const tokens = (query.match(TOKEN) ?? [])
    .filter((token) => !/^(?:--|\/\*|')/.test(token))
    .map((token) => foldName(token.replaceAll('"', '')));
  const namedIn = (words: readonly string[]): Input[] =>
    inputs.filter(({ port }) => words.includes(foldName(port)));
  const items: string[][] = [[]];
  let [depth, end] = [0, 1];
  for (const token of tokens.slice(1)) {
    if (depth === 0 && token === 'FROM') break;
    depth += Number(token === '(') - Number(token === ')');
    if (depth === 0 && token === ',') items.push([]);
    else items.at(-1)?.push(token);
    end++;
  }
  const aliases = items.flatMap((words) => (words.at(-2) === 'AS' ? words.slice(-1) : []));
  const isTangled = (words: readonly string[]): boolean =>
    words.slice(0, -1).some((word) => aliases.includes(word) && namedIn([word]).length === 0);
  const isPlain =
    tokens.lastIndexOf('SELECT') === 0 &&
    !tokens.some((token) => INTRICATE.includes(token)) &&
    ![...items, [...tokens.slice(end), '']].some(isTangled) &&
    !/\bBY (?:\S+ , )*\d/.test(tokens.join(' '));
  const isStarred = tokens.some(
    (token, at) => token === '*' && /^(SELECT|DISTINCT|[,.])$/.test(tokens[at - 1] ?? ''),
  );
  const values = columns.map((column): [string, Input[]] => {
    const name = foldName(column);
    const item = isPlain ? items.find((words) => words.at(-1) === name) : undefined;
    if (item) return [column, namedIn(item.at(-2) === 'AS' ? item.slice(0, -2) : item)];
    const starred = isPlain ? namedIn([name]) : [];
    return [column, starred.length > 0 ? starred : namedIn([...tokens, name])];
  });
  return {
    values: new Map(values),
    deciding: !isPlain && isStarred ? [...inputs] : namedIn(isPlain ? tokens.slice(end) : tokens),
  };
}
