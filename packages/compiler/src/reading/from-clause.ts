import {
  type ColumnShape,
  type ConnectionKind,
  columnName,
  findByName,
  type Join,
  joinName,
  outlineOfQuery,
  type ReadSettings,
  type TableColumn,
  type TableShape,
} from '@rowloom/mapping';
import { type From, fromNative, fromTable, type Scalar, sql } from '@rowloom/sql';
import { present, RowloomError } from '@rowloom/values';

/** A column as the query of a read has it. */
export interface QueriedColumn extends ColumnShape {
  /** What the query calls its table, if it has several. */
  readonly table?: string;
}

export function shapeOfColumn(shape: TableShape, column: TableColumn): ColumnShape {
  const { name, columns } = column.of === undefined ? shape : present(shape.joined?.[column.of]);
  const found = findByName(columns, columnName(column));
  if (found) return found;
  throw new RowloomError('unknown-column', `${name} has no column ${columnName(column)}.`);
}

/** In lower case, so that a native filter finds it without quotes, however it spells it. */
function aliasOf({ name }: Join): string | undefined {
  return name?.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}

export function queriedColumn(
  { joins = [] }: ReadSettings,
  shape: TableShape,
  port: TableColumn,
): QueriedColumn {
  const column = shapeOfColumn(shape, port);
  const join = joins.find((one) => joinName(one) === port.of);
  if (column.queriedAs !== undefined) return { ...column, name: column.queriedAs };
  if (!join) return joins.length > 0 ? { ...column, table: shape.name } : column;
  const table = aliasOf(join) ?? present(shape.joined?.[joinName(join)]).name;
  return { ...column, table, nullable: column.nullable || join.type === 'left' };
}

export function inQuery({ name, table }: QueriedColumn): Scalar {
  return sql.column(name, table);
}

/** Absent for a file, and if a table is yet to be created. */
export function fromOf(
  settings: ReadSettings,
  shape: TableShape,
  kind?: ConnectionKind,
): From | undefined {
  const { sql: query, joins = [], columns } = settings;
  const shapeOf = (join: Join): TableShape => present(shape.joined?.[joinName(join)]);
  if ([shape, ...joins.map(shapeOf)].some(({ planned, file }) => planned || file)) return undefined;
  if (query !== undefined) return fromNative(outlineOfQuery(query, kind));
  const tableOf = ({ schema, name }: TableShape, as?: string): From =>
    fromTable({ schema, name }, as);
  const portIn = (port: string): Scalar =>
    inQuery(queriedColumn(settings, shape, present(columns.find(({ name }) => name === port))));
  return joins.reduce(
    (left: From, join) => ({
      kind: 'join',
      type: join.type,
      left,
      right: tableOf(shapeOf(join), aliasOf(join)),
      on: sql.and(join.on.map((pair) => sql.equal(portIn(pair.left), portIn(pair.right)))),
    }),
    tableOf(shape),
  );
}
