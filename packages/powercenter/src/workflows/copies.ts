import { sameName } from '@rowloom/expression';
import type { MappingTask } from '@rowloom/mapping';
import { bareName } from '../parameters.ts';
import type { Draft } from './draft.ts';

export type Assignments = readonly (readonly [to: string, from: string])[];

interface Given {
  readonly before: Assignments;
  readonly after: Assignments;
  /** Those that no task can make. */
  readonly lost?: Assignments;
}

/**
 * The assignments between the variables of a workflow and those of what its task runs.
 * @param inner the names of the latter
 */
export function copiesOf(
  { before, after, lost = [] }: Given,
  inner: readonly string[],
  place: string,
  draft: Draft,
): Pick<MappingTask, 'copyIn' | 'copyOut'> {
  const outer = draft.variables.map(({ name }) => bareName(name));
  const among = (names: readonly string[], name: string): string | undefined =>
    names.find((one) => sameName(one, bareName(name)));
  const lose = ([to, from]: readonly string[]): [] => {
    const reason = 'An assignment of a variable is left out. Use an Assignment task.';
    draft.check(place, reason, `${to} = ${from}`);
    return [];
  };
  const copied = (
    all: Assignments,
    left: readonly string[],
    right: readonly string[],
  ): MappingTask['copyIn'] => {
    const pairs = all.flatMap(([to, from]) => {
      const [variable, value] = [among(left, to), among(right, from)];
      return variable && value ? [[variable, value] as const] : lose([to, from]);
    });
    return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
  };
  for (const pair of lost) lose(pair);
  return { copyIn: copied(before, inner, outer), copyOut: copied(after, outer, inner) };
}
