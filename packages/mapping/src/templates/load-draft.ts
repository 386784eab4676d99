import { addNode } from '../editing/edit-nodes.ts';
import { emptyMapping, type Mapping } from '../files/mapping.ts';
import { freeName } from '../files/names.ts';
import type { KindName, NodeOf } from '../nodes/index.ts';
import type { InputSetting } from '../nodes/node-kind.ts';
import type { SourceNode } from '../nodes/source.ts';
import {
  columnName,
  isSameTable,
  type TableAddress,
  type TableColumn,
} from '../nodes/table-settings.ts';
import type { TargetNode } from '../nodes/target.ts';
import { type ColumnShape, columnsFromShape, findByName, type TableShape } from '../table-shape.ts';
import {
  type Bookkeeping,
  type ColumnPair,
  findColumn,
  fittedType,
  namedColumn,
  paired,
  shapeToCreate,
  sourcePorts,
} from './column-pairs.ts';
import { refuse, spelled } from './options.ts';
import type { TemplateRequest } from './request.ts';

const GRID = { x: 196, y: 110 };
/** The row of the canvas along which the source's rows run. */
export const MAIN_ROW = 1;

/** The rows of the canvas by which a router's groups make its card taller. */
const ROUTER_GROUPS = 0.8;

export type Spot = readonly [column: number, row: number];

/** A port, and the column of a target that it fills. */
export type Filling = readonly [port: string, column: TableColumn];

export interface Receiver {
  readonly name: string;
  readonly inputs: InputSetting[];
}

export function addressOnly({ connection, schema, table }: TableAddress): TableAddress {
  return { connection, schema, table };
}

export function fillings(pairs: readonly ColumnPair[]): Filling[] {
  return pairs.map(({ source, target }) => [source.name, target]);
}

/** A mapping in the making, with the columns of its source and target paired by name. */
export class LoadDraft {
  readonly mapping: Mapping = emptyMapping();
  readonly source: SourceNode;
  readonly targetColumns: readonly TableColumn[];
  readonly pairs: ColumnPair[];
  readonly request: TemplateRequest;
  /** The last node so far on the way of the source's rows. */
  rows: string;
  /** The first column of the canvas that is free on that way. */
  column = 1;
  readonly #shape: TableShape;
  readonly #portNames: string[];
  #lowestRow = MAIN_ROW;

  constructor(request: TemplateRequest, bookkeeping: readonly Bookkeeping[] = []) {
    this.request = request;
    const { source, target } = request;
    this.source = this.add('source', source.table, [0, MAIN_ROW], `Reads ${source.table}.`);
    Object.assign(this.source, addressOnly(source), { columns: columnsFromShape(source.shape) });
    this.rows = this.source.name;
    this.#portNames = this.source.columns.map(({ name }) => name);
    if (request.changedAt !== undefined) this.#loadBy(request.changedAt);
    const twice = bookkeeping.find((one) => findByName(bookkeeping, one.name) !== one);
    if (twice) refuse(`${twice.option} names ${twice.name}, which has another use already.`);
    this.#shape = target.shape ?? shapeToCreate(request, bookkeeping);
    this.targetColumns = columnsFromShape({
      ...this.#shape,
      columns: this.#shape.columns.filter((one) => !one.generated),
    });
    const own = bookkeeping.map(({ name }) => this.findTarget(name));
    const shapes = { source: source.shape, target: this.#shape };
    this.pairs = this.source.columns.flatMap((column) => {
      const partner = this.findTarget(columnName(column));
      return partner && !own.includes(partner) ? [paired(column, partner, shapes)] : [];
    });
    if (this.pairs.length === 0)
      refuse(`${source.table} and ${target.table} have no column name in common.`);
    if (isSameTable(source, target)) refuse(`${source.table} is both the source and the target.`);
    this.#checkNames();
  }

  /** A slip shows even in an option that this load has no use for. */
  #checkNames(): void {
    const { key, ignore, asOf } = this.request;
    for (const [option, names = []] of Object.entries({ key, ignore, asOf }))
      for (const name of [names].flat()) namedColumn(this.source, name, spelled(option));
  }

  #loadBy(name: string): void {
    const port = namedColumn(this.source, name, '--changed-at');
    if (port.type === 'boolean' || port.type === 'binary')
      refuse(`--changed-at names ${name}, which is ${port.type}, and not a time or a number.`);
    this.source.load = { type: 'incremental', changedAt: port.name };
    this.source.description = `Reads the rows of ${this.source.table} that have changed, going by ${name}.`;
  }

  /** Marks the business key in the source, and returns it. */
  businessKey(): ColumnPair[] {
    const { key: named, source, orderBy } = this.request;
    const names = named?.length ? named : source.shape.primaryKey;
    if (names.length === 0)
      refuse(`${source.table} has no primary key. Name the key columns with --key.`);
    const key = [...new Set(this.pairsNamed(names, '--key'))];
    for (const column of this.source.columns)
      column.key = key.some((pair) => pair.source === column) || undefined;
    this.source.uniqueKey = orderBy === undefined || undefined;
    return key;
  }

  /** Whether the column alone tells each row of the target from every other. */
  identifiesRows(column: TableColumn): boolean {
    const { shape } = this.request.target;
    const isUnique = shape?.uniqueKeys.some(
      (key) => key.length === 1 && key[0] === columnName(column),
    );
    return !shape || (isUnique === true && (column.notNull === true || column.key === true));
  }

  findTarget(name: string): TableColumn | undefined {
    return findColumn(this.targetColumns, name);
  }

  needTarget({ name, option }: Pick<Bookkeeping, 'name' | 'option'>): TableColumn {
    const { table } = this.request.target;
    return (
      this.findTarget(name) ??
      refuse(`${table} has no column ${name}. Add it, or name another with ${option}.`)
    );
  }

  storedAs(column: TableColumn): ColumnShape | undefined {
    return findByName(this.#shape.columns, columnName(column));
  }

  /** The pairs for the source columns that an option names. Only one to ignore may have no partner. */
  pairsNamed(names: readonly string[], option: string): ColumnPair[] {
    const { target } = this.request;
    return names.flatMap((name) => {
      const column = namedColumn(this.source, name, option);
      const pair = this.pairs.find((one) => one.source === column);
      if (!pair && option !== '--ignore')
        refuse(`${option} names ${name}, but ${target.table} has no such column.`);
      return pair ?? [];
    });
  }

  /** A name that no other port of the mapping has, so that the port may be carried anywhere. */
  claim(wanted: string): string {
    const name = freeName(wanted, this.#portNames);
    this.#portNames.push(name);
    return name;
  }

  add<Kind extends KindName>(
    kind: Kind,
    subject: string,
    [column, row]: Spot,
    description: string,
  ): NodeOf<Kind> {
    this.#lowestRow = Math.max(this.#lowestRow, row + (kind === 'router' ? ROUTER_GROUPS : 0));
    const position = { x: column * GRID.x, y: Math.round(row * GRID.y) };
    return Object.assign(addNode(this.mapping, kind, position, subject), { description });
  }

  /** Adds a node at the end of the way of the source's rows, and brings it some of their ports. */
  extend<Kind extends KindName>(
    kind: Kind,
    subject: string,
    ports: readonly string[],
    description: string,
  ): NodeOf<Kind> {
    const node = this.add(kind, subject, [this.column++, MAIN_ROW], description);
    if ('inputs' in node) this.carry(this.rows, node, ports);
    this.rows = node.name;
    return node;
  }

  /** A row of the canvas below all that it has so far. */
  get freeRow(): number {
    return this.#lowestRow + 1;
  }

  /** The column of the canvas in which the targets stand, once the way of the source's rows is whole. */
  get targetColumn(): number {
    return this.column + 1;
  }

  /** Adds an instance of the target, with the given key or else with the table's own. */
  addTarget(
    subject: string,
    spot: Spot,
    description: string,
    key?: readonly TableColumn[],
  ): TargetNode {
    const columns = this.targetColumns.map((one) => ({
      ...one,
      key: (key ? key.includes(one) : one.key) || undefined,
    }));
    const { target, createTarget } = this.request;
    const createTable = (createTarget && !target.isFile) || undefined;
    const node = this.add('target', subject, spot, description);
    return Object.assign(node, addressOnly(target), { createTable, columns });
  }

  link(from: string, output: string, to: string, input: string = output): void {
    this.mapping.links.push({ from: `${from}.${output}`, to: `${to}.${input}` });
  }

  /** Gives a node an input port for each of the named outputs of a group that it does not have yet. */
  carry(from: string, to: Receiver, ports: readonly string[]): void {
    const known = new Set(to.inputs.map(({ name }) => name));
    for (const name of new Set(ports)) {
      if (known.has(name)) continue;
      to.inputs.push({ name });
      this.link(from, name, to.name);
    }
  }

  /** Has a node convert some of its inputs to what the target would make of them. */
  fit({ inputs }: Receiver, pairs: readonly ColumnPair[]): void {
    const types = new Map(pairs.map((pair) => [pair.source.name, fittedType(pair)]));
    for (const input of inputs) input.type ??= types.get(input.name);
  }

  fill(from: string, target: TargetNode, values: readonly Filling[]): void {
    for (const [port, column] of values) this.link(from, port, target.name, column.name);
  }

  /** The ports that fill the target. */
  get ports(): string[] {
    return sourcePorts(this.pairs);
  }
}
