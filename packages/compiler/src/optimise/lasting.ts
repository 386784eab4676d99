import { inputsOf } from '../operator-graph.ts';
import type { Plan, Relation } from '../plan.ts';
import { isTable } from '../plan-queries.ts';
import { lineageOf, rootsOf } from './roots.ts';

/** The relations that may be read once all the tables of a plan are made. */
export function lastingRelations({ stage, sequences }: Plan): Set<Relation> {
  const draws = sequences.flatMap((one) => one.draws);
  const isNamed = (at: number): boolean =>
    !stage.reads.some(({ id, role }) => role === 'lookup' && id === stage.origins[at]?.rows) ||
    stage.origins.some(({ parents }) => parents.some(({ origin }) => origin === at));
  const named = stage.origins.filter((_, at) => isNamed(at));
  const roots = [...rootsOf({ ...stage, reads: [] }, draws), ...lineageOf(named)];
  const lasting = new Set([...roots.map(([id]) => id), ...named.map(({ rows }) => rows)]);
  for (const operator of stage.operators.toReversed())
    if (lasting.has(operator.id) && !isTable(operator))
      for (const input of inputsOf(operator)) lasting.add(input);
  return lasting;
}
