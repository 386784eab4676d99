import { sameName } from '@rowloom/expression';
import type { TaskOf } from '@rowloom/mapping';
import type { Element } from '../element.ts';
import { bareName, firstValue } from '../parameters.ts';
import { valueType } from '../types.ts';
import { copiesOf } from './copies.ts';
import { type Draft, type Header, variablesOf } from './draft.ts';

export function workletTask(
  definition: Element,
  instance: Element,
  header: Header,
  draft: Draft,
): TaskOf<'workflow'> {
  const variables = variablesOf(definition);
  const pairs = instance.within('VALUEPAIR');
  const assignments = (isReverse: boolean): [string, string][] =>
    pairs.flatMap((pair) =>
      pair.is('REVERSEASSIGNMENT') === isReverse ? [[pair.name, pair.get('VALUE')]] : [],
    );
  // A reverse assignment sets a variable of the workflow, whichever side that is on.
  const after = assignments(true).map(([name, value]) =>
    draft.variables.some((one) => sameName(one.name, name))
      ? ([name, value] as const)
      : ([value, name] as const),
  );
  const values = instance.all('WORKFLOWVARIABLE').flatMap((given) => {
    const own = variables.find(({ name }) => sameName(name, given.name));
    const value = own && firstValue(given, valueType(own, false));
    return own && value !== undefined
      ? [[bareName(own.name), given.is('ISNULL') ? null : value]]
      : [];
  });
  const names = variables.map(({ name }) => bareName(name));
  return {
    kind: 'workflow',
    ...header,
    workflow: draft.tools.addWorklet(definition),
    parameters: values.length > 0 ? Object.fromEntries(values) : undefined,
    ...copiesOf({ before: assignments(false), after }, names, header.name, draft),
  };
}
