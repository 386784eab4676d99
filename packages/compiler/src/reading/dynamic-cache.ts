import { portsRead } from '@rowloom/expression';
import {
  type Association,
  type DynamicSettings,
  type LookupNode,
  NEW_LOOKUP_ROW,
  typeOf,
  UPDATE_CONDITION,
} from '@rowloom/mapping';
import { type Scalar, sql } from '@rowloom/sql';
import { BOOLEAN, FLAG_CODES, INTEGER, present, type RowFlag } from '@rowloom/values';
import { folded } from '../combining/compared.ts';
import { errorOf, type Flow, firstError, type Value } from '../flow.ts';
import { convert, truthOf } from '../lowering/convert.ts';
import type { NodeContext } from '../node-context.ts';
import type { Stream } from '../stream.ts';
import { type Cached, CacheHistory } from './cache-history.ts';
import { type Looked, LookupTable } from './lookup-table.ts';
import { type Inserted, joinInserted } from './new-keys.ts';

/** Passes rows through a dynamic lookup, whose cache each of them may change for those after it. */
export function throughCache(
  node: LookupNode,
  dynamic: DynamicSettings,
  input: Flow,
  context: NodeContext,
): Looked {
  return new DynamicCache(node, dynamic, input, context).result();
}

function all(...conditions: Scalar[]): Scalar {
  return sql.and(conditions.filter((one) => one !== sql.TRUE));
}

class DynamicCache {
  readonly #node: LookupNode;
  readonly #dynamic: DynamicSettings;
  readonly #input: Flow;
  readonly #context: NodeContext;
  /** What the row brings for each column of a condition or an association, in the column's type. */
  readonly #brought: Cached;
  /** The table's row with the key, as it was before the run. */
  readonly #stored: Flow;
  readonly #inserted: Inserted;
  readonly #error: Scalar | undefined;
  readonly #history: CacheHistory;
  readonly #mayInsert: Scalar;
  readonly #mayUpdate: Scalar;
  readonly #inserts: Scalar;
  readonly #wasPresent: Scalar;

  constructor(node: LookupNode, dynamic: DynamicSettings, input: Flow, context: NodeContext) {
    [this.#node, this.#dynamic, this.#input, this.#context] = [node, dynamic, input, context];
    const { stream } = input;
    const brought = [...node.conditions, ...dynamic.associations].map(
      ({ column, input: port }): [string, Value] => {
        const scope = context.scope(stream, port);
        return [
          column,
          scope.settle(convert(present(input.ports.get(port)), this.#typeOf(column), scope)),
        ];
      },
    );
    this.#brought = new Map(brought);
    const conditions = node.conditions.map((one) => ({ ...one, input: one.column }));
    const isUsed = (port: string): boolean =>
      context.isLinked(port) ||
      this.#brought.has(port) ||
      port === dynamic.generatedKey ||
      this.#isTested(port);
    const table = new LookupTable({ ...node, conditions }, context, this.#brought, isUsed);
    this.#stored = table.flow;
    this.#mayInsert = this.#isFlagged(dynamic.updateElseInsert ? ['insert', 'update'] : ['insert']);
    this.#mayUpdate = this.#isFlagged(dynamic.insertElseUpdate ? ['insert', 'update'] : ['update']);
    const error = context.errorColumn(
      stream,
      firstError([input.error, errorOf([...this.#brought.values()])]),
    );
    const isGood = error ? sql.isNull(error) : sql.TRUE;
    const isStored = sql.notNull(table.flow.stream.identity.ordinal);

    const key = conditions.map(({ column }) =>
      folded(present(this.#brought.get(column)), node.ignoreCase, context.scope(stream)),
    );

    // Joining the table a second time is quicker than keeping all that the first join gives.
    const probe = stream.fork();
    table.join(this.#brought, (port) => context.scope(probe, port));
    const absent = probe.subset(
      context.graph.filter(probe.relation(), all(sql.not(isStored), this.#mayInsert, isGood)),
    );
    this.#error = firstError([
      error,
      table.join(this.#brought, (port) => context.scope(stream, port)),
    ]);
    this.#inserted = joinInserted(
      node,
      stream,
      absent,
      { brought: this.#brought, key },
      table.flow,
      context,
    );
    const isInserted = (operator: '=' | '<'): Scalar =>
      sql.call(
        'coalesce',
        sql.binary(this.#inserted.ordinal, operator, stream.identity.ordinal),
        sql.FALSE,
      );
    this.#inserts = stream.define('inserts', BOOLEAN, isInserted('='));
    this.#wasPresent = stream.define('present', BOOLEAN, sql.or([isStored, isInserted('<')]));

    // Bad rows have a cache of their own, and so leave that of the others alone.
    const parts = key.map(({ scalar }) => scalar);
    this.#history = new CacheHistory(context.graph, stream, error ? [...parts, isGood] : parts);
  }

  result(): Looked {
    const { stream } = this.#input;
    const { associations, generatedKey, oldValues } = this.#dynamic;
    const first = new Map(this.#node.columns.map(({ name }) => [name, this.#firstValue(name)]));
    stream.relation();
    const isRecursive = associations.some(({ column }) => this.#isTested(column));
    const changing =
      this.#mayUpdate === sql.FALSE
        ? []
        : isRecursive
          ? this.#byRecursion(first)
          : this.#byWindows(first);
    const before = new Map([...first, ...changing]);
    const change = this.#change(before, stream);
    const updates = stream.define('updates', BOOLEAN, change.scalar);
    const after = new Map([...before, ...this.#after(before, updates)]);
    const isMiss = sql.not(sql.or([this.#wasPresent, this.#inserts]));
    const columns = new Map(
      [...(oldValues ? before : after)].map(([name, { scalar, type }]): [string, Value] => {
        const isShown = oldValues && name !== generatedKey ? this.#wasPresent : sql.not(isMiss);
        return [name, { scalar: stream.define(name, type, sql.when(isShown, scalar)), type }];
      }),
    );
    const code = sql.cases(
      [this.#inserts, updates].map((when, at) => ({ when, result: sql.integer(at + 1) })),
      sql.integer(0),
    );
    columns.set(NEW_LOOKUP_ROW, {
      scalar: stream.define(NEW_LOOKUP_ROW, INTEGER, code),
      type: INTEGER,
    });
    const error = firstError([
      this.#error,
      change.error,
      errorOf([...this.#inserted.columns.values()]),
    ]);
    return { ...this.#input, columns, error, isMiss };
  }

  #typeOf(port: string): Value['type'] {
    return typeOf(present(this.#node.columns.find(({ name }) => name === port)).type);
  }

  /** What a column holds before any update: the table's value, or else the inserted one. */
  #firstValue(port: string): Value {
    const values = [this.#stored.ports, this.#inserted.columns].flatMap(
      (row) => row.get(port)?.scalar ?? [],
    );
    const type = this.#typeOf(port);
    return { scalar: this.#input.stream.define(port, type, sql.call('coalesce', ...values)), type };
  }

  #isTested(port: string): boolean {
    const condition = this.#context.resolved.expressions.get(UPDATE_CONDITION);
    return condition !== undefined && portsRead(condition).has(port);
  }

  #isFlagged(wanted: readonly RowFlag[]): Scalar {
    const possible = [...(this.#context.resolved.flags ?? ['insert' as const])];
    if (possible.every((flag) => wanted.includes(flag))) return sql.TRUE;
    const codes = possible
      .filter((flag) => wanted.includes(flag))
      .map((flag) => sql.integer(FLAG_CODES[flag]));
    return codes.length === 0 ? sql.FALSE : sql.among(present(this.#input.flag), codes);
  }

  /** Whether the update condition lets the row change what is cached. */
  #allowed(cached: Cached, stream: Stream): Value {
    if (!this.#context.resolved.expressions.has(UPDATE_CONDITION))
      return { scalar: sql.TRUE, type: BOOLEAN };
    const ports = new Map([...this.#input.ports, ...cached]);
    const test = this.#context
      .scope(stream)
      .settle(truthOf(this.#context.expression(UPDATE_CONDITION, { stream, ports })));
    const holds = all(test.scalar, test.error ? sql.isNull(test.error) : sql.TRUE);
    return { ...test, scalar: sql.call('coalesce', holds, sql.FALSE) };
  }

  #next({ column, ignoreNull }: Association, before: Cached): Scalar {
    const { scalar } = present(this.#brought.get(column));
    return ignoreNull ? sql.call('coalesce', scalar, present(before.get(column)).scalar) : scalar;
  }

  /** Whether the row updates the cache. The condition can fail only a row that would otherwise do so. */
  #change(before: Cached, stream: Stream): Value {
    const differences = this.#dynamic.associations
      .filter(({ ignoreInComparison }) => !ignoreInComparison)
      .map((one) =>
        sql.not(sql.same(this.#next(one, before), present(before.get(one.column)).scalar)),
      );
    const would = all(this.#wasPresent, this.#mayUpdate, sql.or(differences));
    const { scalar, error } = this.#allowed(before, stream);
    return { scalar: all(would, scalar), type: BOOLEAN, error: error && sql.when(would, error) };
  }

  #after(before: Cached, updates: Scalar): Cached {
    return new Map(
      this.#dynamic.associations.map((one) => {
        const { scalar, type } = present(before.get(one.column));
        return [one.column, { scalar: sql.when(updates, this.#next(one, before), scalar), type }];
      }),
    );
  }

  #byRecursion(first: Cached): Cached {
    const start = new Map(
      this.#dynamic.associations.map(({ column }) => [column, present(first.get(column))]),
    );
    return this.#history.byRecursion(start, (before, stream) => {
      const change = this.#change(new Map([...first, ...before]), stream);
      return this.#after(before, stream.define('updates', BOOLEAN, change.scalar));
    });
  }

  /**
   * A compared column holds what the last row that could update it brought, since a row that changed nothing
   * brought the same. Any other column holds what the last row that did update the cache brought.
   */
  #byWindows(first: Cached): Cached {
    const { stream } = this.#input;
    const { associations } = this.#dynamic;
    const before = new Map(first);
    const find = (isCompared: boolean, writes: () => Scalar): void => {
      const some = associations.filter(
        ({ ignoreInComparison }) => !ignoreInComparison === isCompared,
      );
      const condition = some.length > 0 ? writes() : sql.FALSE;
      for (const { column, ignoreNull } of some) {
        const [{ scalar }, { scalar: otherwise, type }] = [
          present(this.#brought.get(column)),
          present(first.get(column)),
        ];
        const counts = all(condition, ignoreNull ? sql.notNull(scalar) : sql.TRUE);
        before.set(column, {
          scalar: this.#history.lastWhere(counts, { scalar, type }, otherwise),
          type,
        });
      }
    };
    find(true, () => {
      const offers = all(this.#mayUpdate, this.#allowed(first, stream).scalar);
      return all(offers, this.#mayInsert === sql.TRUE ? sql.TRUE : this.#wasPresent);
    });
    find(false, () => this.#change(before, stream).scalar);
    return before;
  }
}
