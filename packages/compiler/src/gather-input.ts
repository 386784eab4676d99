import { groupKey, type InputGroup, inputsIn, type PortRef, roleOf } from '@rowloom/mapping';
import { sql } from '@rowloom/sql';
import { present } from '@rowloom/values';
import { settledInput } from './defaults.ts';
import { type Flow, firstError, type Value } from './flow.ts';
import type { Scope } from './lowering/scope.ts';
import type { NodeContext } from './node-context.ts';
import { compilerOf } from './nodes/index.ts';

/** The flow that arrives at an input group, with each port converted to the type that it declares. */
export function gatherInput(
  group: InputGroup,
  context: NodeContext,
  flows: ReadonlyMap<string, Flow>,
): Flow {
  const { node } = context.resolved;
  const feeders = [
    ...new Set(group.ports.flatMap(({ from }) => (from && flows.get(groupKey(from))) ?? [])),
  ];
  const { stream: shared, flag } = present(feeders[0], `the input of ${node.name}`);
  const stream = ['passive', 'relay'].includes(roleOf(node)) ? shared : shared.fork();
  const drawn = new Map<string, ReadonlyMap<string, Value>>();
  const valueAt = (from: PortRef, scope: Scope): Value => {
    const flow = flows.get(groupKey(from));
    if (flow) return present(flow.ports.get(from.port));
    const generator = present(context.draft.analysis.nodes.get(from.node)).node;
    const linked = group.ports.flatMap((one) =>
      one.from?.node === from.node ? one.from.port : [],
    );
    const values =
      drawn.get(from.node) ??
      present(compilerOf(generator).draw)(generator, linked, scope, context.draft);
    drawn.set(from.node, values);
    return present(values.get(from.port));
  };

  // A target converts for itself, to the types that its table has now.
  const typed = new Set(
    inputsIn(node, group.name)?.flatMap(({ name, type }) => (type ? name : [])),
  );
  const errors = feeders.map((feeder) => feeder.error);
  const ports = new Map<string, Value>();
  for (const { name, type: portType, from } of group.ports) {
    const type = present(portType);
    const scope = context.scope(stream, name);
    const arriving = from ? valueAt(from, scope) : { scalar: sql.nothing(type), type };
    const { error, ...value } = settledInput(
      arriving,
      { name, type },
      typed.has(name),
      scope,
      context,
    );
    errors.push(error);
    ports.set(name, value);
  }
  return { stream, ports, flag, error: context.errorColumn(stream, firstError(errors)) };
}
