import { Cluster, Folder, type Routine, STATE_TABLE, type TableEntry } from '@rowloom/connectors';
import { type ConnectionSettings, findByName, type Grid, type TableShape } from '@rowloom/mapping';
import { fields, fromTable, Printer, select, sql } from '@rowloom/sql';
import { type Cell, formatType, present, STRING } from '@rowloom/values';
import { describeIn } from './catalogue.ts';
import type { NamedCluster } from './engines/cluster-work.ts';
import { readFileRows } from './files/file-rows.ts';
import { type FileRequest, shapeToDesign } from './files/file-shape.ts';
import { withNeededScales } from './needed-scales.ts';
import { type Reader, withReaders } from './readers.ts';

export type { Routine, TableEntry };

export interface ConnectionRequest {
  readonly connection: string;
  readonly settings: ConnectionSettings;
}

export interface TableRequest extends ConnectionRequest, FileRequest {
  readonly schema?: string;
  readonly table: string;
  /** A query to describe in place of the table. */
  readonly sql?: string;
  /** Looks at the first values of the decimals that declare no scale. */
  readonly isSampled?: boolean;
}

export interface TablePage extends Grid {
  readonly total: number;
  /** A file has rows beyond those that were counted. */
  readonly hasMore?: boolean;
}

function browsing<T>(
  { connection, settings }: ConnectionRequest,
  work: (session: Reader) => Promise<T>,
): Promise<T> {
  return withReaders({ connections: { [connection]: settings } }, (readers) =>
    readers.with(connection, work),
  );
}

function folderOf({ connection, settings }: ConnectionRequest): Folder | undefined {
  return settings.kind === 'file' ? new Folder(connection, settings) : undefined;
}

export function listRoutines(request: ConnectionRequest): Promise<Routine[]> {
  return browsing(request, (session) => session.listRoutines());
}

export async function listTables(request: ConnectionRequest): Promise<TableEntry[]> {
  const folder = folderOf(request);
  if (folder) return folder.files().map((name) => ({ name, kind: 'file' }));
  return browsing(request, async (session) =>
    (await session.listTables()).filter(({ name }) => name.toLowerCase() !== STATE_TABLE),
  );
}

/** For designing with. A column that declares no type gets one from its first values. */
export function describeTable(request: TableRequest): Promise<TableShape> {
  const folder = folderOf(request);
  if (folder) return shapeToDesign(folder, request);
  return browsing(request, async (session) => {
    const declared = await describeIn(session, request, true);
    const shape = request.isSampled ? await withNeededScales(session, declared) : declared;
    if (request.sql !== undefined || !shape.columns.some(({ untyped }) => untyped)) return shape;
    const rows = new Printer(session.dialect).query(select({ from: fromTable(shape) }));
    const { columns: proposed } = await session.describeQuery(rows, true);
    const columns = shape.columns.map((column) => ({
      ...column,
      type: (column.untyped && findByName(proposed, column.name)?.type) || column.type,
    }));
    return { ...shape, columns };
  });
}

type PageRequest = TableRequest & { readonly offset: number; readonly limit: number };

/** Counting takes reading, so it stops this far beyond the page. */
const COUNTED_AHEAD = 100_000;

async function readFilePage(
  folder: Folder,
  { table, format, columns, offset, limit }: PageRequest,
): Promise<TablePage> {
  const { settings, fields: proposed } = present(
    (await shapeToDesign(folder, { table, format, columns })).file,
  );
  const layout = {
    settings,
    fields: proposed.map((field) => ({ ...field, type: STRING, dateFormat: undefined })),
  };
  const countsUpTo = offset + COUNTED_AHEAD;
  const { rows, total } = await readFileRows(folder, table, layout, { offset, limit, countsUpTo });
  return {
    columns: proposed.map(({ name }) => ({ name, type: 'string' })),
    rows: rows.map((values) => ({ values })),
    total,
    hasMore: total > countsUpTo,
  };
}

/** Rows of a table as the database gives them, in the order of its primary key, or those of a file as they are written. */
export function readTablePage(request: PageRequest): Promise<TablePage> {
  const folder = folderOf(request);
  if (folder) return readFilePage(folder, request);
  return browsing(request, async (session) => {
    const shape = await describeIn(session, request);
    const printer = new Printer(session.dialect);
    const from = fromTable({ schema: shape.schema, name: shape.name });
    const { limit, offset } = request;
    const columns = fields(...shape.columns.map(({ name }) => name));
    const rows = await session.query(
      printer.query(select({ columns, from, orderBy: fields(...shape.primaryKey), limit, offset })),
    );
    const [[total] = []] = await session.query(
      printer.query(select({ columns: [{ value: sql.call('countRows') }], from })),
    );
    return {
      columns: shape.columns.map(({ name, type }) => ({ name, type: formatType(type) })),
      rows: rows.map((values) => ({ values })),
      total: Number(total),
    };
  });
}

/** The greatest value of a column, as the database spells it. */
export function readGreatest(request: TableRequest & { readonly column: string }): Promise<Cell> {
  return browsing(request, async (session) => {
    const { schema, table: name, column } = request;
    const query = select({
      columns: [{ value: sql.call('max', sql.column(column)) }],
      from: fromTable({ schema, name }),
    });
    const [[greatest = null] = []] = await session.query(new Printer(session.dialect).query(query));
    return greatest;
  });
}

/** Those of a Trino cluster that lead to PostgreSQL. */
export async function listCatalogues({ name, settings }: NamedCluster): Promise<string[]> {
  const cluster = await Cluster.open(name, settings);
  await cluster.checkWorkSchema();
  return cluster.catalogues();
}
