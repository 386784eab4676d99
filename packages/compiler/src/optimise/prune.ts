import { columnsOf, type Scalar } from '@rowloom/sql';
import { inputsOf } from '../operator-graph.ts';
import type { Operator, Relation, Stage } from '../plan.ts';
import { rootsOf } from './roots.ts';

/** Drops the operators and columns that nothing reads, down to the columns that are fetched. */
export function prune(stage: Stage, counted: readonly Relation[]): Stage {
  const needed = new Map<Relation, Set<string>>();
  const need = (relation: Relation, names: Iterable<string>): void => {
    const set = needed.get(relation) ?? new Set<string>();
    for (const name of names) set.add(name);
    needed.set(relation, set);
  };
  for (const [relation, names] of rootsOf(stage, counted)) need(relation, names);

  const operators: Operator[] = [];
  for (const whole of stage.operators.toReversed()) {
    const wanted = needed.get(whole.id);
    if (!wanted) continue;
    const operator = narrowed(whole, wanted);
    const read = columnsRead(operator);
    for (const input of inputsOf(operator)) need(input, read);
    operators.push(operator);
  }
  const reads = stage.reads.map((read) => ({
    ...read,
    columns: read.columns.filter(({ name }) => needed.get(read.id)?.has(name)),
  }));
  return { ...stage, operators: operators.reverse(), reads };
}

function narrowed(operator: Operator, wanted: ReadonlySet<string>): Operator {
  const isWanted = ({ name }: { name: string }): boolean => wanted.has(name);
  // An aggregate keeps all its columns: without them it would not be one.
  if (operator.kind === 'aggregate') return operator;
  const output = operator.output.filter(isWanted);
  if ('definitions' in operator)
    return { ...operator, output, definitions: operator.definitions.filter(isWanted) };
  return { ...operator, output };
}

function columnsRead(operator: Operator): Set<string> {
  const definitions = 'definitions' in operator ? operator.definitions : [];
  const computed =
    operator.kind === 'aggregate' ? [...operator.groups, ...operator.measures] : definitions;
  const scalars: Scalar[] = computed.map(({ value }) => value);
  if ('condition' in operator) scalars.push(operator.condition);
  const read = new Set(operator.output.map(({ name }) => name));
  for (const { name } of computed) read.delete(name);
  for (const scalar of scalars) columnsOf(scalar, read);
  return read;
}
