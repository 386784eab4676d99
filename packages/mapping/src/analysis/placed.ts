import { present } from '@rowloom/values';
import { traitsOf } from '../files/connection.ts';
import { type ConnectedNode, hasConnection, type MappingNode } from '../nodes/index.ts';
import { joinName } from '../nodes/joins.ts';
import type { SourceNode } from '../nodes/source.ts';
import { swapped } from '../parameters/of-mapping.ts';
import type { ConnectionFacts, Surroundings } from './project-scope.ts';
import type { ResolvedNode } from './resolved.ts';

interface Named {
  readonly schema?: string;
  readonly table: string;
}

/** A name that a parameter gives may have its schema before it. */
function qualified(bound: Named, written: string, hasSchemas: boolean): Named {
  const isQualified = hasSchemas && bound.table !== written && !bound.schema;
  const [, schema = bound.schema, table = bound.table] =
    (isQualified && /^(.+?)\.(.+)$/.exec(bound.table)) || [];
  return { schema, table };
}

/** A join that goes by its table's name takes its columns along to the table that a parameter gives. */
function joinsOf(
  bound: SourceNode,
  { joins: written = [] }: SourceNode,
  hasSchemas: boolean,
): Partial<SourceNode> {
  const joins = bound.joins?.map((join, at) => ({
    ...join,
    ...qualified(join, present(written[at]).table, hasSchemas),
  }));
  if (!joins) return {};
  const names = new Map(written.map((join, at) => [joinName(join), joinName(present(joins[at]))]));
  return {
    joins,
    columns: bound.columns.map((one) => ({ ...one, of: one.of && names.get(one.of) })),
  };
}

function withSchemas(
  bound: ConnectedNode,
  written: ConnectedNode,
  hasSchemas: boolean,
): ConnectedNode {
  const name = written.kind === 'procedure' ? written.procedure : written.table;
  if (bound.kind === 'procedure') {
    const { schema, table } = qualified(
      { schema: bound.schema, table: bound.procedure },
      name,
      hasSchemas,
    );
    return { ...bound, schema, procedure: table };
  }
  const own = qualified(bound, name, hasSchemas);
  return bound.kind === 'source' && written.kind === 'source'
    ? { ...bound, ...own, ...joinsOf(bound, written, hasSchemas) }
    : { ...bound, ...own };
}

export function connectionNamed(name: string, around: Surroundings): ConnectionFacts | undefined {
  return around.connections?.find((one) => one.name === swapped(name, around));
}

/** A node with its parameters put in, on the connection that it is to use. */
export function placed(
  written: MappingNode,
  bound: MappingNode,
  around: Surroundings,
): Pick<ResolvedNode, 'bound' | 'connection'> {
  if (!hasConnection(written) || !hasConnection(bound)) return { bound };
  const name = swapped(bound.connection, around);
  const connection = connectionNamed(bound.connection, around);
  const named = withSchemas(bound, written, traitsOf(connection?.kind)?.hasSchemas === true);
  return { bound: { ...named, connection: name }, connection };
}
