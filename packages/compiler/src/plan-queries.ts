import { fromTable, type Query, type Select, type Selected, select, sql } from '@rowloom/sql';
import { present } from '@rowloom/values';
import { inputsOf } from './operator-graph.ts';
import type { Definition, Operator, Relation, Stage } from './plan.ts';

export interface Materialisation {
  readonly table: Relation;
  readonly node: string;
  readonly query: Query;
}

export function isTable({ kind }: Operator): boolean {
  return kind === 'scan' || kind === 'materialise';
}

/** A stage as SQL trees, for any dialect. Scans are tables that the executor must provide. */
export class StageQueries {
  readonly #operators: ReadonlyMap<Relation, Operator>;

  constructor(stage: Stage) {
    this.#operators = new Map(stage.operators.map((operator) => [operator.id, operator]));
  }

  /** The tables to create, in order, before any other query is run. */
  materialisations(): Materialisation[] {
    return [...this.#operators.values()].flatMap((operator) => {
      if (operator.kind !== 'materialise') return [];
      const query = this.from(operator.input, { columns: selected(operator) });
      return [{ table: operator.id, node: operator.node, query }];
    });
  }

  /** A query over one relation. */
  from(relation: Relation, parts: Omit<Select, 'kind' | 'from'> = {}): Query {
    return this.over([relation], select({ ...parts, from: fromTable(relation) }));
  }

  /** A query that names the given relations, preceded by the steps that make them. */
  over(relations: readonly Relation[], result: Query): Query {
    const needed = new Set(relations);
    for (const id of needed) {
      const operator = present(this.#operators.get(id), id);
      if (!isTable(operator)) for (const input of inputsOf(operator)) needed.add(input);
    }
    const steps = [...this.#operators.values()]
      .filter((operator) => needed.has(operator.id) && !isTable(operator))
      .map((operator) => ({ name: operator.id, query: stepOf(operator) }));
    return { kind: 'with', steps, result };
  }
}

function selected({ output }: Operator, definitions: readonly Definition[] = []): Selected[] {
  const values = new Map(definitions.map(({ name, value }) => [name, value]));
  return output.map(({ name }) => ({ value: values.get(name) ?? sql.column(name), as: name }));
}

function stepOf(operator: Operator): Query {
  const columns = selected(operator);
  switch (operator.kind) {
    case 'scan':
    case 'materialise':
      return select({ columns, from: fromTable(operator.id) });
    case 'project':
    case 'window':
      return select({
        columns: selected(operator, operator.definitions),
        from: fromTable(operator.input),
      });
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
