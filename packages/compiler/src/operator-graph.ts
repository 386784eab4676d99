import { type Scalar, sql } from '@rowloom/sql';
import { BIGINT, type DataType, present } from '@rowloom/values';
import type { Column, Definition, Operation, Operator, Relation } from './plan.ts';

/** Leaves room for a number within the 63 bytes that PostgreSQL gives a name. */
function stem(hint: string): string {
  return hint.replace(/\W+/g, '_').slice(0, 48);
}

export function ref({ name }: Column): Scalar {
  return sql.column(name);
}

export function inputsOf(operation: Operation): readonly Relation[] {
  if (operation.kind === 'scan') return [];
  if (operation.kind === 'join') return [operation.left, operation.right];
  return operation.kind === 'union' ? operation.inputs : [operation.input];
}

/** The operators of a stage, as they are added. Each is tagged with the node being compiled. */
export class OperatorGraph {
  readonly operators = new Map<Relation, Operator>();
  node = '';
  #columns = 0;

  /** A column with a name that no other has, in any letter case. */
  column(hint: string, type: DataType): Column {
    return { name: `${stem(hint)}_${++this.#columns}`, type };
  }

  define(hint: string, type: DataType, value: Scalar): Definition {
    return { ...this.column(hint, type), value };
  }

  countOfRows(): Definition {
    return this.define('rows', BIGINT, sql.call('countRows'));
  }

  scan(output: readonly Column[]): Relation {
    return this.#add({ kind: 'scan' }, output);
  }

  project(input: Relation, definitions: readonly Definition[]): Relation {
    return this.#add({ kind: 'project', input, definitions }, this.#extended(input, definitions));
  }

  /** A projection that drops every other column. */
  only(input: Relation, definitions: readonly Definition[]): Relation {
    return this.#add(
      { kind: 'project', input, definitions },
      definitions.map(({ name, type }) => ({ name, type })),
    );
  }

  window(input: Relation, definitions: readonly Definition[]): Relation {
    return this.#add({ kind: 'window', input, definitions }, this.#extended(input, definitions));
  }

  filter(input: Relation, condition: Scalar): Relation {
    return this.#add({ kind: 'filter', input, condition }, this.#outputOf(input));
  }

  /** The two sides must have no column in common. */
  join(type: 'inner' | 'left', left: Relation, right: Relation, condition: Scalar): Relation {
    const output = [...this.#outputOf(left), ...this.#outputOf(right)];
    return this.#add({ kind: 'join', type, left, right, condition }, output);
  }

  aggregate(
    input: Relation,
    groups: readonly Definition[],
    measures: readonly Definition[],
  ): Relation {
    const output = [...groups, ...measures].map(({ name, type }) => ({ name, type }));
    return this.#add({ kind: 'aggregate', input, groups, measures }, output);
  }

  union(inputs: readonly Relation[]): Relation {
    const [first, ...others] = inputs;
    if (others.length === 0) return present(first);
    const names = others.map((input) => new Set(this.#outputOf(input).map(({ name }) => name)));
    const output = this.#outputOf(present(first)).filter(({ name }) =>
      names.every((set) => set.has(name)),
    );
    return this.#add({ kind: 'union', inputs }, output);
  }

  materialise(input: Relation): Relation {
    return this.#add({ kind: 'materialise', input }, this.#outputOf(input));
  }

  #outputOf(relation: Relation): readonly Column[] {
    return present(this.operators.get(relation)).output;
  }

  #extended(input: Relation, definitions: readonly Definition[]): Column[] {
    const replaced = new Set(definitions.map(({ name }) => name));
    const kept = this.#outputOf(input).filter(({ name }) => !replaced.has(name));
    return [...kept, ...definitions.map(({ name, type }) => ({ name, type }))];
  }

  #add(operation: Operation, output: readonly Column[]): Relation {
    const id = `${stem(this.node)}_${this.operators.size + 1}`;
    this.operators.set(id, { ...operation, id, node: this.node, output });
    return id;
  }
}
