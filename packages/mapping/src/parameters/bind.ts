import {
  isDeclarable,
  mentionsIn,
  parameterNamed,
  replaceMentions,
  textOfParameter,
  tokenise,
} from '@rowloom/expression';
import { type Diagnostic, RowloomError, toDiagnostic } from '@rowloom/values';
import type { ConnectionKind } from '../files/connection.ts';
import { formulasOf, hasConnection, type MappingNode } from '../nodes/index.ts';
import { type Formula, formulaAt } from '../nodes/node-kind.ts';
import { quotedMentions, spliceSql } from '../sql-text/splice.ts';
import { nameValueProblem } from './fitness.ts';
import { parametersIn, type ResolvedParameters, undeclared } from './resolve.ts';
import { LAST_RUN_NAMES } from './supplied.ts';

const NAME_FIELDS = ['connection', 'schema', 'table', 'procedure'] as const;

/** The name of a connection, table or file, with the values of its parameters. */
export function boundName(text: string, parameters: ResolvedParameters): string {
  const changing = parametersIn([text], parameters).find(
    ({ name, aggregation }) => aggregation ?? LAST_RUN_NAMES.some((one) => one === name),
  );
  if (changing) {
    const message = `A name is needed before the saved state is read, so it cannot depend on ${changing.name}.`;
    throw new RowloomError('not-allowed-here', message);
  }
  return replaceMentions(text, (mention) => {
    const parameter = parameterNamed(parameters, mention);
    if (!parameter && isDeclarable(mention))
      throw new RowloomError('unknown-parameter', undeclared(mention, parameters));
    if (!parameter?.origin || parameter.isBroken) return undefined;
    const problem = nameValueProblem(textOfParameter(parameter));
    if (problem) throw new RowloomError('bad-name', `${parameter.name}: ${problem}.`);
    return textOfParameter(parameter);
  });
}

/** The names of a node's connection, tables and procedure that mention a parameter. */
export function variableNamesOf(node: MappingNode): Formula[] {
  const joins = node.kind === 'source' ? (node.joins ?? []) : [];
  return [
    ...namesIn(hasConnection(node) ? node : {}),
    ...joins.flatMap(namesIn).map((name) => ({ ...name, field: 'joins' })),
  ].filter(({ text }) => text.includes('$'));
}

function namesIn(holder: { [_ in (typeof NAME_FIELDS)[number]]?: string }): Formula[] {
  return NAME_FIELDS.map((key) => formulaAt(key, holder, key));
}

/** All the texts of a node in which a parameter may stand. */
export function textsOf(node: MappingNode): Formula[] {
  return [...formulasOf(node), ...variableNamesOf(node)];
}

/** A node as its database is to see it, with parameters put into its names and its SQL. */
export function bindNode(
  node: MappingNode,
  parameters: ResolvedParameters,
  report: (problem: Diagnostic) => void,
  kindOf: (connection: string) => ConnectionKind | undefined,
): MappingNode {
  if (!hasConnection(node) && !formulasOf(node).some(({ isSql }) => isSql)) return node;
  const bound = 'load' in node && node.load ? { ...node, load: { ...node.load } } : { ...node };
  if (bound.kind === 'source' && bound.joins)
    bound.joins = bound.joins.map((join) => ({ ...join }));
  const attempt = ({ field, text, write }: Formula, bind: typeof boundName): void => {
    try {
      write(bind(text, parameters));
    } catch (error) {
      if (!(error instanceof RowloomError)) throw error;
      report({ ...toDiagnostic(error), field });
    }
  };
  for (const name of variableNamesOf(bound)) attempt(name, boundName);
  const kind = hasConnection(bound) ? kindOf(bound.connection) : undefined;
  for (const code of formulasOf(bound))
    if (code.isSql) attempt(code, (sql) => spliceSql(sql, parameters, kind));
  return bound;
}

/** What keeps the parameters that a text mentions from having values. */
export function parameterProblems(
  texts: readonly Pick<Formula, 'field' | 'text'>[],
  parameters: ResolvedParameters,
): Diagnostic[] {
  const seen = new Set<string>();
  const problems = texts.flatMap(({ field, text }): Diagnostic[] => {
    const mentioned = parametersIn([text], parameters);
    const broken = mentioned.flatMap(({ problem: message }): Diagnostic[] =>
      message ? [{ code: 'bad-parameter', severity: 'error', message, field }] : [],
    );
    const unset = mentioned.flatMap(({ name, problem, origin }) =>
      problem || origin !== undefined ? [] : name,
    );
    if (unset.length === 0) return broken;
    const lack = unset.length > 1 ? 'have no values. Give them' : 'has no value. Give it';
    const message = `${unset.join(', ')} ${lack} here, in a task, or with --param.`;
    return [...broken, { code: NO_VALUE, severity: 'warning', message, field }];
  });
  return problems.filter(({ message }) => seen.size < seen.add(message).size);
}

/** In quotes, what looks like a parameter may be plain text, but is more often misspelt. */
export function undeclaredInQuotes(
  texts: readonly Pick<Formula, 'field' | 'text' | 'isSql'>[],
  parameters: ResolvedParameters,
): Diagnostic[] {
  return texts
    .filter(({ text }) => isDeclarable(text))
    .flatMap(({ field, text, isSql }) => {
      const mentions = isSql
        ? quotedMentions(text)
        : tokenise(text).flatMap((token) =>
            token.kind === 'string' ? mentionsIn(token.text) : [],
          );
      return [...new Set(mentions)]
        .filter((mention) => isDeclarable(mention) && !parameterNamed(parameters, mention))
        .map((mention): Diagnostic => {
          const message = `${undeclared(mention, parameters)} It stays in its quotes as it is.`;
          return { code: 'undeclared-in-quotes', severity: 'warning', message, field };
        });
    });
}

/** A warning while a mapping is designed, and an error when it is run. */
export const NO_VALUE = 'no-value';

/** Fails unless all that some texts mention has a value. */
export function requireValues(texts: readonly string[], parameters: ResolvedParameters): void {
  const [problem] = parameterProblems(
    texts.map((text) => ({ field: '', text })),
    parameters,
  );
  if (problem) throw new RowloomError(problem.code, problem.message);
}

export function asRunProblem(diagnostic: Diagnostic): Diagnostic {
  return diagnostic.code === NO_VALUE ? { ...diagnostic, severity: 'error' } : diagnostic;
}
