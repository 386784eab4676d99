import { type CallableLookup, sameName } from '@rowloom/expression';
import { canConvert, type DataType } from '@rowloom/values';
import { z } from 'zod';
import { typeOf } from '../files/names.ts';
import { lintOrder } from '../lints/lookup-order.ts';
import {
  dynamicFormulas,
  dynamicSchema,
  renameInDynamic,
  resolveDynamic,
} from './dynamic-lookup.ts';
import type { MappingNode } from './index.ts';
import { checkComparable, namedPort } from './named-ports.ts';
import {
  declaredInputs,
  hasDefault,
  inputsSchema,
  mainGroup,
  type NodeKind,
  type NodeScope,
  nodeHeader,
  type Port,
  passedOn,
  portList,
} from './node-kind.ts';
import {
  checkRead,
  columnName,
  columnPorts,
  columnSchema,
  readFormulas,
  readSettings,
} from './table-settings.ts';
import { acceptAllPorts, type PortPair, type Wire } from './wire.ts';

export const LOOKUP_OPERATORS = ['=', '!=', '<', '<=', '>', '>='] as const;
const MATCH_POLICIES = ['error', 'first', 'last', 'any', 'all'] as const;
/** Keeps the ports of a lookup's columns apart from its input ports. */
export const LOOKUP_PREFIX = 'lkp_';

const conditionSchema = z.strictObject({
  column: z.string(),
  operator: z.enum(LOOKUP_OPERATORS),
  input: z.string(),
});

export const lookupSchema = z.strictObject({
  kind: z.literal('lookup'),
  ...nodeHeader,
  ...readSettings,
  conditions: z.array(conditionSchema),
  /** Each column is converted to the type of its input before they are compared. One that does not fit matches nothing. */
  fitColumns: z.boolean().optional(),
  ignoreCase: z.boolean().optional(),
  onMultiple: z.enum(MATCH_POLICIES),
  /** The column by which one match is the first or the last, or by which all are ordered. */
  orderBy: z.string().optional(),
  /** The column that `:LKP` gives. With it, the lookup is unconnected: it is called, and has no links. */
  returns: z.string().optional(),
  /** With these, each row changes a cache of the table, which the rows after it see. */
  dynamic: dynamicSchema.optional(),
  inputs: inputsSchema,
  /** A default is a constant expression that takes the place of NULL where no row matches. */
  columns: portList(columnSchema.extend({ default: z.string().optional() })),
});

export type LookupNode = z.infer<typeof lookupSchema>;
export type LookupCondition = z.infer<typeof conditionSchema>;

export const lookup: NodeKind<LookupNode> = {
  label: 'Lookup',
  summary: 'Finds a matching row in a table',
  prefix: 'lkp',
  role: 'passive',
  create: (name) => ({
    kind: 'lookup',
    name,
    connection: '',
    table: '',
    conditions: [],
    onMultiple: 'error',
    inputs: [],
    columns: [],
  }),
  isActive: (node) => node.onMultiple === 'all' && !isUnconnected(node),
  inputGroups: (node, lists) => (isUnconnected(node) ? [] : declaredInputs(node, lists)),
  accept(node, wire) {
    const pairs = acceptAllPorts(node, wire);
    if (node.conditions.length === 0) node.conditions = likelyConditions(node, pairs, wire);
    return pairs;
  },
  resolve(node, scope) {
    checkRead(node, scope);
    const columns = columnPorts(node.columns);
    const inputs = callableOf(node)?.inputs ?? scope.inputs;
    if (
      node.conditions.length === 0 &&
      columns.length > 0 &&
      (inputs.length > 0 || isUnconnected(node))
    ) {
      scope.error('no-condition', 'Add a condition that says which row matches.', {
        field: 'conditions',
      });
    }
    for (const condition of node.conditions)
      checkCondition(condition, columns, inputs, scope, node.fitColumns);
    if (node.fitColumns && (node.dynamic || isUnconnected(node))) {
      const message = 'Only a connected lookup that is not dynamic can convert its columns.';
      scope.error('not-allowed-here', message, { field: 'conditions' });
    }
    if (node.orderBy !== undefined)
      namedPort(node.orderBy, columns, { what: 'column', field: 'orderBy' }, scope);
    const added = node.dynamic ? [resolveDynamic(node, node.dynamic, scope)] : [];
    if (node.onMultiple === 'last') lintOrder(node, scope);
    if (node.returns !== undefined) {
      checkCallable(node, inputs, scope);
      for (const { name } of [...node.inputs, ...node.columns].filter((one) =>
        hasDefault(one.default),
      ))
        scope.warn('unused-default', 'A call takes no default. Use NVL in the caller.', {
          port: name,
        });
      return { outputs: [] };
    }
    for (const column of node.columns) scope.defaultOf(column, typeOf(column.type));
    return { outputs: mainGroup([...passedOn(inputs), ...columns, ...added]) };
  },
  formulas: (node) => [...readFormulas(node), ...dynamicFormulas(node)],
  portsUsed: ({ conditions, columns, dynamic }) => [
    ...[...conditions, ...(dynamic?.associations ?? [])].map(({ input }) => input),
    ...columns.map(({ name }) => name),
  ],
  renamePort(node, from, to) {
    if (node.dynamic) renameInDynamic(node.dynamic, from, to);
    if (node.returns === from) node.returns = to;
    if (node.orderBy === from) node.orderBy = to;
    for (const condition of node.conditions) {
      if (condition.column === from) condition.column = to;
      if (condition.input === from) condition.input = to;
    }
  },
};

/** Whether a column may match values that a database would not find for it. */
export function ignoresCaseOf(
  { ignoreCase, columns }: Pick<LookupNode, 'ignoreCase' | 'columns'>,
  column: string,
): boolean {
  const isText = columns.some(
    ({ name, type }) => name === column && typeOf(type).kind === 'string',
  );
  return ignoreCase === true && isText;
}

export function isUnconnected(node: MappingNode): boolean {
  return node.kind === 'lookup' && node.returns !== undefined;
}

/** How an unconnected lookup is called. An input without a type has that of its condition's column. */
export function callableOf(node: MappingNode): CallableLookup | undefined {
  if (node.kind !== 'lookup' || node.returns === undefined) return undefined;
  const columnType = (name: string | undefined): DataType | undefined => {
    const column = node.columns.find((one) => one.name === name);
    return column && typeOf(column.type);
  };
  const inputs = node.inputs.map(({ name, type }) => {
    const compared = columnType(node.conditions.find(({ input }) => input === name)?.column);
    return {
      name,
      type: type === undefined ? compared : typeOf(type),
      isLoose: type === undefined,
    };
  });
  return {
    name: node.name,
    inputs,
    returns: { name: node.returns, type: columnType(node.returns) },
  };
}

function checkCallable(
  { returns, columns, onMultiple }: LookupNode,
  inputs: readonly Port[],
  scope: NodeScope,
): void {
  if (onMultiple === 'all')
    scope.error('not-allowed-here', 'A call gives one value, so it cannot return all matches.', {
      field: 'onMultiple',
    });
  if (columns.length > 0 && !columns.some(({ name }) => name === returns))
    scope.error('no-return', 'Choose the column that a call returns.', { field: 'returns' });
  for (const { name } of inputs.filter(({ type }) => !type))
    scope.error('untyped-input', 'Use it in a condition, or give it a type.', { port: name });
}

function checkCondition(
  condition: LookupCondition,
  columns: readonly Port[],
  inputs: readonly Port[],
  scope: NodeScope,
  isFitted = false,
): void {
  const field = 'conditions';
  const column = namedPort(condition.column, columns, { what: 'column', field }, scope);
  const input = namedPort(condition.input, inputs, { field }, scope);
  if (isFitted && column?.type && input?.type && canConvert(column.type, input.type)) return;
  checkComparable([column, input], condition.operator === '=', scope);
}

/** On the table's key if the wire has any of it, with the rest left to fill in; else on the first source's key. */
function likelyConditions(
  { columns }: LookupNode,
  pairs: readonly PortPair[],
  wire: Wire,
): LookupCondition[] {
  const candidates = columns.map((column) => ({
    column,
    pair: pairs.find(({ output }) => sameName(output, columnName(column))),
  }));
  const tableKey = candidates.filter(({ column }) => column.key);
  const [source] = pairs.flatMap(({ output }) => wire.keySourceOf(output) ?? []);
  const sourceKey = candidates.filter(
    ({ pair }) => pair && source && wire.keySourceOf(pair.output) === source,
  );
  const chosen = tableKey.some(({ pair }) => pair) ? tableKey : sourceKey;
  return chosen.map(({ column, pair }) => ({
    column: column.name,
    operator: '=',
    input: pair?.input ?? '',
  }));
}
