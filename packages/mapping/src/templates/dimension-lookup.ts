import { sameName } from '@rowloom/expression';
import { familyOf, formatType, TIMESTAMP } from '@rowloom/values';
import { typeOf } from '../files/names.ts';
import { CURRENT_VALUE } from '../nodes/history.ts';
import type { TableColumn } from '../nodes/table-settings.ts';
import { columnsFromShape, findByName } from '../table-shape.ts';
import { type ColumnPair, findColumn, namedColumn, paired, sourcePorts } from './column-pairs.ts';
import { literalOf } from './formulas.ts';
import type { LoadDraft, Receiver } from './load-draft.ts';
import { refuse } from './options.ts';
import { type Dimension, type TemplateOptions, UNKNOWN_KEY, USUAL_COLUMNS } from './request.ts';
import { type LookupRead, lookUpByKey } from './table-read.ts';

type Role = keyof typeof USUAL_COLUMNS;

/** The name of a bookkeeping column of a dimension: as its mapping has it, or else as the options do. */
function dimensionColumn(
  { history }: Dimension,
  options: TemplateOptions,
  role: Role,
): string | undefined {
  return history ? history[role] : (options[role] ?? USUAL_COLUMNS[role]);
}

/** An expression for the surrogate key, and the lookups whose ports it reads. */
export interface Finding {
  readonly expression: string;
  readonly ports: readonly (readonly [lookup: string, port: string])[];
  readonly readsDate: boolean;
}

/** The column of a fact's date, and the name of the input ports that take it as a time. */
export interface FactDate {
  readonly column: TableColumn;
  readonly port: string;
}

/** Finds, for each fact, its row of one dimension. */
export class DimensionLookup {
  readonly key: readonly ColumnPair[];
  readonly surrogate: TableColumn;
  readonly start?: TableColumn;
  readonly #end?: TableColumn;
  readonly #draft: LoadDraft;
  readonly #dimension: Dimension;
  readonly #columns: readonly TableColumn[];
  readonly #ports: [string, string][] = [];

  constructor(draft: LoadDraft, dimension: Dimension) {
    const { table, shape, key, history } = dimension;
    this.#draft = draft;
    this.#dimension = dimension;
    this.#columns = columnsFromShape(shape);
    const column = (role: Role): TableColumn | undefined =>
      this.#find(dimensionColumn(dimension, draft.request, role));
    this.surrogate =
      column('surrogateKey') ??
      refuse(`${table} has no surrogate key by that name. Name it with --surrogate-key.`);
    if (familyOf(typeOf(this.surrogate.type)) !== 'number')
      refuse(`The surrogate key of ${table} is ${this.surrogate.type}, and not a number.`);
    [this.start, this.#end] = [column('validFrom'), column('validTo')];
    const parts = key?.length ? key : history?.key;
    if (!parts) refuse(`No mapping says what the key of ${table} is. Name it in --dimension.`);
    if (!key?.length) this.#refuseGuessing(parts);
    this.key = parts.map((part) => this.#pair(part));
  }

  get into(): string {
    return this.#dimension.into;
  }

  add(column: number, date: FactDate | undefined): Finding {
    const { history } = this.#dimension;
    const unknown = String(history?.unknownKey ?? this.#draft.request.unknownKey ?? UNKNOWN_KEY);
    const expression =
      this.start && date
        ? this.#validAt(column, this.start, date, unknown)
        : `NVL(${this.#current(column)}, ${unknown})`;
    const takesFirst = this.#draft.request.earlyFacts !== 'unknown';
    const readsDate = this.start !== undefined && (takesFirst || this.#end !== undefined);
    return { expression, ports: this.#ports, readsDate };
  }

  /** The version that started last before the date is valid unless it had ended, so NULL and far-future ends are alike. */
  #validAt(column: number, start: TableColumn, date: FactDate, unknown: string): string {
    const { table } = this.#dimension;
    const summary = `Finds the last version in ${table} that started at or before ${date.column.name}.`;
    const lookup = this.#lookup(column, '', summary);
    bringDate(this.#draft, this.#draft.rows, lookup.node, date);
    const orderBy = lookup.time(start);
    // Of versions that start together, all but the last to end are empty. The end is next in the lookup's order.
    const end = this.#end && this.#read(lookup, lookup.time(this.#end));
    lookup.node.conditions.push({ column: orderBy, operator: '<=', input: date.port });
    Object.assign(lookup.node, { onMultiple: 'last', orderBy });
    const found = this.#read(lookup, lookup.port(this.surrogate));
    const valid = end
      ? `IIF(ISNULL(${end}) OR ${date.port} < ${end}, ${found}, ${unknown})`
      : found;
    const early =
      this.#draft.request.earlyFacts === 'unknown'
        ? unknown
        : `IIF(ISNULL(${date.port}), ${unknown}, NVL(${this.#first(column, start)}, ${unknown}))`;
    return `IIF(ISNULL(${found}),\n  ${early},\n  ${valid})`;
  }

  #first(column: number, start: TableColumn): string {
    const summary = `Finds the first version in ${this.#dimension.table}, for a fact that is older than all.`;
    const lookup = this.#lookup(column, 'first_', summary);
    const orderBy = lookup.time(start);
    const found = this.#read(lookup, lookup.port(this.surrogate));
    Object.assign(lookup.node, { onMultiple: 'first', orderBy });
    return found;
  }

  /** A dimension without dates has only its present to offer. */
  #current(column: number): string {
    const { table, history } = this.#dimension;
    const lookup = this.#lookup(column, '', `Finds the current row of the key in ${table}.`);
    const [flag, version] = [this.#find(history?.currentFlag), this.#find(history?.version)];
    if (flag) {
      const value = literalOf(history?.currentValue ?? CURRENT_VALUE, typeOf(flag.type));
      lookup.node.filter = `${lookup.port(flag)} = ${value}`;
    } else if (version) {
      Object.assign(lookup.node, { onMultiple: 'last', orderBy: lookup.keyPort(version) });
    }
    return this.#read(lookup, lookup.port(this.surrogate));
  }

  #lookup(column: number, prefix: string, summary: string): LookupRead {
    const draft = this.#draft;
    const subject = prefix + this.#dimension.into;
    const node = draft.add('lookup', subject, [column, draft.freeRow], summary);
    draft.carry(draft.rows, node, sourcePorts(this.key));
    return lookUpByKey(
      draft,
      node,
      this.key,
      `${prefix}${this.#dimension.table}_`,
      this.#dimension,
    );
  }

  #read(lookup: LookupRead, port: string): string {
    this.#ports.push([lookup.name, port]);
    return port;
  }

  #find(name: string | undefined): TableColumn | undefined {
    return name === undefined ? undefined : findColumn(this.#columns, name);
  }

  /** A fact and a dimension that both call their own key `id` do not mean the same by it. */
  #refuseGuessing(parts: readonly string[]): void {
    const { table, shape } = this.#draft.request.source;
    const isOwnKey = (name: string): boolean => parts.some((part) => sameName(part, name));
    const isMissing = parts.some((part) => !findByName(shape.columns, part));
    if (!isMissing && !(shape.primaryKey.length > 0 && shape.primaryKey.every(isOwnKey))) return;
    const doubt = isMissing ? `${table} has other names for it` : `so is that of ${table} itself`;
    refuse(
      `The key of ${this.#dimension.table} is ${parts.join(', ')}, and ${doubt}. Say in --dimension which columns of ${table} refer to it.`,
    );
  }

  #pair(part: string): ColumnPair {
    const { table, shape } = this.#dimension;
    const [own = '', other = own] = part.split('=');
    return paired(
      namedColumn(this.#draft.source, own, '--dimension'),
      namedColumn({ table, columns: this.#columns }, other, '--dimension'),
      { source: this.#draft.request.source.shape, target: shape },
    );
  }
}

export function bringDate(draft: LoadDraft, from: string, to: Receiver, date: FactDate): void {
  const isText = typeOf(date.column.type).kind === 'string';
  to.inputs.push({ name: date.port, type: isText ? formatType(TIMESTAMP) : undefined });
  draft.link(from, date.column.name, to.name, date.port);
}
