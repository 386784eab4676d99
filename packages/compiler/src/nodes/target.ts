import {
  defaultFlag,
  finalFlag,
  findPort,
  hasOverride,
  inputPorts,
  MAIN_GROUP,
  makersOf,
  type TableColumn,
  type TargetNode,
  typeOf,
  WRITE_FLAGS,
} from '@rowloom/mapping';
import { type Scalar, sql } from '@rowloom/sql';
import {
  BOOLEAN,
  FLAG_CODES,
  formatType,
  INTEGER,
  isUndeclaredDecimal,
  present,
  type RowFlag,
  STRING,
} from '@rowloom/values';
import { OPERATION } from '../change-set/fields.ts';
import { fitToColumn } from '../change-set/fit.ts';
import { fitToFile } from '../change-set/fit-to-file.ts';
import type { InstanceColumn } from '../change-set/instance.ts';
import { errorOf, type Flow, firstError, type Value } from '../flow.ts';
import { asPrinted, assign } from '../lowering/assign.ts';
import type { Scope } from '../lowering/scope.ts';
import { exactText } from '../lowering/to-text.ts';
import type { NodeCompiler, NodeContext } from '../node-context.ts';
import { readTable, shapeOfColumn } from '../reading/read-table.ts';
import { groupByKey } from '../reading/repeated-keys.ts';

export const target: NodeCompiler<TargetNode> = {
  compile(node, context, inputs) {
    const { draft, resolved, shape } = context;
    const input = present(inputs[0]);
    const { stream } = input;
    const linked = new Set(
      inputPorts(draft.analysis, node.name).flatMap((port) => (port.from ? [port.name] : [])),
    );
    const columns = node.columns
      .filter(({ name }) => linked.has(name))
      .map((port) => fitted(port, input, context));
    const flags = resolved.flags ?? new Set([defaultFlag(node)]);
    const flag = flagOf(node, input);
    const is = (code: number): Scalar => sql.equal(flag, sql.integer(code));

    const upserts = node.updateElseInsert && flags.has('update');
    const isPresent = upserts ? keyIsPresent(node, columns, input, context) : undefined;
    const inserts = isPresent
      ? sql.or([is(OPERATION.insert), sql.and([is(OPERATION.update), sql.not(isPresent)])])
      : is(OPERATION.insert);
    const error = firstError([
      input.error,
      ...writingErrors(columns, { is, inserts, isOverridden: hasOverride(node) }, input, context),
    ]);

    const table = { schema: shape.schema, name: shape.name };
    const keyPorts = node.columns.filter((column) => column.key);
    const isKeyed = keyPorts.every(({ name }) => linked.has(name));
    const operation = upserts
      ? sql.when(is(OPERATION.update), sql.integer(OPERATION.upsert), flag)
      : flag;
    const instance = {
      node,
      shape,
      table,
      columns,
      flags,
      stream,
      database: context.resolved.connection?.kind,
      tableKey: JSON.stringify([node.connection, table.schema, table.name]),
      key: isKeyed ? columns.filter(({ port }) => port.key).map(({ column }) => column) : [],
      operation: stream.define('operation', INTEGER, operation),
      keyIsPresent: isPresent,
      error: context.errorColumn(stream, error),
    };
    draft.instances.push(instance);
    // A preview shows the values as they will be stored, and those that will not be as they came.
    const ports = new Map(
      columns.map(({ port, value, given }) => [
        port.name,
        shown(value, given, instance.error, is(OPERATION.reject)),
      ]),
    );
    return [{ stream, ports, flag, error: instance.error }];
  },
};

function flagOf(node: TargetNode, { flag, stream }: Flow): Scalar {
  const codeOf = (one: RowFlag): Scalar => sql.integer(FLAG_CODES[one]);
  if (node.treatRowsAs || !flag)
    return codeOf(finalFlag(node, node.treatRowsAs ?? defaultFlag(node)));
  const changes = WRITE_FLAGS.filter((one) => finalFlag(node, one) !== one).map((one) => ({
    when: sql.equal(flag, codeOf(one)),
    result: codeOf(finalFlag(node, one)),
  }));
  return changes.length > 0 ? stream.define('flag', INTEGER, sql.cases(changes, flag)) : flag;
}

function shown(value: Value, given: Value, error: Scalar | undefined, rejected: Scalar): Value {
  const unwritten = error ? sql.or([sql.notNull(error), rejected]) : rejected;
  return {
    scalar: sql.when(
      unwritten,
      exactText(given.scalar, given.type),
      exactText(value.scalar, value.type),
    ),
    type: STRING,
  };
}

function fitted(port: TableColumn, input: Flow, context: NodeContext): InstanceColumn {
  const { analysis } = context.draft;
  const shape = shapeOfColumn(context.shape, port);
  const given = present(input.ports.get(port.name));
  const feeder = findPort(context.resolved.inputs, { group: MAIN_GROUP, port: port.name })?.from;
  const makers = makersOf(analysis, present(feeder));
  const scope = context.scope(input.stream, port.name);
  return {
    port,
    given,
    makers,
    column: shape.name,
    stored: shape.type,
    value: fitToFile(
      fitToColumn(asDefined(given, port, context, scope), shape, scope),
      shape.name,
      context.shape.output,
      scope,
    ),
    required: !shape.nullable,
    isClock: makers.some(
      (maker) => findPort(analysis.nodes.get(maker.node)?.outputs, maker)?.isClock,
    ),
  };
}

/** PowerCenter converts a value to the type of the target's definition, before the database sees it. */
function asDefined(given: Value, port: TableColumn, context: NodeContext, scope: Scope): Value {
  const type = typeOf(port.type);
  if (!scope.conversions || isUndeclaredDecimal(type)) return given;
  const defined = context.counted(assign(given, type, scope), port.name, scope.stream);
  return context.shape.output && type.kind === 'double' ? asPrinted(defined, type, scope) : defined;
}

/** A delete needs only its key to fit, and a reject nothing. An override may well make a value of NULL. */
function writingErrors(
  columns: readonly InstanceColumn[],
  {
    is,
    inserts,
    isOverridden,
  }: { is(code: number): Scalar; inserts: Scalar; isOverridden: boolean },
  { stream }: Flow,
  context: NodeContext,
): (Scalar | undefined)[] {
  const writes = sql.or([is(OPERATION.insert), is(OPERATION.update)]);
  const only = (condition: Scalar, error: Scalar | undefined): Scalar | undefined =>
    error && sql.when(condition, error);
  const nulls = columns
    .filter(({ required }) => required)
    .map(({ port, value }) => {
      const error = context
        .scope(stream, port.name)
        .error('is not allowed, because the column is NOT NULL', value);
      return sql.when(
        sql.and([sql.isNull(value.scalar), port.key || isOverridden ? inserts : writes]),
        error,
      );
    });
  const missing = context.shape.columns
    .filter((one) => !one.nullable && !one.hasDefault && !one.generated)
    .find(({ name }) => !columns.some(({ column }) => column === name))?.name;
  const nothing = { scalar: sql.nothing(STRING), type: STRING };
  const reason = 'is not allowed: the column is NOT NULL, and nothing is linked to it';
  return [
    only(
      sql.not(is(OPERATION.reject)),
      errorOf(columns.filter(({ port }) => port.key).map(({ value }) => value)),
    ),
    only(writes, errorOf(columns.filter(({ port }) => !port.key).map(({ value }) => value))),
    ...nulls,
    missing === undefined
      ? undefined
      : sql.when(inserts, context.scope(stream, missing).error(reason, nothing)),
  ];
}

/** For update else insert: whether the table has the row's key before the run. */
function keyIsPresent(
  node: TargetNode,
  columns: readonly InstanceColumn[],
  { stream }: Flow,
  context: NodeContext,
): Scalar {
  const { graph, draft } = context;
  const key = columns.filter(({ port }) => port.key);
  const ports = key.map(({ port, value }) => ({ ...port, type: formatType(value.type) }));
  const table = readTable(
    { connection: node.connection, table: node.table, columns: ports },
    context,
    {
      role: 'lookup',
      isUsed: () => true,
      wanted: new Map(key.map(({ port, value }) => [port.name, value])),
    },
  );
  if (table.error) draft.divertBadRows(table.stream.relation(), table.stream.identity, table.error);
  const stored = groupByKey(graph, table.stream.relation(), [...table.ports.values()]);
  stream.extend((rows) =>
    graph.join('left', rows, stored.rows, stored.matches(key.map(({ value }) => value))),
  );
  return stream.define('present', BOOLEAN, sql.notNull(stored.count));
}
