import { foldName, parse, type Syntax } from '@rowloom/expression';

/** The comparisons of a test for changes, any one of which makes it true for a row that was found. */
export interface DifferenceList {
  /** The ports that values are compared with. */
  readonly stored: readonly string[];
  /** Gives the test with more comparisons. */
  extended(comparisons: string): string;
}

function argumentsOf(syntax: Syntax | undefined, name: string): Syntax[] | undefined {
  return syntax?.kind === 'call' && foldName(syntax.name.text) === name
    ? syntax.operands
    : undefined;
}

function joinedBy(syntax: Syntax, operator: string): Syntax[] {
  const isJoined = syntax.kind === 'operator' && syntax.operator === operator;
  return isJoined ? syntax.operands.flatMap((one) => joinedBy(one, operator)) : [syntax];
}

/** Without each IIF around it that only refuses some rows. */
function unguarded(syntax: Syntax): Syntax {
  const [, refusal, inner] = argumentsOf(syntax, 'IIF') ?? [];
  const refuses = argumentsOf(refusal, 'ERROR') ?? argumentsOf(refusal, 'ABORT');
  return refuses && inner ? unguarded(inner) : syntax;
}

function onlyTellsMatch(syntax: Syntax): boolean {
  const test = unguarded(syntax);
  if (test.kind !== 'operator') return argumentsOf(test, 'ISNULL')?.[0]?.kind === 'name';
  return ['AND', 'OR', 'NOT'].includes(test.operator) && test.operands.every(onlyTellsMatch);
}

/** Undefined for a test of any other form, in which one more comparison might not decide alone. */
export function differenceListIn(validText: string): DifferenceList | undefined {
  const conditions = joinedBy(unguarded(parse(validText)), 'AND');
  const [list, ...others] = conditions.filter((one) => !onlyTellsMatch(one));
  if (!list || others.length > 0) return undefined;
  const comparisons = joinedBy(list, 'OR');
  const stored = comparisons.flatMap((one) => {
    const [, port] = argumentsOf(one, 'IS_DISTINCT') ?? [];
    return port?.kind === 'name' ? port.text : [];
  });
  if (stored.length < comparisons.length) return undefined;
  const { start, end } = list;
  const needsBrackets = conditions.length > 1 && list.bracketed === undefined;
  const extended = (more: string): string => {
    const longer = `${validText.slice(start, end)}\n  OR ${more}`;
    return (
      validText.slice(0, start) + (needsBrackets ? `(${longer})` : longer) + validText.slice(end)
    );
  };
  return { stored, extended };
}
