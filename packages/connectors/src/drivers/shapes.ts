import { type ColumnShape, type ForeignKey, findByName, type TableShape } from '@rowloom/mapping';
import type { TableName } from '@rowloom/sql';
import {
  type Cell,
  type DataType,
  decimal,
  FLOATING_DECIMAL,
  familyOf,
  groupBy,
  MAX_PRECISION,
  present,
} from '@rowloom/values';
import type { Check, Dependant, Routine, TableEntry } from '../connector.ts';

// Makes sense of the rows that catalogue queries give. Yes and no are 1 and 0, and a NULL schema is the usual one.

type Rows = readonly (readonly Cell[])[];

/** Up to this scale, a column of too many digits is still read as a decimal that rounds as it does. */
const MOST_KEPT_SCALE = 18;

export const SMALLINT: DataType = { kind: 'integer', small: true };

/** A native type such as `decimal(7,2) unsigned`. */
export interface NativeType {
  /** In lower case, without its sizes. */
  readonly name: string;
  readonly size?: number;
  readonly scale?: number;
}

export function nativeTypeOf(text: string): NativeType {
  const [, size, scale] = /\(\s*(\d+)(?:\s*,\s*(-?\d+))?/.exec(text) ?? [];
  const name = text
    .toLowerCase()
    .replace(/\(.*?\)/gs, '')
    .trim();
  return { name, size: size ? Number(size) : undefined, scale: scale ? Number(scale) : undefined };
}

/** Text that passes through, and that a database's `=` compares in its own way. */
export function passing(respelledAs?: string): Partial<ColumnShape> {
  return { type: { kind: 'string' }, searchable: false, respelledAs };
}

export function decimalOf(precision: number, scale: number): Partial<ColumnShape> {
  if (precision <= MAX_PRECISION && scale >= 0 && scale <= precision)
    return { type: decimal(precision, scale) };
  const keepsScale = scale >= 0 && scale <= MOST_KEPT_SCALE;
  return { type: keepsScale ? decimal(MAX_PRECISION, scale) : FLOATING_DECIMAL, enforced: false };
}

export function timestampOf(precision: number, zoned = false): DataType {
  return { kind: 'timestamp', precision: Math.min(precision, 6), zoned };
}

export function columnOf(
  name: string,
  { type = { kind: 'string' }, ...traits }: Partial<ColumnShape>,
): ColumnShape {
  return {
    name,
    type,
    nullable: true,
    hasDefault: false,
    generated: false,
    enforced: true,
    searchable: type.kind !== 'boolean' && type.kind !== 'double' && type.kind !== 'binary',
    holdsTimes: familyOf(type) === 'date',
    limits: [],
    ...traits,
  };
}

export function queryShape(columns: readonly ColumnShape[]): TableShape {
  return { name: 'query', columns, primaryKey: [], uniqueKeys: [] };
}

/** For a database that has no truth values. */
export function bit(condition: string): string {
  return `CASE WHEN ${condition} THEN 1 ELSE 0 END`;
}

function tableOf(schema: Cell | undefined, name: Cell | undefined): TableName {
  return { schema: schema ?? undefined, name: present(name) };
}

/** @param rows schema, name, and whether it is a view */
export function entriesFrom(rows: Rows): TableEntry[] {
  return rows.map(([schema, name, isView]) => ({
    ...tableOf(schema, name),
    kind: isView === '1' ? 'view' : 'table',
  }));
}

/** @param rows schema, name, whether it is a procedure, its parameters, and whether its name alone finds it */
export function routinesFrom(rows: Rows): Routine[] {
  return rows.map(([schema, name, isProcedure, parameters, isVisible]) => ({
    ...tableOf(schema, name),
    kind: isProcedure === '1' ? 'procedure' : 'function',
    parameters: parameters ?? '',
    isVisible: isVisible === '1',
  }));
}

/** @param rows schema and name of those that differ from the wanted one in letter case at most, and perhaps more */
export function foundAmong<Row extends readonly Cell[]>(
  rows: readonly Row[],
  wanted: TableName,
): Row | undefined {
  const inSchema = rows.filter(([schema]) => schema === wanted.schema);
  const candidates = (inSchema.length > 0 ? inSchema : rows).map((row) => ({
    name: present(row[1]),
    row,
  }));
  return findByName(candidates, wanted.name)?.row;
}

/**
 * @param unique for each column of each unique key: the key's name, whether it is the primary one, and the
 * column, which is NULL for an expression
 * @param foreign for each column of each foreign key: the key's name, the column, the parent's schema, name
 * and column, and whether it is deferred
 */
export function shapeFrom(
  table: TableName,
  columns: readonly ColumnShape[],
  unique: Rows,
  foreign: Rows,
): TableShape {
  const keys = [...groupBy(unique, ([key]) => key).values()].filter((parts) =>
    parts.every(([, , name]) => columns.some((column) => column.name === name)),
  );
  const namesIn = (parts: Rows = []): string[] => parts.map(([, , name]) => present(name));
  const foreignKeys = [...groupBy(foreign, ([key]) => key).values()].map((parts): ForeignKey => {
    const [, , schema, name, , deferred] = parts[0];
    const pairs = parts.map(([, column, , , refersTo]) => ({
      column: present(column),
      refersTo: present(refersTo),
    }));
    return { parent: tableOf(schema, name), pairs, deferred: deferred === '1' };
  });
  const primaryKey = namesIn(keys.find(([[, isPrimary]]) => isPrimary === '1'));
  return { ...table, columns, primaryKey, uniqueKeys: keys.map(namesIn), foreignKeys };
}

/** @param rows for each column of each foreign key: the schema and name of its table, the key's name, and the column */
export function dependantsFrom(rows: Rows): Dependant[] {
  return [...groupBy(rows, (row) => row.slice(0, 3).join('\0')).values()].map((parts) => ({
    table: tableOf(parts[0][0], parts[0][1]),
    columns: parts.map((part) => present(part[3])),
  }));
}

/** @param rows name and condition */
export function checksFrom(rows: Rows): Check[] {
  return rows.map(([name, condition]) => ({
    name: name ?? undefined,
    condition: present(condition),
  }));
}
