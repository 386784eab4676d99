import { didYouMean, foldName } from '@rowloom/expression';
import { familyOf } from '@rowloom/values';
import { z } from 'zod';
import { nameSchema, typeOf } from '../files/names.ts';
import type { TableNode } from './index.ts';
import type { NodeScope } from './node-kind.ts';
import type { SourceNode } from './source.ts';
import { filtersOf, type TableColumn, tableSettings } from './table-settings.ts';

export const TABLE_JOIN_TYPES = ['inner', 'left'] as const;

const MAX_JOINS = 60;
const PLACE = { field: 'joins' };

const joinSchema = z.strictObject({
  schema: tableSettings.schema,
  table: z.string(),
  /** What columns and a native filter call it. Its table, when absent. */
  name: nameSchema.optional(),
  /** `left` also keeps the rows that have no partner in this table. */
  type: z.enum(TABLE_JOIN_TYPES),
  /** Ports that must be equal: `left` of a table before this one, and `right` of this one. */
  on: z.array(z.strictObject({ left: z.string(), right: z.string() })),
});

export const joinsSchema = z
  .array(joinSchema)
  .max(MAX_JOINS, `A source joins at most ${MAX_JOINS} tables`);

export type Join = z.infer<typeof joinSchema>;

export function joinName({ name, table }: Join): string {
  return name ?? table;
}

/** @param table the name of a join, or nothing for the node's own table */
export function columnsOfTable<Column extends TableColumn>(
  columns: readonly Column[],
  table?: string,
): Column[] {
  return columns.filter(({ of }) => of === table);
}

/** The columns of the tables that come before a join. */
export function columnsBefore({ columns, joins = [] }: SourceNode, index: number): TableColumn[] {
  const earlier = joins.slice(0, index).map(joinName);
  return columns.filter(({ of }) => of === undefined || earlier.includes(of));
}

/** A node once for each of its tables, with the columns of that table. Its own comes first. */
export function eachTableOf(node: TableNode): [TableNode, ...TableNode[]] {
  if (node.kind !== 'source' || !node.joins?.length) return [node];
  const { kind, name, connection, joins, columns } = node;
  const joined = joins.map((join) => {
    const { schema, table } = join;
    return {
      kind,
      name,
      connection,
      schema,
      table,
      columns: columnsOfTable(columns, joinName(join)),
    };
  });
  return [{ ...node, joins: undefined, columns: columnsOfTable(columns) }, ...joined];
}

/** A column of a table that may have no partner can be NULL, whatever the table says. */
export function asJoined(node: SourceNode): SourceNode {
  const optional = (node.joins ?? []).filter(({ type }) => type === 'left').map(joinName);
  if (optional.length === 0) return node;
  const columns = node.columns.map((column) =>
    column.of !== undefined && optional.includes(column.of)
      ? { ...column, notNull: undefined }
      : column,
  );
  return { ...node, columns };
}

export function checkJoins(node: SourceNode, scope: NodeScope): void {
  const { joins = [] } = node;
  const names = joins.map(joinName);
  const stray = node.columns.find(({ of }) => of !== undefined && !names.includes(of));
  if (stray?.of !== undefined) {
    const message = `It is a column of ${stray.of}, which the source does not join.${didYouMean(stray.of, names)}`;
    scope.error('unknown-table', message, { field: 'columns', port: stray.name });
  }
  if (node.sql !== undefined && joins.length > 0)
    scope.error(
      'not-allowed-here',
      'A query cannot have joined tables. Join them in the query.',
      PLACE,
    );
  const taken = [node.table, ...names].map(foldName);
  for (const [index, join] of joins.entries()) {
    if (join.table === '') scope.error('no-table', 'Choose the table to join.', PLACE);
    else if (taken.indexOf(foldName(joinName(join))) <= index)
      scope.error(
        'duplicate-name',
        `Two of its tables are called ${joinName(join)}. Give one another name.`,
        PLACE,
      );
    else if (join.on.length === 0) checkUnpaired(node, join, scope);
    else for (const pair of join.on) checkPair(pair, join, columnsBefore(node, index), node, scope);
  }
}

function checkUnpaired(node: SourceNode, join: Join, scope: NodeScope): void {
  const pair = `Pair a column of ${joinName(join)} with one of a table before it`;
  if (join.type === 'left')
    scope.error(
      'no-condition',
      `${pair}. A filter cannot keep the rows that have no partner.`,
      PLACE,
    );
  else if (!filtersOf(node).some(({ isSql }) => isSql))
    scope.error('no-condition', `${pair}, or write the join as a native SQL filter.`, PLACE);
}

function checkPair(
  pair: Join['on'][number],
  join: Join,
  before: readonly TableColumn[],
  { columns }: SourceNode,
  scope: NodeScope,
): void {
  const name = joinName(join);
  const left = before.find((port) => port.name === pair.left);
  const right = columnsOfTable(columns, name).find((port) => port.name === pair.right);
  if (pair.left === '' || pair.right === '')
    scope.error('no-condition', `Choose both columns of each pair that joins ${name}.`, PLACE);
  else if (!left)
    scope.error(
      'unknown-port',
      `${name} is joined on ${pair.left}, which is no port of a table before it.`,
      PLACE,
    );
  else if (!right)
    scope.error(
      'unknown-port',
      `${name} is joined on ${pair.right}, which is not one of its ports.`,
      PLACE,
    );
  else if (familyOf(typeOf(left.type)) !== familyOf(typeOf(right.type))) {
    const message = `${left.name} is ${left.type} and ${right.name} is ${right.type}, which the database may refuse to compare.`;
    scope.warn('type-mismatch', message, PLACE);
  }
}
