import { type LookupCondition, type LookupNode, tableLabel } from '@rowloom/mapping';
import { type Ordering, sql } from '@rowloom/sql';
import { commonType, present } from '@rowloom/values';
import { errorOf, type Flow, firstError } from '../flow.ts';
import { convert } from '../lowering/convert.ts';
import { widest } from '../lowering/from-text.ts';
import type { NodeCompiler, NodeContext } from '../node-context.ts';
import { holds, type Matches, onePerInput, onePerKey, type Test } from '../reading/one-match.ts';
import { isUniqueBy, readTable } from '../reading/read-table.ts';
import { keyText } from '../reading/repeated-keys.ts';

export const lookup: NodeCompiler<LookupNode> = {
  compile(node, context, inputs) {
    const { graph, draft } = context;
    const input = present(inputs[0]);
    const equalities = node.conditions.filter(({ operator }) => operator === '=');
    const table = readTable(node, context, {
      role: 'lookup',
      isUsed: (port) =>
        context.isLinked(port) ||
        port === node.orderBy ||
        node.conditions.some(({ column }) => column === port),
      wanted: new Map(
        equalities.map((condition) => [
          condition.column,
          present(input.ports.get(condition.input)),
        ]),
      ),
    });
    const tests = node.conditions.map((condition) => testOf(condition, table, input, context));
    // An unreadable row might have been the match, so it fails the run even if nothing matches it.
    const tableError = context.errorColumn(
      table.stream,
      firstError([table.error, errorOf(tests.map(({ column }) => column))]),
    );
    const rows = table.stream.relation();
    if (tableError) draft.divertBadRows(rows, table.stream.identity, tableError);

    const keyColumns = node.columns.filter(({ name }) =>
      equalities.some(({ column }) => column === name),
    );
    const order = orderOf(node, table, context);
    let matches: Matches = { rows, on: sql.and(tests.map(holds)) };
    if (!isUniqueBy(context.shape, keyColumns)) {
      matches =
        equalities.length === tests.length
          ? onePerKey(graph, rows, tests, order)
          : onePerInput(graph, rows, input.stream.relation(), tests, order);
    }
    input.stream.extend((relation) => graph.join('left', relation, matches.rows, matches.on));

    const errors = [input.error, errorOf(tests.map((test) => test.input))];
    if (node.onMultiple === 'error' && matches.ambiguous) {
      const scope = context.scope(
        input.stream,
        node.conditions.map((condition) => condition.input).join(', '),
      );
      const reason = `matches more than one row of ${node.sql === undefined ? tableLabel(node) : 'the query'}`;
      errors.push(
        sql.when(matches.ambiguous, scope.error(reason, keyText(tests.map((test) => test.input)))),
      );
    }
    const ports = new Map([...input.ports, ...table.ports]);
    return [{ ...input, ports, error: context.errorColumn(input.stream, firstError(errors)) }];
  },
};

function testOf(condition: LookupCondition, table: Flow, input: Flow, context: NodeContext): Test {
  const column = present(table.ports.get(condition.column));
  const value = present(input.ports.get(condition.input));
  const type = widest(present(commonType(column.type, value.type)));
  const [tableScope, inputScope] = [
    context.scope(table.stream, condition.column),
    context.scope(input.stream, condition.input),
  ];
  return {
    column: tableScope.bind(convert(column, type, tableScope)),
    operator: condition.operator,
    input: inputScope.bind(convert(value, type, inputScope)),
  };
}

/** The order in which the match to take comes first. */
function orderOf(node: LookupNode, table: Flow, context: NodeContext): Ordering[] {
  const descending = node.onMultiple === 'last';
  const values = orderingPorts(node, context).map((port) => present(table.ports.get(port)).scalar);
  return [...values, table.stream.identity.ordinal].map((value) => ({ value, descending }));
}

/** As in PowerCenter: the columns of the conditions, then the others. A query may bring its own order. */
function orderingPorts(node: LookupNode, { shape }: NodeContext): string[] {
  if (node.onMultiple === 'any' || node.onMultiple === 'error') return [];
  if (node.orderBy === undefined && endsInOrderBy(node.sql ?? '')) return [];
  const leading =
    node.orderBy === undefined ? node.conditions.map(({ column }) => column) : [node.orderBy];
  // Nothing after a unique column can change the order, so nothing after it need be read.
  const unique = node.columns.findIndex((column) => isUniqueBy(shape, [column]));
  const others = node.columns.slice(0, unique < 0 ? undefined : unique + 1).map(({ name }) => name);
  return [...new Set([...leading, ...others])];
}

function endsInOrderBy(query: string): boolean {
  let depth = 0;
  for (const [token] of query.matchAll(
    /'[^']*'|"[^"]*"|--.*|\/\*[\s\S]*?\*\/|[()]|\border\s+by\b/gi,
  )) {
    if (token === '(') depth++;
    else if (token === ')') depth--;
    else if (depth === 0 && /^order/i.test(token)) return true;
  }
  return false;
}
