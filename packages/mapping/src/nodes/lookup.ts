import { didYouMean, sameName } from '@rowloom/expression';
import { type DataType, familyOf, formatType } from '@rowloom/values';
import { z } from 'zod';
import {
  declaredInputs,
  inputsSchema,
  mainGroup,
  type NodeKind,
  type NodeScope,
  nodeHeader,
  type Port,
  passedOn,
} from './node-kind.ts';
import {
  checkRead,
  columnName,
  columnPorts,
  columnsSchema,
  readSettings,
  renameInFilter,
} from './table-settings.ts';
import { acceptAllPorts, type PortPair, type Wire } from './wire.ts';

export const LOOKUP_OPERATORS = ['=', '!=', '<', '<=', '>', '>='] as const;
export const MATCH_POLICIES = ['error', 'first', 'last', 'any'] as const;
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
  onMultiple: z.enum(MATCH_POLICIES),
  /** The column by which one match is the first or the last. */
  orderBy: z.string().optional(),
  inputs: inputsSchema,
  columns: columnsSchema,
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
  inputGroups: declaredInputs,
  accept(node, wire) {
    const pairs = acceptAllPorts(node, wire);
    if (node.conditions.length === 0) node.conditions = likelyConditions(node, pairs, wire);
    return pairs;
  },
  resolve(node, scope) {
    checkRead(node, scope);
    const columns = columnPorts(node.columns);
    if (node.conditions.length === 0 && columns.length > 0 && scope.inputs.length > 0) {
      scope.error('no-condition', 'Add a condition that says which row matches.', {
        field: 'conditions',
      });
    }
    for (const condition of node.conditions) checkCondition(condition, columns, scope);
    if (node.orderBy !== undefined) typeOfPort(node.orderBy, columns, 'column', scope);
    return { outputs: mainGroup([...passedOn(scope.inputs), ...columns]) };
  },
  renamePort(node, from, to) {
    renameInFilter(node, from, to);
    if (node.orderBy === from) node.orderBy = to;
    for (const condition of node.conditions) {
      if (condition.column === from) condition.column = to;
      if (condition.input === from) condition.input = to;
    }
  },
};

function typeOfPort(
  name: string,
  ports: readonly Port[],
  what: string,
  scope: NodeScope,
): DataType | undefined {
  const port = ports.find((one) => one.name === name);
  if (port) return port.type;
  const hint = didYouMean(
    name,
    ports.map((one) => one.name),
  );
  const message =
    name === '' ? `Choose the ${what} of the condition.` : `It has no ${what} ${name}.${hint}`;
  scope.error('unknown-port', message, { field: 'conditions' });
  return undefined;
}

function checkCondition(
  condition: LookupCondition,
  columns: readonly Port[],
  scope: NodeScope,
): void {
  const column = typeOfPort(condition.column, columns, 'column', scope);
  const input = typeOfPort(condition.input, scope.inputs, 'input port', scope);
  if (!column || !input) return;
  // Near 2^53 a double equals several different whole numbers.
  const inexact =
    condition.operator === '=' && (column.kind === 'double') !== (input.kind === 'double');
  if (familyOf(column) === familyOf(input) && !inexact) return;
  const sides = `${condition.column} is ${formatType(column)} and ${condition.input} is ${formatType(input)}`;
  const message = `${sides}, which cannot be matched. Give the input port the type of the column.`;
  scope.error('type-mismatch', message, { field: 'conditions' });
}

/** On the table's key if the wire has any of it, with the rest left to fill in; else on the source's key. */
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
  const sourceKey = candidates.filter(({ pair }) => pair && wire.isSourceKey(pair.output));
  const chosen = tableKey.some(({ pair }) => pair) ? tableKey : sourceKey;
  return chosen.map(({ column, pair }) => ({
    column: column.name,
    operator: '=',
    input: pair?.input ?? '',
  }));
}
