import { DATABASE_MISSING } from '@rowloom/connectors';
import { didYouMean } from '@rowloom/expression';
import {
  type Analysis,
  columnName,
  creatorOf,
  downstreamOf,
  eachTableOf,
  findByName,
  isSameTable,
  isTableNode,
  joinName,
  type TableAddress,
  type TableNode,
  type TableShape,
  tableLabel,
  targetsBefore,
  targetsOf,
  typeOf,
} from '@rowloom/mapping';
import {
  codeOf,
  countOf,
  type Diagnostic,
  groupBy,
  isError,
  present,
  RowloomError,
  toDiagnostic,
} from '@rowloom/values';
import { createdShape } from './created-shape.ts';
import { driftOf } from './drift.ts';
import { atNode, type Environment } from './environment.ts';
import { writtenShapes } from './file-targets/shape.ts';
import { shapeToRead } from './files/file-shape.ts';
import type { Reader, Readers } from './readers.ts';

export interface Described {
  readonly catalogue: Map<string, TableShape>;
  /** At most one for each node, which then has no entry in the catalogue. In the order of the nodes. */
  readonly problems: Diagnostic[];
  /** Changes to the tables that do not stop a load, each said once. */
  readonly notes: Diagnostic[];
}

/** Asks the databases what the tables of some nodes look like now, and checks the nodes against that. */
export async function describeTables(
  analysis: Analysis,
  names: ReadonlySet<string>,
  environment: Pick<Environment, 'connections'>,
  readers: Readers,
): Promise<Described> {
  const all = [...analysis.nodes.values()].map(({ node }) => node).filter(isTableNode);
  const searched = [...names].flatMap((name) => analysis.nodes.get(name)?.searches ?? []);
  const wanted = all.filter(({ name }) => names.has(name) || searched.includes(name));
  const tables = new Map(wanted.map((node) => [node, eachTableOf(node)]));
  const answers = new Map<TableNode, TableShape | Error>();
  await Promise.all(
    [...groupBy([...tables.values()].flat(), (node) => node.connection)].map(([name, nodes]) =>
      (environment.connections[name]?.kind === 'file' ? askFolder : ask)(readers, nodes, answers),
    ),
  );

  const written = await writtenShapes(all, environment);
  const described: Described = { catalogue: new Map(), problems: [], notes: [] };
  const checked = (node: TableNode): TableShape => {
    const settings = environment.connections[node.connection];
    const shape =
      settings?.kind === 'file' && node.kind === 'target'
        ? written(node)
        : settings?.kind === 'file'
          ? readShape(present(answers.get(node)), node, analysis)
          : shapeFrom(present(answers.get(node)), node, analysis, environment);
    const typed = typedByPorts(namedByPorts(shape, node), node);
    const creator = settings?.kind === 'file' ? undefined : creatorOf(targetsOf(analysis), node);
    const drift = driftOf(
      node,
      typed,
      analysis,
      creator && createdShape(creator, analysis, environment),
    );
    if (drift && isError(drift)) throw RowloomError.from(drift);
    if (drift && !described.notes.some(({ message }) => message === drift.message))
      described.notes.push(drift);
    return typed;
  };
  for (const [node, [own, ...others]] of tables) {
    try {
      const shape = checked(own);
      const joins = node.kind === 'source' ? (node.joins ?? []) : [];
      const joined = joins.map(
        (join, at) => [joinName(join), asJoin(() => checked(present(others[at])))] as const,
      );
      described.catalogue.set(
        node.name,
        joined.length > 0 ? { ...shape, joined: Object.fromEntries(joined) } : shape,
      );
    } catch (error) {
      described.problems.push(toDiagnostic(atNode(node.name, error)));
    }
  }
  return described;
}

/** A table that a source joins is not chosen in its field for a table. */
function asJoin(describe: () => TableShape): TableShape {
  try {
    return describe();
  } catch (error) {
    if (!(error instanceof RowloomError) || error.place.field !== 'table') throw error;
    throw new RowloomError(error.code, error.message, { field: 'joins' });
  }
}

/** Asks once for each table or query. A failure to connect is the answer for every node. */
async function ask(
  readers: Readers,
  nodes: readonly [TableNode, ...TableNode[]],
  answers: Map<TableNode, TableShape | Error>,
): Promise<void> {
  const asked = groupBy(nodes, (node) => JSON.stringify([node.schema, node.table, queryOf(node)]));
  await readers
    .with(nodes[0].connection, async (session) => {
      for (const alike of asked.values()) {
        const answer = await describeIn(session, { ...alike[0], sql: queryOf(alike[0]) }).catch(
          (error: Error) => error,
        );
        for (const node of alike) answers.set(node, answer);
      }
    })
    .catch((error: Error) => {
      for (const node of nodes) answers.set(node, error);
    });
}

async function askFolder(
  readers: Readers,
  nodes: readonly TableNode[],
  answers: Map<TableNode, TableShape | Error>,
): Promise<void> {
  for (const node of nodes.filter((one) => one.kind !== 'target')) {
    const folder = present(readers.folder(node.connection));
    answers.set(node, await shapeToRead(folder, node).catch((error: Error) => error));
  }
}

/** A file takes its place only when the run commits, so a later stage would read the old one. */
function readShape(answer: TableShape | Error, node: TableNode, analysis: Analysis): TableShape {
  const writer = targetsBefore(analysis, node.name).find((one) => isSameTable(one, node));
  if (writer) {
    const message = `${writer.name} writes this file, which appears only when the run ends. Read it in another mapping.`;
    throw new RowloomError('not-for-files', message, { field: 'table' });
  }
  if (answer instanceof Error) throw answer;
  return answer;
}

function queryOf(node: TableNode): string | undefined {
  return 'sql' in node ? node.sql : undefined;
}

export async function describeIn(
  session: Reader,
  address: TableAddress & { readonly sql?: string },
  propose = false,
): Promise<TableShape> {
  const { connection, schema, table, sql } = address;
  const shape =
    sql === undefined
      ? await session.describe({ schema, name: table })
      : await session.describeQuery(sql, propose);
  if (shape) return shape;
  const hint = didYouMean(
    table,
    (await session.listTables()).map(({ name }) => name),
  );
  const message = `Connection ${connection} has no table ${tableLabel(address)}.${hint}`;
  throw new RowloomError('unknown-table', message, { field: 'table' });
}

/** A table that is missing will do if a target is to create it, and for a source, to do so first or from its rows. */
function shapeFrom(
  answer: TableShape | Error,
  node: TableNode,
  analysis: Analysis,
  environment: Pick<Environment, 'connections'>,
): TableShape {
  if (!(answer instanceof Error)) return answer;
  const code = codeOf(answer);
  if (code !== 'unknown-table' && code !== DATABASE_MISSING) throw answer;
  const creator = creatorOf(targetsOf(analysis), node);
  const isTooEarly =
    creator &&
    node.kind === 'source' &&
    !targetsBefore(analysis, node.name).includes(creator) &&
    !changesOwnTable(node, analysis);
  if (isTooEarly) {
    const advice = `To read what ${creator.name} creates, give this source's targets a later load order.`;
    throw new RowloomError(code, `${answer.message} ${advice}`, { field: 'table' });
  }
  if (creator) return createdShape(creator, analysis, environment);
  if (node.kind !== 'target') throw answer;
  throw new RowloomError(
    code,
    `${answer.message} To have the run create it, switch on "Create the table".`,
    { field: 'table' },
  );
}

/** Such a source looks for rows to update or delete, and a table that is yet to be created has none. */
function changesOwnTable(source: TableNode, analysis: Analysis): boolean {
  const reached = downstreamOf(analysis, { node: source.name });
  return targetsOf(analysis).some(
    (target) =>
      reached.has(target.name) &&
      isSameTable(target, source) &&
      analysis.nodes.get(target.name)?.flags?.has('insert') === false,
  );
}

function typedByPorts(shape: TableShape, node: TableNode): TableShape {
  const ports = node.columns.map((port) => ({ name: columnName(port), type: port.type }));
  const columns = shape.columns.map((column) => {
    const port = column.untyped && findByName(ports, column.name);
    return port ? { ...column, type: typeOf(port.type) } : column;
  });
  return { ...shape, columns };
}

function namedByPorts(shape: TableShape, node: TableNode): TableShape {
  if (node.kind !== 'source' || !node.byPosition || node.sql === undefined) return shape;
  const refuse = (message: string): never => {
    throw new RowloomError('unknown-column', message, { field: 'sql' });
  };
  const columns = node.columns.map((port, at) => {
    const column =
      shape.columns[at] ??
      refuse(
        `The query gives ${countOf(shape.columns.length, 'column')}, and so none for ${port.name}, which is port ${at + 1}.`,
      );
    if (
      column.name === '' ||
      shape.columns.some((other) => other !== column && other.name === column.name)
    )
      refuse(
        `Column ${at + 1} of the query has no name of its own. Give it one, as in AS ${port.name}.`,
      );
    return { ...column, name: columnName(port), queriedAs: column.name };
  });
  return { ...shape, columns };
}
