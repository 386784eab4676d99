import { constantText, isCall } from '@rowloom/expression';
import { defaultField } from '@rowloom/mapping';
import { type Scalar, sql } from '@rowloom/sql';
import { BOOLEAN, type DataType, STRING } from '@rowloom/values';
import { isAbort } from './error-sites.ts';
import { firstError, type Value } from './flow.ts';
import { assign } from './lowering/assign.ts';
import { choose } from './lowering/choose.ts';
import type { Scope } from './lowering/scope.ts';
import type { NodeContext } from './node-context.ts';

/** What PowerCenter gives every output, and which adds nothing to the error. */
const STANDARD_MESSAGE = /^transformation error$/i;

interface TypedPort {
  readonly name: string;
  readonly type: DataType;
}

/** The value of a port, or its default where a condition holds. */
export function orDefault(
  value: Value,
  isMissing: (bound: Scalar) => Scalar,
  { name, type }: TypedPort,
  scope: Scope,
  context: NodeContext,
): Value {
  const fallback = context.defaultOf(name, type, scope);
  if (!fallback) return value;
  const { scalar, error } = scope.bind(value);
  const test = { scalar: isMissing(scalar), type: BOOLEAN };
  const chosen = choose([{ test, result: fallback }], { scalar, type: value.type }, type, scope);
  return scope.bind({ ...chosen, type, error: firstError([error, chosen.error]) });
}

/** What an input port holds: the arriving value in its own type, or its default in place of NULL. */
export function settledInput(
  arriving: Value,
  port: TypedPort,
  isTyped: boolean,
  scope: Scope,
  context: NodeContext,
): Value {
  const value = isTyped
    ? scope.bind(context.counted(assign(arriving, port.type, scope), port.name, scope.stream))
    : arriving;
  return orDefault(value, sql.isNull, port, scope, context);
}

/** The default of an output takes the place of an error, though never of ABORT. */
export function withErrorDefault(
  value: Value,
  port: TypedPort,
  scope: Scope,
  context: NodeContext,
): Value {
  const given = context.resolved.expressions.get(defaultField(port.name));
  if (!given || !value.error) return value;
  const error = scope.nameError(value.error);
  const isCaught = sql.not(isAbort(error));
  if (given.kind === 'call' && isCall(given, 'ERROR', 'ABORT')) {
    const message = given.args.map(constantText).join('');
    const reason = STANDARD_MESSAGE.test(message) ? '' : message;
    const raised = scope.errorAt({ reason, wraps: true, aborts: given.name === 'ABORT' }, error);
    return { ...value, error: sql.when(isCaught, raised, error) };
  }
  const aborted = { ...value, error: sql.when(isCaught, sql.nothing(STRING), error) };
  return orDefault(aborted, () => isCaught, port, scope, context);
}
