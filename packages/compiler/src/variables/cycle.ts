import { sumTypeOf, type Typed } from '@rowloom/expression';
import type { Cycle, Variable } from '@rowloom/mapping';
import { type Scalar, sql } from '@rowloom/sql';
import { BOOLEAN, present, STRING } from '@rowloom/values';
import { firstError, type Value } from '../flow.ts';
import { type Assigned, assign } from '../lowering/assign.ts';
import { convert, truthOf } from '../lowering/convert.ts';
import { summable } from '../lowering/functions/other-rows.ts';
import { recursiveBefore } from './recursion.ts';
import { initialValue, isAssigned, type VariableValues } from './variable-values.ts';
import { lastBefore, sumBefore, textBefore } from './windows.ts';

type WindowForm = Exclude<Cycle['form'], { kind: 'recursion' }>;

interface Carried {
  readonly previous: readonly (readonly [string, Value])[];
  /** Where the row's own value cannot be carried. */
  readonly error?: Scalar;
}

/**
 * Computes variables that depend on their own past. Windows or a recursion find only what they held
 * after the row before; the expressions are then lowered like any other, and so give the same errors.
 */
export function computeCycle(cycle: Cycle, values: VariableValues): void {
  const { members, independent, form } = cycle;
  const hoisted = new Map<Typed, Value>();
  for (const [part, holder] of independent) hoisted.set(part, values.lower(part, holder));
  const test = truthOf(values.trial([], hoisted).lower(cycle.restarts, present(members[0])));
  const { previous, error }: Carried =
    form.kind === 'recursion'
      ? { previous: recursiveBefore(cycle, test.scalar, hoisted, values) }
      : windowedBefore(cycle, form, test.scalar, hoisted, values);
  const final = values.trial(previous, hoisted);
  for (const [name, value] of previous) values.previous.set(name, value);
  for (const member of members) {
    const value = final.assign(member);
    values.keep(member, { ...value, error: firstError([value.error, error]) });
  }
}

function windowedBefore(
  { members }: Cycle,
  { kind, variable, expression, selves }: WindowForm,
  restarts: Scalar,
  hoisted: ReadonlyMap<Typed, Value>,
  values: VariableValues,
): Carried {
  const { type } = variable;
  const scope = values.scopeOf(variable);
  const initial = initialValue(type);
  const neutral = kind === 'append' ? { scalar: sql.nothing(STRING), type } : initial;
  const heldAs = (value: Value, ports: readonly Variable[]): [string, Assigned][] =>
    ports.map((port) => [port.name, { ...assign(value, port.type, scope), isCut: undefined }]);

  // With nothing carried, the expression gives just what this row adds.
  const trial = values.trial(heldAs(neutral, selves), hoisted);
  for (const [name, value] of heldAs(neutral, members)) trial.current.set(name, value);
  const operand = trial.lower(expression, variable);
  const fresh = scope.settle(assign(operand, type, scope));
  const starts = scope.name(sql.and([restarts, isAssigned(fresh, scope)]), BOOLEAN);
  if (kind === 'hold')
    return { previous: heldAs(lastBefore(fresh, starts, initial, scope), selves) };

  const wide = kind === 'sum' ? sumTypeOf(type) : STRING;
  const added = scope.settle(convert(operand, wide, scope));
  const scalarOf = (value: Value): Scalar => convert(value, wide, scope).scalar;
  const branches = [
    { when: starts, result: scalarOf(fresh) },
    { when: sql.and([sql.not(restarts), isAssigned(added, scope)]), result: added.scalar },
  ];
  const step = scope.bind({ scalar: sql.cases(branches, scalarOf(neutral)), type: wide });
  if (type.kind === 'string')
    return { previous: heldAs(textBefore(step, starts, type, scope), selves) };
  const addend = summable(step, scope);
  return {
    previous: heldAs(sumBefore(addend, starts, initial, scope), selves),
    error: addend.error,
  };
}
