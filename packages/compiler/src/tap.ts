import { sql } from '@rowloom/sql';
import { BOOLEAN, INTEGER, STRING } from '@rowloom/values';
import { FIELD, identityFields, OPERATION } from './change-set/fields.ts';
import type { Flow } from './flow.ts';
import { exactText } from './lowering/to-text.ts';
import type { NodeContext } from './node-context.ts';
import type { Tap } from './plan.ts';

export function tapOf(key: string, flow: Flow, { graph, resolved }: NodeContext): Tap {
  const declared = [...resolved.inputs, ...resolved.outputs].flatMap((group) => group.ports);
  const types = new Map(declared.map(({ name, type }) => [name, type]));
  const ports = [...flow.ports].map(([port, value]) => ({
    port,
    type: types.get(port) ?? value.type,
    text: graph.define(port, STRING, exactText(value.scalar, value.type)),
  }));
  const rows = graph.project(flow.stream.relation(), [
    ...identityFields(flow.stream.identity),
    { name: FIELD.operation, type: INTEGER, value: flow.flag ?? sql.integer(OPERATION.insert) },
    {
      name: FIELD.error,
      type: STRING,
      value: flow.unlinkedError ?? flow.error ?? sql.nothing(STRING),
    },
    { name: FIELD.missed, type: BOOLEAN, value: flow.isMiss ?? sql.FALSE },
    ...ports.map(({ text }) => text),
  ]);
  return {
    key,
    origin: flow.stream.identity.origin,
    rows,
    ports: ports.map(({ port, type, text }) => ({ port, type, name: text.name })),
  };
}
