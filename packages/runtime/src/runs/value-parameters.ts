import { FORBIDDEN, keyOfParameter } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import { projectPlans, type WorkflowPlan } from '@rowloom/workflow';
import { namingKeys } from './naming-parameters.ts';
import { parameterFlows, savedVariables } from './parameter-flows.ts';

/** Follows a value through the parameters of one plan. */
class Reach {
  readonly saved: ReturnType<typeof savedVariables>;
  readonly #plan: WorkflowPlan;
  #flows: ReturnType<typeof parameterFlows> | undefined;
  #naming: ReadonlySet<string> | undefined;

  constructor(plan: WorkflowPlan) {
    this.#plan = plan;
    this.saved = savedVariables(plan);
  }

  /** Whether it goes into a name, and the identities of the saved variables that it goes into. */
  of(start: string): { isName: boolean; saved: string[] } {
    this.#flows ??= parameterFlows(this.#plan);
    this.#naming ??= namingKeys(this.#plan);
    // A set is iterated over what is added meanwhile too.
    const keys = new Set([start]);
    for (const key of keys)
      for (const { from, to } of this.#flows) if (from.includes(key)) keys.add(to);
    return {
      isName: [...this.#naming].some((key) => keys.has(key)),
      saved: this.saved.flatMap(({ key, identity }) => (keys.has(key) ? identity : [])),
    };
  }
}

/** What a run saves may become a name in a later run of something else. */
function becomesName(name: string, own: Reach, others: () => readonly Reach[]): boolean {
  const { isName, saved } = own.of(keyOfParameter(name));
  if (isName) return true;
  const identities = new Set(saved);
  for (const identity of identities)
    for (const other of others()) {
      const variable = other.saved.find((one) => one.identity === identity);
      const later = variable && other.of(variable.key);
      if (later?.isName) return true;
      for (const next of later?.saved ?? []) identities.add(next);
    }
  return false;
}

/** An operator chooses the rows of a load, and never where they come from or go. */
export function requireValuesOnly(plan: WorkflowPlan, given: readonly string[]): void {
  const own = new Reach(plan);
  let all: Reach[] | undefined;
  const others = (): Reach[] => {
    all ??= projectPlans(plan.scopes.files).map((one) => new Reach(one.plan));
    return all;
  };
  const name = given.find((one) => becomesName(one, own, others));
  if (name === undefined) return;
  const message = `$$${name} may name a connection, a table, a column or a file, so only a designer may give it.`;
  throw new RowloomError(FORBIDDEN, message);
}
