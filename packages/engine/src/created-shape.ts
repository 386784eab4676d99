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
import { connectorIn, type Environment } from './environment.ts';

/** The table that a target creates, with the types that its database will give the columns. */
export function createdShape(
  creator: TargetNode,
  analysis: Analysis,
  environment: Pick<Environment, 'connections'>,
): TableShape {
  const { created } = connectorIn(environment, creator.connection);
  const keys = keysOf(creator, [], analysis);
  return plannedShape(creator, (column) => {
    const { type, limits } = created(typeOf(column.type), keyWidthOf(keys, columnName(column)));
    return { type, limits };
  });
}
