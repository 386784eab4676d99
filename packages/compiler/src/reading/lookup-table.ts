import {
  changesToFit,
  findPort,
  ignoresCaseOf,
  type LookupCondition,
  type LookupNode,
  lookupOrder,
  MAIN_GROUP,
  tableLabel,
  typeOf,
} from '@rowloom/mapping';
import { type Ordering, type Scalar, sql } from '@rowloom/sql';
import { BIGINT, commonType, type DataType, present } from '@rowloom/values';
import { folded } from '../combining/compared.ts';
import { numberedPairs } from '../combining/pairs.ts';
import { errorOf, type Flow, firstError, type Value } from '../flow.ts';
import { convert } from '../lowering/convert.ts';
import { widest } from '../lowering/from-text.ts';
import type { Scope } from '../lowering/scope.ts';
import type { NodeContext } from '../node-context.ts';
import { newStream } from '../origins.ts';
import type { Relation } from '../plan.ts';
import type { Stream } from '../stream.ts';
import { holds, type Matches, onePerInput, onePerKey, type Test } from './one-match.ts';
import { oneInRange, rangeOf } from './range-match.ts';
import { isUniqueBy, readTable } from './read-table.ts';
import { keyText } from './repeated-keys.ts';

export type LookupSettings = Omit<LookupNode, 'kind' | 'inputs'>;

/** The values that are looked for, by the names that the conditions give them. */
type Inputs = ReadonlyMap<string, Value>;

/** The rows that leave a lookup, and the values of its columns in them. */
export interface Looked extends Omit<Flow, 'ports'> {
  readonly columns: ReadonlyMap<string, Value>;
  /** Where the columns take their defaults. */
  readonly isMiss: Scalar;
}

/** The table of a lookup. It is read once, and may be joined to any number of streams. */
export class LookupTable {
  /** Its columns, which a stream has once it is joined. */
  readonly flow: Flow;
  readonly #node: LookupSettings;
  readonly #context: NodeContext;
  readonly #rows: Relation;
  /** The column of each condition, in the type in which it is compared. */
  readonly #columns: readonly Value[];
  #onePerKey: Omit<Matches, 'on'> | undefined;

  constructor(
    node: LookupSettings,
    context: NodeContext,
    inputs: Inputs,
    isReturned: (port: string) => boolean,
  ) {
    this.#node = node;
    this.#context = context;
    const inputOf = ({ input }: LookupCondition): Value => present(inputs.get(input));
    this.flow = readTable(node, context, {
      role: 'lookup',
      isUsed: (port) =>
        isReturned(port) ||
        port === node.orderBy ||
        node.conditions.some(({ column }) => column === port),
      wanted: new Map(this.#searches.map((condition) => [condition.column, inputOf(condition)])),
    });
    const { stream, error } = this.flow;
    const fitted = node.conditions.map((one) => this.#fitted(one));
    this.#columns = node.conditions.map((one, at) =>
      this.#compared(one.column, present(fitted[at]), inputOf(one).type),
    );
    // An unreadable row might have been the match, so it fails the run even if nothing matches it.
    const tableError = context.errorColumn(stream, firstError([error, errorOf(this.#columns)]));
    const unfit = context.errorColumn(stream, errorOf(fitted));
    const rows = stream.relation();
    this.#rows = unfit ? context.graph.filter(rows, sql.isNull(unfit)) : rows;
    if (tableError) context.draft.divertBadRows(rows, stream.identity, tableError);
  }

  /** Adds the matching row to each row of a stream. Returns the error that this can give. */
  join(inputs: Inputs, scopeOf: (port: string) => Scope): Scalar | undefined {
    const { conditions, onMultiple, sql: query } = this.#node;
    const tests = this.#tests(inputs, scopeOf);
    const scope = scopeOf(conditions.map(({ input }) => input).join(', '));
    const { rows, on, ambiguous } = this.#matches(tests, scope.stream);
    scope.stream.extend((relation) => this.#context.graph.join('left', relation, rows, on));

    const values = tests.map(({ input }) => input);
    if (onMultiple !== 'error' || !ambiguous) return errorOf(values);
    const table = query === undefined ? tableLabel(this.#node) : 'the query';
    const error = scope.error(`matches more than one row of ${table}`, keyText(values));
    return firstError([errorOf(values), sql.when(ambiguous, error)]);
  }

  /** A row for each match, in the lookup's order, and one for a row that has none. */
  pairedWith(input: Flow): Flow {
    const context = this.#context;
    const { graph, draft } = context;
    const tests = this.#tests(input.ports, (port) => context.scope(input.stream, port));
    const error = firstError([input.error, errorOf(tests.map((test) => test.input))]);
    const flow = context.goodRows({ ...input, error });
    const { stream } = flow;
    const { rows, start, place } = numberedPairs(graph, stream, {
      rows: this.#rows,
      ordinal: this.flow.stream.identity.ordinal,
      key: tests.filter(({ operator }) => operator === '=').map(({ column }) => column),
      order: this.#order(),
    });
    const ordinal = graph.define('row', BIGINT, sql.plus(start, place));
    const pairs = graph.project(
      graph.join('left', stream.relation(), rows, sql.and(tests.map(holds))),
      [ordinal],
    );
    return {
      ...flow,
      stream: newStream(draft, {
        rows: pairs,
        ordinal,
        isSpread: true,
        parents: [stream.identity],
      }),
    };
  }

  #tests(inputs: Inputs, scopeOf: (port: string) => Scope): Test[] {
    return this.#node.conditions.map(({ operator, input }, index): Test => {
      const [column, scope] = [present(this.#columns[index]), scopeOf(input)];
      const value = convert(present(inputs.get(input)), widest(column.type), scope);
      return { column, operator, input: this.#folded(value, scope), port: input };
    });
  }

  get #equalities(): LookupCondition[] {
    return this.#node.conditions.filter(({ operator }) => operator === '=');
  }

  /** The conditions by which the table's own values are found. */
  get #searches(): LookupCondition[] {
    return this.#equalities.filter(
      (one) => !this.#typeToFit(one) && !ignoresCaseOf(this.#node, one.column),
    );
  }

  #folded(value: Value, scope: Scope): Value {
    return folded(scope.bind(value), this.#node.ignoreCase, scope);
  }

  /** The type of the input, if the column is to be converted to that and may be changed by it. */
  #typeToFit({ column, input }: LookupCondition): DataType | undefined {
    if (!this.#node.fitColumns) return undefined;
    const own = typeOf(present(this.#node.columns.find(({ name }) => name === column)).type);
    const type = findPort(this.#context.resolved.inputs, { group: MAIN_GROUP, port: input })?.type;
    return type && changesToFit(own, type) ? type : undefined;
  }

  #fitted(condition: LookupCondition): Value {
    const column = present(this.flow.ports.get(condition.column));
    const type = this.#typeToFit(condition);
    const scope = this.#context.scope(this.flow.stream, condition.column);
    return type ? scope.bind(convert(column, type, scope)) : column;
  }

  #compared(port: string, { error: _, ...column }: Value, inputType: DataType): Value {
    const scope = this.#context.scope(this.flow.stream, port);
    const type = widest(present(commonType(column.type, inputType)));
    return this.#folded(convert(column, type, scope), scope);
  }

  #matches(tests: readonly Test[], stream: Stream): Matches {
    const { graph, shape } = this.#context;
    const equalities = this.#equalities;
    const key = this.#node.columns.filter(({ name }) =>
      this.#searches.some((one) => one.column === name),
    );
    const on = sql.and(tests.map(holds));
    if (isUniqueBy(shape, key)) return { rows: this.#rows, on };
    const range = rangeOf(tests);
    if (range)
      return oneInRange(
        graph,
        { rows: this.#rows, ordinal: this.flow.stream.identity.ordinal },
        stream,
        range,
        this.#order(),
      );
    if (equalities.length < tests.length)
      return onePerInput(graph, this.#rows, stream.relation(), tests, this.#order());
    this.#onePerKey ??= onePerKey(graph, this.#rows, this.#columns, this.#order());
    return { ...this.#onePerKey, on };
  }

  /** The order in which the match to take comes first. */
  #order(): Ordering[] {
    const node = this.#node;
    const { ports, stream } = this.flow;
    const columns = lookupOrder(node);
    // Nothing after a unique column can change the order, so nothing after it need be read.
    const unique = columns.findIndex((column) => isUniqueBy(this.#context.shape, [column]));
    const values = columns
      .slice(0, unique < 0 ? undefined : unique + 1)
      .map(({ name }) => present(ports.get(name)).scalar);
    const descending = node.onMultiple === 'last';
    return [...values, stream.identity.ordinal].map((value) => ({ value, descending }));
  }
}
