import { didYouMean } from '@rowloom/expression';
import {
  canConvert,
  type DataType,
  formatType,
  holds,
  isUndeclaredDecimal,
  NON_EMPTY,
} from '@rowloom/values';
import { typeOf } from '../files/names.ts';
import { fittingType, respellingOf } from '../nodes/fitting.ts';
import { columnName, type TableColumn } from '../nodes/table-settings.ts';
import { type ColumnShape, findByName, type TableShape } from '../table-shape.ts';
import { refuse } from './options.ts';
import type { TemplateRequest } from './request.ts';

/** A source column, or a computed port, and the target column that it fills. */
export interface ColumnPair {
  readonly source: TableColumn;
  readonly target: TableColumn;
  /** The target's own type, if it respells the text that the source gives. */
  readonly respelledAs?: string;
  /** The source may give empty text, which the target stores as NULL. */
  readonly losesEmpty?: boolean;
}

/** A column that the load fills itself. */
export interface Bookkeeping {
  readonly name: string;
  readonly type: DataType;
  readonly nullable: boolean;
  /** The option that names it. */
  readonly option: string;
  readonly isSurrogate?: boolean;
}

export function findColumn(columns: readonly TableColumn[], name: string): TableColumn | undefined {
  return findByName(
    columns.map((column) => ({ name: columnName(column), column })),
    name,
  )?.column;
}

export function namedColumn(
  { table, columns }: { readonly table: string; readonly columns: readonly TableColumn[] },
  name: string,
  option: string,
): TableColumn {
  const hint = didYouMean(name, columns.map(columnName));
  return (
    findColumn(columns, name) ??
    refuse(`${option} names ${name}, but ${table} has no such column.${hint}`)
  );
}

/** Settles the type of a target column that leaves it open. */
export function paired(
  source: TableColumn,
  target: TableColumn,
  shapes: Record<'source' | 'target', TableShape>,
): ColumnPair {
  const stored = findByName(shapes.target.columns, columnName(target));
  if (stored?.untyped) target.type = source.type;
  const [from, to] = [typeOf(source.type), typeOf(target.type)];
  if (!canConvert(from, to)) {
    refuse(
      `${columnName(source)} is ${source.type} in the source, which cannot become ${target.type} in ${shapes.target.name}.`,
    );
  }
  // Such a column stores every digit, so it must be read back with as many.
  if (isUndeclaredDecimal(to) && from.kind !== 'string' && !holds(to, from))
    Object.assign(target, { stored: target.type, type: source.type });
  const read = findByName(shapes.source.columns, columnName(source));
  const lacksEmpty = (column?: ColumnShape): boolean =>
    column?.limits.includes('no-empty-text') === true;
  return {
    source,
    target,
    losesEmpty: from.kind === 'string' && lacksEmpty(stored) && !lacksEmpty(read),
    respelledAs: respellingOf(read, stored),
  };
}

/** The type to give a value before it is compared with the target's, if it needs one. */
export function fittedType({ source, target, losesEmpty }: ColumnPair): string | undefined {
  return losesEmpty ? formatType(NON_EMPTY) : fittingType(typeOf(source.type), typeOf(target.type));
}

export function sourcePorts(pairs: readonly ColumnPair[]): string[] {
  return pairs.map(({ source }) => source.name);
}

export function shapeToCreate(
  { source, target, orderBy, key }: TemplateRequest,
  bookkeeping: readonly Bookkeeping[],
): TableShape {
  const clash = bookkeeping.find(({ name }) => findByName(source.shape.columns, name));
  if (clash)
    refuse(
      `${source.table} has a column ${clash.name} of its own. Name another with ${clash.option}.`,
    );
  const plain = { hasDefault: false, generated: false, enforced: true, searchable: true };
  const own = (isKey: boolean): ColumnShape[] =>
    bookkeeping
      .filter(({ isSurrogate = false }) => isSurrogate === isKey)
      .map(({ name, type, nullable }) => ({ ...plain, limits: [], name, type, nullable }));
  const copied = source.shape.columns.map((column) => ({
    ...column,
    hasDefault: false,
    generated: false,
    limits: column.type.kind === 'string' && !column.type.padded ? (target.textLimits ?? []) : [],
  }));
  const inherited = orderBy !== undefined && key?.length ? [] : source.shape.primaryKey;
  const primaryKey = own(true).length > 0 ? own(true).map(({ name }) => name) : inherited;
  const columns = [...own(true), ...copied, ...own(false)];
  return { name: target.table, columns, primaryKey, uniqueKeys: [] };
}
