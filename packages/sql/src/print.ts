import { type Cell, type DataType, formatType, present, RowloomError } from '@rowloom/values';
import type { QueryDialect } from './dialect.ts';
import type { From, Query, Select, Selected } from './query.ts';
import { quoteName, quoteNames, quoteTable } from './quote.ts';
import type { Ordering, Scalar, Window } from './scalar.ts';

/** The values of parameters, in their exact text forms. */
export type Bindings = ReadonlyMap<string, string>;

/** The code of the error for what an engine cannot compute exactly. */
export const UNTRANSLATABLE = 'untranslatable';

const FRAMES: Record<Extract<Window['frame'], string>, string> = {
  upTo: 'ROWS UNBOUNDED PRECEDING',
  before: 'ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING',
  onward: 'ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING',
};

/** Turns SQL trees into the text of one dialect. */
export class Printer {
  readonly dialect: QueryDialect;
  readonly #bindings: Pick<Bindings, 'get'>;

  constructor(dialect: QueryDialect, bindings: Pick<Bindings, 'get'> = new Map()) {
    this.dialect = dialect;
    this.#bindings = bindings;
  }

  query(query: Query): string {
    switch (query.kind) {
      case 'select':
        return this.#select(query);
      case 'union':
        return query.parts.map((part) => this.#select(part)).join('\nUNION ALL\n');
      case 'recursive': {
        const name = quoteName(query.name);
        const rows = `(${this.query(query.seed)})\nUNION ALL\n(${this.query(query.step)})`;
        return `WITH RECURSIVE ${name} AS (\n${rows}\n)\nSELECT * FROM ${name}`;
      }
      case 'with': {
        const as = this.dialect.inlinesSteps ? 'AS' : 'AS NOT MATERIALIZED';
        const steps = query.steps.map(
          (step) => `${quoteName(step.name)} ${as} (\n${this.step(step.query)}\n)`,
        );
        const result = this.query(query.result);
        return steps.length === 0 ? result : `WITH ${steps.join(',\n')}\n${result}`;
      }
    }
  }

  scalar(scalar: Scalar): string {
    switch (scalar.kind) {
      case 'column':
        return quoteTable({ schema: scalar.table, name: scalar.name });
      case 'literal':
        return this.#literal(scalar.text, scalar.type);
      case 'parameter':
        return this.#literal(present(this.#bindings.get(scalar.name), scalar.name), scalar.type);
      case 'binary':
        return `(${this.scalar(scalar.left)} ${scalar.operator} ${this.scalar(scalar.right)})`;
      case 'logical':
        return `(${this.#list(scalar.operands, ` ${scalar.operator} `)})`;
      case 'not':
        return `(NOT ${this.scalar(scalar.operand)})`;
      case 'isNull':
        return `(${this.scalar(scalar.operand)} IS NULL)`;
      case 'in':
        return this.#among(scalar);
      case 'case':
        return this.#case(scalar);
      case 'cast':
        return `CAST(${this.scalar(scalar.operand)} AS ${this.dialect.valueType(scalar.type)})`;
      case 'tryCast':
        return (
          this.dialect.tryCast?.(this.scalar(scalar.operand), scalar.type) ??
          this.refuse(`converting ${formatType(scalar.from)} to ${formatType(scalar.type)}`)
        );
      case 'call':
        return this.#call(scalar);
      case 'over':
        return `${this.scalar(scalar.call)} OVER (${this.window(scalar.window)})`;
      case 'lambda':
        return `lambda ${quoteNames(scalar.names)}: ${this.scalar(scalar.body)}`;
      case 'item':
        return quoteName(scalar.name);
      case 'native':
        return enclose(scalar.text);
    }
  }

  #select(select: Select): string {
    const { columns, from, where, groupBy, orderBy, limit, offset } = select;
    return [
      from?.kind === 'native' &&
        this.dialect.lacksInnerWith &&
        from.text.slice(0, from.selectAt ?? 0),
      `SELECT ${columns ? this.#columns(columns) : '*'}`,
      from && `FROM ${this.from(from)}`,
      where && `WHERE ${this.scalar(where)}`,
      groupBy?.length && `GROUP BY ${this.#list(groupBy)}`,
      orderBy?.length && `ORDER BY ${this.#order(orderBy)}`,
      limit === undefined
        ? offset && `OFFSET ${offset}`
        : this.dialect.limit(limit, offset ?? 0, Boolean(orderBy?.length)),
    ]
      .filter(Boolean)
      .join('\n');
  }

  #columns(columns: readonly Selected[]): string {
    if (columns.length === 0) return '1 AS "none"';
    return columns
      .map(({ value, as }) => {
        const plain = as === undefined || (value.kind === 'column' && value.name === as);
        return plain ? this.scalar(value) : `${this.scalar(value)} AS ${quoteName(as)}`;
      })
      .join(', ');
  }

  protected step(query: Query): string {
    return this.query(query);
  }

  protected from(from: From): string {
    if (from.kind === 'table')
      return quoteTable(from.table) + (from.as === undefined ? '' : ` ${quoteName(from.as)}`);
    if (from.kind === 'native') {
      const { lacksInnerWith, keepsOrder } = this.dialect;
      const own = from.text.slice(lacksInnerWith ? from.selectAt : 0);
      return `${enclose(own, from.isOrdered ? keepsOrder : undefined)} "query"`;
    }
    const join = from.type === 'inner' ? 'JOIN' : `${from.type.toUpperCase()} JOIN`;
    return `${this.from(from.left)} ${join} ${this.from(from.right)} ON ${this.scalar(from.on)}`;
  }

  #literal(text: Cell, type: DataType): string {
    if (text !== null) {
      if (type.kind === 'string') return this.dialect.text(text);
      if (type.kind === 'boolean') return this.dialect.truth(text === 'true');
      if (type.kind === 'integer' && /^\d+$/.test(text)) return text;
    }
    return `CAST(${text === null ? 'NULL' : this.spelling(text)} AS ${this.dialect.valueType(type)})`;
  }

  /** The text of a value of another type. */
  protected spelling(text: string): string {
    return this.dialect.text(text);
  }

  #among({ operand, values }: Extract<Scalar, { kind: 'in' }>): string {
    const { longestList: most = values.length } = this.dialect;
    const lists = Array.from({ length: Math.ceil(values.length / most) }, (_, at) =>
      values.slice(at * most, (at + 1) * most),
    );
    return `(${lists.map((list) => `${this.scalar(operand)} IN (${this.#list(list)})`).join(' OR ')})`;
  }

  #case({ branches, otherwise }: Extract<Scalar, { kind: 'case' }>): string {
    const parts = branches.map(
      ({ when, result }) => `WHEN ${this.scalar(when)} THEN ${this.scalar(result)}`,
    );
    if (otherwise) parts.push(`ELSE ${this.scalar(otherwise)}`);
    return `CASE ${parts.join(' ')} END`;
  }

  #call({ name, args }: Extract<Scalar, { kind: 'call' }>): string {
    const spelling = this.dialect.functions[name] ?? this.refuse(`the function ${name}`);
    return spelling.replace(/\$(\d|\*)/g, (_, which: string) =>
      which === '*' ? this.#list(args) : this.scalar(present(args[Number(which) - 1])),
    );
  }

  protected window({ partition = [], order = [], frame }: Window): string {
    return [
      partition.length > 0 && `PARTITION BY ${this.#list(partition)}`,
      order.length > 0 && `ORDER BY ${this.#order(order)}`,
      typeof frame === 'object' ? `RANGE ${frame.within} PRECEDING` : frame && FRAMES[frame],
    ]
      .filter(Boolean)
      .join(' ');
  }

  #order(order: readonly Ordering[]): string {
    return order
      .map(({ value, descending = false, nullsLow = false }) => {
        const nulls = this.dialect.lacksNullOrder
          ? ''
          : ` NULLS ${descending === nullsLow ? 'LAST' : 'FIRST'}`;
        return `${this.scalar(value)}${descending ? ' DESC' : ''}${nulls}`;
      })
      .join(', ');
  }

  #list(scalars: readonly Scalar[], separator = ', '): string {
    return scalars.map((scalar) => this.scalar(scalar)).join(separator);
  }

  protected refuse(what: string): never {
    throw new RowloomError(UNTRANSLATABLE, `${this.dialect.name} has no exact form of ${what}.`);
  }
}

/** The line breaks keep a closing `--` comment from swallowing the bracket. */
function enclose(userSql: string, ending = ''): string {
  return `(\n${userSql.trimEnd().replace(/;(\s*--[^\n']*)?$/, '')}\n${ending})`;
}
