import {
  fields,
  fromTable,
  type Query,
  type Select,
  type Selected,
  type Step,
  select,
  sql,
} from '@rowloom/sql';
import { present } from '@rowloom/values';
import { inputsOf } from './operator-graph.ts';
import type { Definition, Operation, Operator, Relation, Stage, UserQuery } from './plan.ts';

interface ByQuery {
  readonly query: Query;
  /** A further column, which numbers the rows in the order of the query. */
  readonly ordinal?: string;
  /** Gives that column too, for an engine whose tables keep no order. */
  readonly numbered?: Query;
}

interface ByUserQuery {
  readonly userQuery: UserQuery;
  /** The rows of each of its tables, in order. */
  readonly inputs: readonly Query[];
}

export type Materialisation = {
  readonly table: Relation;
  readonly node: string;
  /** Tables that may be dropped once this one is made. */
  readonly frees: readonly Relation[];
} & (ByQuery | ByUserQuery);

export function isTable({ kind }: Operation): boolean {
  return kind === 'scan' || kind === 'feedback' || kind === 'materialise' || kind === 'query';
}

/** A stage as SQL trees, for any dialect. Scans are tables that the executor must provide. */
export class StageQueries {
  readonly #operators: ReadonlyMap<Relation, Operator>;
  readonly #positions: ReadonlyMap<Operator, number>;

  constructor({ operators }: Pick<Stage, 'operators'>) {
    this.#operators = new Map(operators.map((operator) => [operator.id, operator]));
    this.#positions = new Map(operators.map((operator, position) => [operator, position]));
  }

  /** The tables to create, in order, before any other query is run. */
  materialisations(): Materialisation[] {
    return [...this.#operators.values()].flatMap((operator): Materialisation[] => {
      const { id: table, node, frees = [] } = operator;
      if (operator.kind === 'materialise') {
        const { ordinal, order: orderBy } = operator.numbering ?? {};
        const columns = selected(operator).filter(({ as }) => as !== ordinal);
        const number = { value: sql.over(sql.call('rowNumber'), { order: orderBy }), as: ordinal };
        const numbered = orderBy && this.from(operator.input, { columns: [number, ...columns] });
        const query = this.from(operator.input, { columns, orderBy });
        return [{ table, node, frees, ordinal, query, numbered }];
      }
      if (operator.kind !== 'query') return [];
      const inputs = operator.tables.map(({ rows, ordinal, columns }) =>
        this.from(rows, {
          columns: columns.map(({ name, column }) => ({ value: sql.column(name), as: column })),
          orderBy: fields(ordinal),
        }),
      );
      return [{ table, node, frees, userQuery: operator, inputs }];
    });
  }

  /** The steps that some nodes add, without those that they read. */
  stepsWhere(isWanted: (operator: Operator) => boolean): Step[] {
    return [...this.#operators.values()].filter(isWanted).flatMap((one) => this.stepOf(one) ?? []);
  }

  /** Undefined for a table that the plan does not make by a query. */
  stepOf(operator: Operator): Step | undefined {
    const { id: name } = operator;
    if (operator.kind !== 'materialise')
      return isTable(operator) ? undefined : { name, query: this.#queryOf(operator) };
    const [from, orderBy] = [fromTable(operator.input), operator.numbering?.order];
    return { name, query: select({ columns: selected(operator), from, orderBy }) };
  }

  /** A query over one relation. */
  from(relation: Relation, parts: Omit<Select, 'kind' | 'from'> = {}): Query {
    return this.over([relation], select({ ...parts, from: fromTable(relation) }));
  }

  /** A query that names the given relations, preceded by the steps that make them. */
  over(relations: readonly Relation[], result: Query, further: readonly Step[] = []): Query {
    const steps = this.#stepsOf(relations)
      .sort((a, b) => present(this.#positions.get(a)) - present(this.#positions.get(b)))
      .map((operator) => ({ name: operator.id, query: this.#queryOf(operator) }));
    return { kind: 'with', steps: [...steps, ...further], result };
  }

  /** A recursion has steps of its own, so those are left out. */
  #stepsOf(relations: readonly Relation[]): Operator[] {
    const needed = new Set(relations.map((id) => present(this.#operators.get(id), id)));
    for (const operator of needed) {
      if (isTable(operator) || operator.kind === 'recurse') continue;
      for (const input of inputsOf(operator)) needed.add(present(this.#operators.get(input)));
    }
    return [...needed].filter((operator) => !isTable(operator));
  }

  #queryOf(operator: Operator): Query {
    if (operator.kind !== 'recurse') return selectOf(operator);
    const columns = fields(...operator.columns);
    const [seed, step] = [
      this.from(operator.seed, { columns }),
      this.from(operator.step, { columns }),
    ];
    return { kind: 'recursive', name: operator.feedback, seed, step };
  }
}

function selected({ output }: Operator, definitions: readonly Definition[] = []): Selected[] {
  const values = new Map(definitions.map(({ name, value }) => [name, value]));
  return output.map((name) => ({ value: values.get(name) ?? sql.column(name), as: name }));
}

function selectOf(operator: Exclude<Operator, { kind: 'recurse' }>): Query {
  const columns = selected(operator);
  switch (operator.kind) {
    case 'scan':
    case 'feedback':
    case 'materialise':
    case 'query':
      return select({ columns, from: fromTable(operator.id) });
    case 'row':
      return select({ columns: selected(operator, operator.definitions) });
    case 'project':
    case 'window':
      return select({
        columns: selected(operator, operator.definitions),
        from: fromTable(operator.input),
      });
    case 'unnest': {
      const items = operator.definitions.map((one) => ({
        ...one,
        value: sql.call('unnest', one.value),
      }));
      return select({ columns: selected(operator, items), from: fromTable(operator.input) });
    }
    case 'filter':
      return select({ columns, from: fromTable(operator.input), where: operator.condition });
    case 'join': {
      const { type, left, right, condition } = operator;
      return select({
        columns,
        from: { kind: 'join', type, left: fromTable(left), right: fromTable(right), on: condition },
      });
    }
    case 'aggregate':
      return select({
        columns: selected(operator, [...operator.groups, ...operator.measures]),
        from: fromTable(operator.input),
        groupBy: operator.groups.map(({ value }) => value),
      });
    case 'union':
      return {
        kind: 'union',
        parts: operator.inputs.map((input) => select({ columns, from: fromTable(input) })),
      };
  }
}
