import { foldName, sameName } from '@rowloom/expression';
import { type Cell, groupBy, present } from '@rowloom/values';
import type { Analysis } from '../analysis/resolved.ts';
import { inputPorts } from '../editing/connect.ts';
import { typeOf } from '../files/names.ts';
import type { TableNode } from '../nodes/index.ts';
import { eachTableOf } from '../nodes/joins.ts';
import { columnName, filtersOf, type TableColumn, tableLabel } from '../nodes/table-settings.ts';
import type { TargetNode } from '../nodes/target.ts';
import { tablesOf } from '../tasks/load.ts';
import { respelled } from './exact-cell.ts';
import { type TestRows, valuesIn } from './test-file.ts';

const DEFAULT_SCHEMAS = ['public', 'main'];

export interface TestColumn {
  readonly name: string;
  readonly type: string;
  readonly notNull?: boolean;
  /** The database fills it in some inserts, with a value that the mapping does not know. */
  readonly takesDefault?: boolean;
}

/** A table, a file or the result of a query, as the nodes that use it describe it. */
export interface TestTable {
  /** What a test calls it. */
  readonly name: string;
  readonly kind: 'table' | 'file' | 'query';
  /** The same for tables of one database. */
  readonly database: string;
  /** Each node that uses it, with only this of its tables. Targets come first. */
  readonly nodes: readonly [TableNode, ...TableNode[]];
  readonly targets: readonly TargetNode[];
  readonly columns: readonly TestColumn[];
  /** The key of its targets, if they agree on one. */
  readonly primaryKey: readonly string[];
}

/** Whether a node's rows come from SQL that only its database can run. */
export function readsQuery(node: TableNode): boolean {
  return (
    node.kind !== 'target' && (node.sql !== undefined || filtersOf(node).some(({ isSql }) => isSql))
  );
}

/** Joined tables may have columns of one name, so the result of such a query goes by its ports. */
export function testColumnName(node: TableNode, column: TableColumn): string {
  return node.kind === 'source' && node.joins?.length ? column.name : columnName(column);
}

export function databaseOf({ nodes }: Analysis, node: TableNode): string {
  const facts = nodes.get(node.name)?.connection;
  return facts?.place === undefined ? node.connection : `${facts.kind}:${facts.place}`;
}

/** The same for nodes that use one table. */
export function identityOf(analysis: Analysis, node: TableNode): string {
  if (readsQuery(node)) return node.name;
  const schema = DEFAULT_SCHEMAS.some((one) => sameName(one, node.schema ?? one))
    ? ''
    : node.schema;
  return JSON.stringify([databaseOf(analysis, node), foldName(`${schema}.${node.table}`)]);
}

export function keyColumnsOf(node: TableNode): string[] {
  return node.columns.filter(({ key }) => key).map((column) => testColumnName(node, column));
}

function columnsOf(nodes: readonly TableNode[], analysis: Analysis): TestColumn[] {
  const all = nodes.flatMap((node) =>
    node.columns.map((port) => ({ node, port, name: testColumnName(node, port) })),
  );
  const inserting = nodes.filter(
    (node) =>
      node.kind === 'target' &&
      (node.updateElseInsert || (analysis.nodes.get(node.name)?.flags?.has('insert') ?? true)),
  );
  return [...groupBy(all, ({ name }) => foldName(name)).values()].map((uses) => {
    const [{ node, port, name }] = uses;
    const isSetBy = (target: TableNode): boolean =>
      inputPorts(analysis, target.name).some(
        (input) =>
          input.from && uses.some((use) => use.node === target && use.port.name === input.name),
      );
    const takesDefault = port.hasDefault && !inserting.every(isSetBy);
    const notNull = node.kind === 'target' && port.notNull && !takesDefault;
    return { name, type: port.type, notNull, takesDefault };
  });
}

function tableOf(nodes: [TableNode, ...TableNode[]], analysis: Analysis): TestTable {
  const [first] = nodes;
  const targets = nodes.filter((node) => node.kind === 'target');
  const isFile = targets.length > 0 && analysis.nodes.get(first.name)?.connection?.kind === 'file';
  const keys = new Set(targets.map((node) => foldName(keyColumnsOf(node).join())));
  return {
    name: readsQuery(first) ? first.name : tableLabel(first),
    kind: isFile ? 'file' : readsQuery(first) ? 'query' : 'table',
    database: databaseOf(analysis, first),
    nodes,
    targets,
    columns: columnsOf(nodes, analysis),
    primaryKey: keys.size === 1 && !isFile ? keyColumnsOf(first) : [],
  };
}

function fullName({ nodes: [first] }: TestTable): string {
  return `${first.connection}:${tableLabel(first)}`;
}

/** All that a run of a mapping reads or writes. */
export function testTablesOf(analysis: Analysis): TestTable[] {
  const uses = tablesOf(analysis).flatMap((node) => (readsQuery(node) ? node : eachTableOf(node)));
  const isTarget = ({ kind }: TableNode): number => Number(kind === 'target');
  const tables = [...groupBy(uses, (node) => identityOf(analysis, node)).values()].map((nodes) =>
    tableOf(
      nodes.sort((a, b) => isTarget(b) - isTarget(a)),
      analysis,
    ),
  );
  const isShared = (table: TestTable): boolean =>
    tables.some((other) => other !== table && sameName(other.name, table.name));
  return tables.map((table) =>
    table.kind !== 'query' && isShared(table) ? { ...table, name: fullName(table) } : table,
  );
}

/** By its name, as `connection:table`, or by a node that uses it and no other. */
export function findTestTable(tables: readonly TestTable[], name: string): TestTable | undefined {
  const ways: ((table: TestTable) => boolean)[] = [
    (table) => sameName(table.name, name),
    (table) => table.kind !== 'query' && sameName(fullName(table), name),
    (table) => table.nodes.some((node) => sameName(node.name, name)),
  ];
  return ways.map((way) => tables.filter(way)).find(({ length }) => length === 1)?.[0];
}

/** Of the rows in one part of a test, those for a table, with the name that they have there. */
export function rowsFor<Rows>(
  part: Readonly<Record<string, Rows>> | undefined,
  table: TestTable,
  tables: readonly TestTable[],
): [name: string, rows: Rows] | undefined {
  return Object.entries(part ?? {}).find(([name]) => findTestTable(tables, name) === table);
}

export function findTestColumn(
  { columns }: Pick<TestTable, 'columns'>,
  name: string,
): TestColumn | undefined {
  return columns.find((column) => sameName(column.name, name));
}

/** The values of some of a table's columns, each in the one spelling of its type. */
export function exactRows(
  rows: TestRows,
  table: Pick<TestTable, 'columns'>,
  wanted: readonly string[],
): Cell[][] {
  const types = wanted.map((name) => typeOf(findTestColumn(table, name)?.type ?? 'string'));
  return valuesIn(rows, wanted).map((row) =>
    row.map((cell, index) => respelled(cell, present(types[index]))),
  );
}
