import { isAtom } from '@rowloom/sql';
import { inputsOf } from '../operator-graph.ts';
import type { Operator, Relation, Stage } from '../plan.ts';
import { isTable } from '../plan-queries.ts';
import { rootsOf } from './roots.ts';

/** The memory and time that DuckDB takes to plan a query grow fast beyond this many steps. */
const LONGEST_CHAIN = 24;

/** Keeps a relation as a table where it is costly and read more than once, or ends a long chain. */
export function placeMaterialisations(stage: Stage, counted: readonly Relation[]): Stage {
  const readers = new Map<Relation, number>();
  const roots = new Set(rootsOf(stage, counted).map(([relation]) => relation));
  for (const relation of [...roots, ...stage.operators.flatMap(inputsOf)]) {
    readers.set(relation, (readers.get(relation) ?? 0) + 1);
  }

  const cheap = new Set<Relation>();
  const chain = new Map<Relation, number>();
  const operators = stage.operators.flatMap((operator): Operator[] => {
    const inputs = inputsOf(operator);
    const length = isTable(operator)
      ? 0
      : 1 + Math.max(...inputs.map((input) => chain.get(input) ?? 0));
    const isCheap =
      isTable(operator) || (isTrivial(operator) && inputs.every((input) => cheap.has(input)));
    const kept = length >= LONGEST_CHAIN || (!isCheap && (readers.get(operator.id) ?? 0) > 1);
    if (isCheap || kept) cheap.add(operator.id);
    chain.set(operator.id, kept ? 0 : length);
    if (!kept) return [operator];
    const { id, node, output } = operator;
    return [
      { ...operator, id: `${id}_rows` },
      { kind: 'materialise', id, node, output, input: `${id}_rows` },
    ];
  });
  return { ...stage, operators };
}

function isTrivial(operator: Operator): boolean {
  if (operator.kind === 'project') return operator.definitions.every(({ value }) => isAtom(value));
  return operator.kind === 'filter';
}
