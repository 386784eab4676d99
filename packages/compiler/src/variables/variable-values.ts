import { converted, type Typed } from '@rowloom/expression';
import type { Variable } from '@rowloom/mapping';
import { type Scalar, sql } from '@rowloom/sql';
import { type DataType, familyOf, present } from '@rowloom/values';
import { type Flow, firstError, type Value } from '../flow.ts';
import { widest } from '../lowering/from-text.ts';
import type { Scope } from '../lowering/scope.ts';
import type { NodeContext } from '../node-context.ts';
import { lastBefore } from './windows.ts';

/** Errors are merged as they come, so that hundreds of them need not be carried to the end. */
const ERRORS_AT_ONCE = 8;

/** What a variable holds before the first row. */
export function initialValue(type: DataType): Value {
  const text = { string: '', number: '0', date: '0001-01-01', binary: '' }[familyOf(type)];
  return { scalar: sql.literal(text, widest(type)), type };
}

/** Whether a variable takes its new value. On a row that is bad, or that it fails on, it keeps the old. */
export function isAssigned({ error }: Value, { rowError }: Scope): Scalar {
  return sql.and([rowError, error].flatMap((one) => (one ? [sql.isNull(one)] : [])));
}

/** The variables of a node over one stream: their values in this row, and after the row before. */
export class VariableValues {
  readonly current = new Map<string, Value>();
  readonly previous = new Map<string, Value>();
  readonly input: Flow;
  readonly context: NodeContext;
  readonly #variables: ReadonlyMap<string, Variable>;
  readonly #known: Map<Typed, Value>;
  #errors: Scalar[] = [];

  constructor(
    variables: ReadonlyMap<string, Variable>,
    input: Flow,
    context: NodeContext,
    known: Map<Typed, Value> = new Map(),
  ) {
    this.#variables = variables;
    this.input = input;
    this.context = context;
    this.#known = known;
  }

  /** A second evaluation of some variables, from other previous values and perhaps over another stream. */
  trial(
    previous: Iterable<readonly [string, Value]>,
    hoisted: ReadonlyMap<Typed, Value>,
    stream = this.input.stream,
  ): VariableValues {
    const trial = new VariableValues(
      this.#variables,
      { ...this.input, stream },
      this.context,
      new Map(hoisted),
    );
    for (const [name, value] of previous) trial.previous.set(name, value);
    return trial;
  }

  scopeOf({ name }: Variable): Scope {
    return this.context.scope(this.input.stream, name, this.input.error);
  }

  /** Lowers the expression of a variable, or a part of it, as it reads the others from its place. */
  lower(part: Typed, holder: Variable): Value {
    const get = (name: string): Value | undefined => {
      const variable = this.#variables.get(name);
      if (!variable) return this.input.ports.get(name);
      return variable.position < holder.position ? this.current.get(name) : this.#before(variable);
    };
    const scope = this.scopeOf(holder);
    return scope.settle(this.context.lower(part, { get }, scope, this.#known));
  }

  assign(variable: Variable): Value {
    const value = this.lower(converted(variable.expression, variable.type), variable);
    this.current.set(variable.name, value);
    return value;
  }

  /** Makes a value the variable's for good, and its error the row's. */
  keep(variable: Variable, value: Value): void {
    this.current.set(variable.name, this.context.counted(value, variable.name, this.input.stream));
    if (value.error) this.#errors.push(value.error);
    if (this.#errors.length > ERRORS_AT_ONCE)
      this.#errors = [this.scopeOf(variable).nameError(present(this.error))];
  }

  get error(): Scalar | undefined {
    return firstError(this.#errors);
  }

  #before(variable: Variable): Value {
    const { name, type } = variable;
    const known = this.previous.get(name);
    if (known) return known;
    const value = present(this.current.get(name), name);
    const scope = this.scopeOf(variable);
    const before = lastBefore(value, isAssigned(value, scope), initialValue(type), scope);
    this.previous.set(name, before);
    return before;
  }
}
