import { DATABASE_MISSING, type Session } from '@rowloom/connectors';
import { didYouMean } from '@rowloom/expression';
import {
  type Analysis,
  columnName,
  findByName,
  inputPorts,
  isSameTable,
  isTableNode,
  type TableNode,
  type TableShape,
  tableLabel,
  typeOf,
} from '@rowloom/mapping';
import {
  canConvert,
  codeOf,
  type Diagnostic,
  formatType,
  groupBy,
  RowloomError,
  toDiagnostic,
} from '@rowloom/values';
import { atNode, connectorIn, type Environment, withReader } from './environment.ts';

export interface Described {
  readonly catalogue: Map<string, TableShape | undefined>;
  /** At most one for each node, which then has no entry in the catalogue. */
  readonly problems: Diagnostic[];
}

/** Asks the databases what the tables of some nodes look like now, and checks the nodes against that. */
export async function describeTables(
  analysis: Analysis,
  names: ReadonlySet<string>,
  environment: Environment,
): Promise<Described> {
  const all = [...analysis.nodes.values()].map(({ node }) => node).filter(isTableNode);
  const willCreate = (node: TableNode): boolean =>
    node.kind !== 'source' &&
    all.some((one) => one.kind === 'target' && one.createTable && isSameTable(one, node));
  const described: Described = { catalogue: new Map(), problems: [] };

  const describeAll = async (
    nodes: readonly TableNode[],
    session: Session | undefined,
    failure?: unknown,
  ): Promise<void> => {
    const shapes = new Map<string, TableShape | undefined>();
    for (const node of nodes) {
      try {
        if (!session && !(codeOf(failure) === DATABASE_MISSING && willCreate(node))) throw failure;
        const key = JSON.stringify([node.schema, node.table, queryOf(node)]);
        if (session && !shapes.has(key)) shapes.set(key, await describeNode(node, session));
        const shape = shapes.get(key);
        if (shape) checkColumns(node, shape, analysis);
        else if (!willCreate(node)) throw await missingTable(node, session);
        described.catalogue.set(node.name, shape);
      } catch (error) {
        described.problems.push(toDiagnostic(atNode(node.name, error)));
      }
    }
  };
  const byConnection = groupBy(
    all.filter((node) => names.has(node.name)),
    (node) => node.connection,
  );
  await Promise.all(
    [...byConnection].map(([name, nodes]) =>
      withReader(connectorIn(environment, name), (session) => describeAll(nodes, session)).catch(
        (failure) => describeAll(nodes, undefined, failure),
      ),
    ),
  );
  const order = [...analysis.nodes.keys()];
  described.problems.sort((a, b) => order.indexOf(a.node ?? '') - order.indexOf(b.node ?? ''));
  return described;
}

function queryOf(node: TableNode): string | undefined {
  return 'sql' in node ? node.sql : undefined;
}

function describeNode(node: TableNode, session: Session): Promise<TableShape | undefined> {
  const query = queryOf(node);
  return query === undefined
    ? session.describe({ schema: node.schema, name: node.table })
    : session.describeQuery(query);
}

export async function tableHint(session: Session | undefined, table: string): Promise<string> {
  return didYouMean(
    table,
    ((await session?.listTables()) ?? []).map(({ name }) => name),
  );
}

async function missingTable(node: TableNode, session: Session | undefined): Promise<RowloomError> {
  const advice =
    node.kind === 'target' ? ' To have the run create it, switch on "Create the table".' : '';
  const hint = (await tableHint(session, node.table)) || advice;
  const message = `Connection ${node.connection} has no table ${tableLabel(node)}.${hint}`;
  return new RowloomError('unknown-table', message, { field: 'table' });
}

function checkColumns(node: TableNode, shape: TableShape, analysis: Analysis): void {
  const unlinked =
    node.kind === 'target' ? inputPorts(analysis, node.name).filter((port) => !port.from) : [];
  const owner = queryOf(node) === undefined ? tableLabel(node) : 'The query';
  for (const port of node.columns.filter(
    ({ name }) => !unlinked.some((one) => one.name === name),
  )) {
    const name = columnName(port);
    const column = findByName(shape.columns, name);
    const refuse = (code: string, message: string): never => {
      throw new RowloomError(code, `${message} Refresh the node's columns.`, {
        port: port.name,
        field: 'columns',
      });
    };
    if (!column) {
      refuse(
        'unknown-column',
        `${owner} has no column ${name}.${didYouMean(
          name,
          shape.columns.map((one) => one.name),
        )}`,
      );
    } else if (!canConvert(typeOf(port.type), column.type)) {
      refuse(
        'type-changed',
        `The column is ${formatType(column.type)} in the database, but ${port.type} here.`,
      );
    }
  }
}
