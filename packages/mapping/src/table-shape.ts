import { sameName } from '@rowloom/expression';
import { type DataType, formatType } from '@rowloom/values';
import type { FileOutput } from './file-output/output.ts';
import { freeName, typeOf } from './files/names.ts';
import type { ProposedLayout } from './formats/file-layout.ts';
import { columnName, type TableColumn, type TableSettings } from './nodes/table-settings.ts';

/** A kind of value that is within a column's type, and that the database still cannot store. */
export type StorageLimit =
  | 'no-nul-character'
  | 'no-empty-text'
  | 'no-empty-bytes'
  | 'no-nan'
  | 'no-infinity'
  | 'fifteen-digits'
  | 'four-digit-years'
  | 'digits-pick-values'
  | 'text-becomes-number';

export interface ColumnShape {
  readonly name: string;
  readonly type: DataType;
  readonly nullable: boolean;
  readonly hasDefault: boolean;
  /** Computed by the database, and never written. */
  readonly generated: boolean;
  /** The database holds nothing in it that is not of the type. */
  readonly enforced: boolean;
  /** The database's `=` finds at least the rows that Rowloom's would. */
  readonly searchable: boolean;
  /** The dialect's `timeFrom` and `timeUpTo` can search it. */
  readonly holdsTimes?: boolean;
  readonly limits: readonly StorageLimit[];
  /** The only texts that it stores as they are. */
  readonly choices?: readonly string[];
  /** It declares no scale, and its first values need this type. */
  readonly needed?: DataType;
  /** It declares no type, and so has the type of whichever port reads or writes it. */
  readonly untyped?: boolean;
  /** The database's own type, if it passes through as text and the database respells that text. */
  readonly respelledAs?: string;
  /** What its query calls it, if it is bound by position and so has the name of its port. */
  readonly queriedAs?: string;
}

export interface ForeignKey {
  readonly parent: { readonly schema?: string; readonly name: string };
  /** Each column, and the one of the parent that it refers to. */
  readonly pairs: readonly { readonly column: string; readonly refersTo: string }[];
  /** It is checked only at the commit. */
  readonly deferred?: boolean;
}

/** A table, view or query as its database describes it. */
export interface TableShape {
  readonly schema?: string;
  readonly name: string;
  readonly columns: readonly ColumnShape[];
  /** The table does not exist yet. This is what the run will create. */
  readonly planned?: boolean;
  /** Rows get into it only by an INSERT. */
  readonly refusesBulk?: boolean;
  /** Set for a file that is written. */
  readonly output?: FileOutput;
  readonly primaryKey: readonly string[];
  /** Sets of columns that no two rows share, the primary key among them. NULLs aside. */
  readonly uniqueKeys: readonly (readonly string[])[];
  readonly foreignKeys?: readonly ForeignKey[];
  /** Set if it is a file that is read. */
  readonly file?: ProposedLayout;
  /** The tables that a source joins to it, by the names of the joins. */
  readonly joined?: Readonly<Record<string, TableShape>>;
}

/** The item with exactly this name or, failing that, the only one that differs from it in case. */
export function findByName<T extends { readonly name: string }>(
  items: readonly T[],
  name: string,
): T | undefined {
  const exact = items.find((item) => item.name === name);
  if (exact) return exact;
  const alike = items.filter((item) => sameName(item.name, name));
  return alike.length === 1 ? alike[0] : undefined;
}

/** A port for each column, named after it as closely as port names allow. */
export function columnsFromShape(
  shape: TableShape,
  prefix: string | ((column: string) => string) = '',
  taken: readonly string[] = [],
): TableColumn[] {
  const names = [...taken];
  return shape.columns.map((column) => {
    const name = freeName(
      (typeof prefix === 'string' ? prefix : prefix(column.name)) + column.name,
      names,
    );
    names.push(name);
    return {
      name,
      ...(name !== column.name && { column: column.name }),
      type: formatType(column.type),
      ...(column.respelledAs !== undefined && { respelledAs: column.respelledAs }),
      ...(!column.nullable && { notNull: true }),
      ...(!column.nullable && column.hasDefault && { hasDefault: true }),
      ...(shape.primaryKey.includes(column.name) && { key: true }),
    };
  });
}

/** The table that a target with these settings creates. */
export function plannedShape(
  { schema, table, columns }: TableSettings,
  created: (column: TableColumn) => Pick<ColumnShape, 'type' | 'limits'> = ({ type }) => ({
    type: typeOf(type),
    limits: [],
  }),
): TableShape {
  const plain = { hasDefault: false, generated: false, enforced: true, searchable: false };
  return {
    schema,
    name: table,
    planned: true,
    columns: columns.map((column) => ({
      ...plain,
      ...created(column),
      name: columnName(column),
      nullable: !column.notNull,
    })),
    primaryKey: columns.filter(({ key }) => key).map(columnName),
    uniqueKeys: [],
  };
}
