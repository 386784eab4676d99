import { findByName, hasOverride, overrideBody, portReferencesIn } from '@rowloom/mapping';
import { type Override, type Scalar, sql } from '@rowloom/sql';
import { present } from '@rowloom/values';
import type { Instance } from '../plan.ts';
import { isInstance, isOperation } from './fields.ts';
import type { InstanceDraft } from './instance.ts';

export function overrideOf({ node, columns, database }: InstanceDraft): Override | undefined {
  if (!hasOverride(node)) return undefined;
  const body = overrideBody(present(node.updateOverride), database);
  const ports = columns.map(({ port, column }) => ({ name: port.name, column }));
  const references = portReferencesIn(body, database);
  return [
    ...references.flatMap(({ port, start }, at) => [
      body.slice(references[at - 1]?.end ?? 0, start),
      { column: present(findByName(ports, port)).column },
    ]),
    body.slice(references.at(-1)?.end ?? 0),
  ];
}

/** Whether a row of a change set is an update that an override is to do. Absent if none can be. */
export function isOverridden(instances: readonly Instance[]): Scalar | undefined {
  const overriding = instances.filter(({ override }) => override);
  return overriding.length > 0
    ? sql.and([isOperation('update'), isInstance(overriding)])
    : undefined;
}
