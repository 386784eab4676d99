import { foldName, Mistake, parse, type Syntax } from '@rowloom/expression';

/** The comparisons of a test for changes, any one of which makes it true for a row that was found. */
export interface DifferenceList {
  /** The ports that values are compared with. */
  readonly stored: readonly string[];
  readonly comparisons: readonly string[];
  /** The conditions beside them, which tell whether a row was found. */
  readonly matches: readonly string[];
  /** The condition and the error of each IIF around it that only refuses some rows. */
  readonly refusals: readonly string[];
  /** Gives the test with more comparisons. */
  extended(comparisons: readonly string[]): string;
  /** Gives the test with other comparisons, and without its refusals. */
  replaced(comparisons: readonly string[]): string;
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

/** Takes off each IIF around it that only refuses some rows. */
function unguarded(syntax: Syntax, guards: Syntax[][] = []): { test: Syntax; guards: Syntax[][] } {
  const [condition, refusal, inner] = argumentsOf(syntax, 'IIF') ?? [];
  const refuses = argumentsOf(refusal, 'ERROR') ?? argumentsOf(refusal, 'ABORT');
  return condition && refusal && refuses && inner
    ? unguarded(inner, [...guards, [condition, refusal]])
    : { test: syntax, guards };
}

export function anyOf(comparisons: readonly string[]): string {
  return comparisons.join('\n  OR ');
}

export function withRefusals(test: string, refusals: readonly string[]): string {
  return refusals.reduceRight((inner, refusal) => `IIF(${refusal},\n  ${inner})`, test);
}

function syntaxOf(text: string): Syntax | undefined {
  try {
    return parse(text);
  } catch (error) {
    if (error instanceof Mistake) return undefined;
    throw error;
  }
}

function onlyTellsMatch(syntax: Syntax): boolean {
  const { test } = unguarded(syntax);
  if (test.kind !== 'operator') return argumentsOf(test, 'ISNULL')?.[0]?.kind === 'name';
  return ['AND', 'OR', 'NOT'].includes(test.operator) && test.operands.every(onlyTellsMatch);
}

/** Undefined for a test of any other form, in which one more comparison might not decide alone. */
export function differenceListIn(text: string): DifferenceList | undefined {
  const syntax = syntaxOf(text);
  if (!syntax) return undefined;
  const { test, guards } = unguarded(syntax);
  const conditions = joinedBy(test, 'AND');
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
  const textOf = (part: Syntax): string => text.slice(part.start, part.end);
  const spliced = (terms: readonly string[], from: number, to: number): string =>
    text.slice(from, start) +
    (needsBrackets ? `(${anyOf(terms)})` : anyOf(terms)) +
    text.slice(end, to);
  return {
    stored,
    comparisons: comparisons.map(textOf),
    matches: conditions.filter((one) => one !== list).map(textOf),
    refusals: guards.map((guard) => guard.map(textOf).join(', ')),
    extended: (more) => spliced([textOf(list), ...more], 0, text.length),
    replaced: (terms) => spliced(terms, test.start, test.end),
  };
}
