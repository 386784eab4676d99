import { columnsOf, type Scalar } from '@rowloom/sql';
import { present } from '@rowloom/values';
import { inputsOf, namesOf } from '../operator-graph.ts';
import type { Definition, DraftOperator, Operator, Read, Relation } from '../plan.ts';
import type { Root } from './roots.ts';

/** Works back from the roots to the columns that each operator must give, and drops all else. */
export function prune(drafts: readonly DraftOperator[], roots: readonly Root[]): Operator[] {
  const byId = new Map(drafts.map((draft) => [draft.id, draft]));
  const needed = new Map<Relation, Set<string>>();
  const need = (relation: Relation, names: Iterable<string>): void => {
    const set = needed.get(relation) ?? new Set<string>();
    for (const name of names) set.add(name);
    needed.set(relation, set);
  };
  for (const [relation, names] of roots) need(relation, names);

  const operators: Operator[] = [];
  for (const draft of drafts.toReversed()) {
    const wanted = needed.get(draft.id);
    if (!wanted) continue;
    const operator = narrowed(draft, wanted);
    const read = columnsRead(operator);
    operators.push(operator);
    if (operator.kind === 'query') {
      for (const { rows, ordinal, columns } of operator.tables)
        need(rows, [ordinal, ...namesOf(columns)]);
      continue;
    }
    if (operator.kind !== 'join') {
      for (const input of inputsOf(operator)) need(input, read);
      continue;
    }
    const right = allColumns(operator.right, byId);
    need(
      operator.right,
      read.filter((name) => right.has(name)),
    );
    need(
      operator.left,
      read.filter((name) => !right.has(name)),
    );
  }
  return operators.reverse();
}

/** The reads, without the columns that no operator takes from them. */
export function fetchedOnly(reads: readonly Read[], operators: readonly Operator[]): Read[] {
  const scans = new Map(operators.map(({ id, output }) => [id, output]));
  return reads.map((read) => {
    const taken = new Set(scans.get(read.id));
    return { ...read, columns: read.columns.filter(({ name }) => taken.has(name)) };
  });
}

export function computedBy(operator: DraftOperator): readonly Definition[] {
  if (operator.kind === 'aggregate') return [...operator.groups, ...operator.measures];
  return 'definitions' in operator ? operator.definitions : [];
}

function narrowed(draft: DraftOperator, wanted: ReadonlySet<string>): Operator {
  // The first measure makes an aggregate one, and the first list decides the rows of an unnest.
  const isKept = ({ name }: Definition, at: number): boolean => at === 0 || wanted.has(name);
  if (draft.kind === 'aggregate') {
    const measures = draft.measures.filter(isKept);
    return { ...draft, measures, output: namesOf([...draft.groups, ...measures]) };
  }
  if (draft.kind === 'unnest') {
    const definitions = draft.definitions.filter(isKept);
    return { ...draft, definitions, output: [...new Set([...wanted, ...namesOf(definitions)])] };
  }
  if (draft.kind === 'recurse') return { ...draft, output: draft.columns };
  const output = [...wanted];
  if (!('definitions' in draft)) return { ...draft, output };
  return {
    ...draft,
    output,
    definitions: draft.definitions.filter(({ name }) => wanted.has(name)),
  };
}

export function scalarsOf(operator: Operator): Scalar[] {
  const order = (operator.kind === 'materialise' && operator.numbering?.order) || [];
  const values = [...computedBy(operator), ...order].map(({ value }) => value);
  return 'condition' in operator ? [...values, operator.condition] : values;
}

function columnsRead(operator: Operator): string[] {
  const read = new Set(operator.output);
  if (operator.kind === 'materialise' && operator.numbering)
    read.delete(operator.numbering.ordinal);
  for (const { name } of computedBy(operator)) read.delete(name);
  for (const scalar of scalarsOf(operator)) columnsOf(scalar, read);
  return [...read];
}

/** Every column that a relation could give. */
function allColumns(relation: Relation, byId: ReadonlyMap<Relation, DraftOperator>): Set<string> {
  const names = new Set<string>();
  const pending = new Set([relation]);
  for (const id of pending) {
    const operator = present(byId.get(id));
    if (operator.kind === 'query') {
      for (const name of [operator.ordinal, ...namesOf(operator.results)]) names.add(name);
      continue;
    }
    if (operator.kind === 'materialise' && operator.numbering)
      names.add(operator.numbering.ordinal);
    for (const name of 'columns' in operator ? operator.columns : namesOf(computedBy(operator)))
      names.add(name);
    const isClosed = operator.kind === 'aggregate' || 'columns' in operator || 'only' in operator;
    if (!isClosed) for (const input of inputsOf(operator)) pending.add(input);
  }
  return names;
}
