import { keysOf } from '@rowloom/compiler';
import {
  type Analysis,
  columnName,
  plannedShape,
  type TableShape,
  type TargetNode,
  typeOf,
} from '@rowloom/mapping';
import { keyWidthOf } from '@rowloom/sql';
import { RowloomError } from '@rowloom/values';
import { connectorIn, type Environment } from './environment.ts';

/** The table that a target creates, with the names and the types that its database will give it. */
export function createdShape(
  creator: TargetNode,
  analysis: Analysis,
  environment: Pick<Environment, 'connections'>,
): TableShape {
  const { created, dialect } = connectorIn(environment, creator.connection);
  const keys = keysOf(creator, [], analysis);
  const shape = plannedShape(creator, (column) => {
    const { type, limits } = created(typeOf(column.type), keyWidthOf(keys, columnName(column)));
    return { type, limits };
  });
  const { createdName: named, longestName = Infinity } = dialect;
  const long = [shape, ...shape.columns].find(({ name }) => Buffer.byteLength(name) > longestName);
  if (long) {
    const message = `${dialect.name} would cut the name ${long.name} to ${longestName} bytes. Choose a shorter one.`;
    throw new RowloomError('long-name', message, { node: creator.name });
  }
  return {
    ...shape,
    schema: shape.schema && named(shape.schema),
    name: named(shape.name),
    columns: shape.columns.map((column) => ({ ...column, name: named(column.name) })),
    primaryKey: shape.primaryKey.map(named),
  };
}
