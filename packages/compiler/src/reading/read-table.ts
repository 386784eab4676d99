import {
  type ColumnShape,
  cursorOf,
  filtersOf,
  type ReadSettings,
  type TableColumn,
  type TableShape,
  typeOf,
} from '@rowloom/mapping';
import { type Scalar, sql } from '@rowloom/sql';
import {
  BIGINT,
  BOOLEAN,
  type DataType,
  familyOf,
  holds,
  isWhole,
  present,
  STRING,
} from '@rowloom/values';
import { type Flow, firstError, type Value } from '../flow.ts';
import { assign } from '../lowering/assign.ts';
import { convert, truthOf, withoutPadding } from '../lowering/convert.ts';
import { fromText } from '../lowering/from-text.ts';
import type { Scope } from '../lowering/scope.ts';
import type { NodeContext } from '../node-context.ts';
import { ref } from '../operator-graph.ts';
import type { Narrowing, Read, ReadColumn } from '../plan.ts';
import { Stream } from '../stream.ts';
import { FileRemarks } from './file-values.ts';
import { fromOf, type QueriedColumn, queriedColumn, shapeOfColumn } from './from-clause.ts';
import { isSearchable, supersetOf } from './pushdown.ts';
import { cursorValue, measureGreatest, windowInDatabase, withinWindow } from './window.ts';

export interface ReadRequest {
  readonly role: Read['role'];
  /** Whether a value of the port that cannot be read makes its row bad. */
  isUsed(port: string): boolean;
  /** Only rows in which each of these ports equals some row's value are needed. */
  readonly wanted?: ReadonlyMap<string, Value>;
}

export interface ReadFlow extends Flow {
  /** The first error in reading some ports. */
  errorsIn(ports: string[]): Scalar | undefined;
}

interface Fetched {
  readonly port: TableColumn;
  readonly shape: QueriedColumn;
  readonly column: ReadColumn;
}

export { shapeOfColumn };

/** Whether the table cannot have two rows that Rowloom sees as equal in these columns. */
export function isUniqueBy(shape: TableShape, columns: readonly TableColumn[]): boolean {
  // A join may repeat the rows of each of its tables.
  if (shape.joined) return false;
  const faithful = columns.flatMap((column) => {
    const found = shapeOfColumn(shape, column);
    const isFaithful = !found.nullable && found.enforced && holds(typeOf(column.type), found.type);
    return isFaithful ? [found.name] : [];
  });
  return shape.uniqueKeys.some((key) => key.every((name) => faithful.includes(name)));
}

/** Adds the read of a table or query to the stage, and returns its typed and filtered rows. */
export function readTable(
  settings: ReadSettings,
  context: NodeContext,
  request: ReadRequest,
): ReadFlow {
  const { draft, graph, shape } = context;
  const fetched = settings.columns.map((port) =>
    fetch(port, queriedColumn(settings, shape, port), context),
  );
  const ordinal = graph.column('row', BIGINT);
  const remarks = new FileRemarks(context);
  const columns = [...fetched.map(({ column }) => column), ...remarks.columns];
  const id = graph.scan([ordinal, ...columns]);
  const key = fetched.filter(({ port }) => port.key).map(({ column }) => column);
  const position =
    draft.origins.push({
      node: context.name,
      rows: id,
      ordinal: ordinal.name,
      key,
      feeders: [],
      parents: [],
    }) - 1;
  const stream = new Stream(graph, { origin: position, ordinal: ref(ordinal), dense: id }, id);
  draft.reads.push({
    id,
    node: context.name,
    connection: settings.connection,
    role: request.role,
    from: fromOf(settings, shape, context.resolved.connection?.kind),
    file: remarks.file,
    where: whereOf(settings, fetched, context),
    columns,
    ordinal: ordinal.name,
    narrowings: settings.sql === undefined ? narrowingsOf(fetched, request) : [],
  });

  if (remarks.isCut)
    draft.cuts.push({
      stream: stream.fork(),
      place: `the ends of the rows of ${context.name}`,
      isCut: remarks.isCut,
    });

  const values = new Map<string, Value>();
  const rowError = remarks.rowError(context.scope(stream));
  for (const one of fetched) {
    const origin = request.role === 'source' ? { source: id, key: one.column.name } : undefined;
    const scope = context.scope(stream, one.port.name);
    const value = remarks.valueOf(one.column, typeOf(one.port.type), scope, () =>
      typed(one, origin, scope),
    );
    values.set(one.port.name, scope.bind({ ...value, error: firstError([rowError, value.error]) }));
  }
  const ports = new Map([...values].map(([name, value]) => [name, { ...value, error: undefined }]));
  const kept = filtered(settings, { stream, ports: values }, context);
  const errorsIn = (names: string[]): Scalar | undefined =>
    context.errorColumn(
      kept,
      firstError([rowError, ...names.map((name) => values.get(name)?.error)]),
    );
  const used = [...ports.keys()].filter(request.isUsed);
  const unlinkedError = used.length === 0 ? errorsIn([...ports.keys()]) : undefined;
  return { stream: kept, ports, error: errorsIn(used), unlinkedError, errorsIn };
}

function fetch(port: TableColumn, shape: QueriedColumn, { graph }: NodeContext): Fetched {
  const stored = shape.type;
  const arrivesTyped =
    shape.enforced && stored.kind !== 'binary' && holds(typeOf(port.type), stored);
  const column = graph.column(
    port.name,
    arrivesTyped || stored.kind === 'string' ? stored : STRING,
  );
  return { port, shape, column: { ...column, column: shape.name, table: shape.table, stored } };
}

/** What the port's type would round or cut is an error, unless the mapping has PowerCenter's conversions. */
function typed({ port, shape, column }: Fetched, origin: Value['origin'], scope: Scope): Value {
  const type = typeOf(port.type);
  const isText = column.type.kind === 'string';
  const raw: Value = {
    scalar: ref(column),
    type: isText && !shape.enforced ? STRING : column.type,
    origin,
  };
  if (column.type.kind === 'string' && type.kind === 'string') {
    return column.type.padded || type.padded ? withoutPadding(raw) : raw;
  }
  if (!isText) return convert(raw, type, scope);
  const isLenient = scope.conversions !== undefined && familyOf(type) === 'number';
  if (isLenient && port.stored && typeOf(port.stored).kind === 'string')
    return { ...assign(raw, type, scope), origin };
  return { ...fromText(raw, type, scope, !(isLenient && isWhole(type))), origin };
}

function whereOf(
  settings: ReadSettings,
  fetched: readonly Fetched[],
  context: NodeContext,
): Scalar[] {
  const { expressions } = context.resolved;
  const columnOf = (name: string): QueriedColumn =>
    present(fetched.find(({ port }) => port.name === name)?.shape);
  const filters = filtersOf(settings).flatMap(({ field, text, isSql }) =>
    isSql
      ? sql.native(text)
      : (supersetOf(present(expressions.get(field)), columnOf, context.draft.constants) ?? []),
  );
  const [cursor, window] = [cursorOf(settings), context.window];
  return cursor && window
    ? [...filters, ...windowInDatabase(cursor, window, columnOf(cursor.port.name))]
    : filters;
}

function keeping(
  { scalar, error }: Pick<Value, 'scalar' | 'error'>,
  stream: Stream,
  context: NodeContext,
): Stream {
  const isSimple = scalar.kind === 'isNull' && scalar.operand.kind === 'column';
  const condition = isSimple ? scalar : stream.define('filter', BOOLEAN, scalar);
  return present(context.split(stream, [condition], error).streams[0]);
}

function filtered(settings: ReadSettings, flow: Flow, context: NodeContext): Stream {
  let { stream } = flow;
  for (const { field } of filtersOf(settings).filter(({ isSql }) => !isSql))
    stream = keeping(truthOf(context.expression(field, { ...flow, stream })), stream, context);
  const [cursor, window] = [cursorOf(settings), context.window];
  if (!cursor || !window) return stream;
  const value = cursorValue(cursor, { ...flow, stream }, context);
  stream = keeping(withinWindow(value, window), stream, context);
  measureGreatest(value, window, stream.relation(), context);
  return stream;
}

function narrowingsOf(fetched: readonly Fetched[], { wanted }: ReadRequest): Narrowing[] {
  return fetched.flatMap(({ port, shape }) => {
    const origin = wanted?.get(port.name)?.origin;
    const form = keyFormOf(shape, typeOf(port.type));
    return origin && form ? [{ column: shape.name, form, ...origin }] : [];
  });
}

export function keyFormOf(column: ColumnShape, portType: DataType): Narrowing['form'] | undefined {
  if (column.respelledAs === 'uuid' && portType.kind === 'string') return 'uuid';
  if (!isSearchable(column, portType)) return undefined;
  return column.type.kind === 'string' ? 'text' : 'whole';
}
