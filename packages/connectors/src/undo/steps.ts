import type { ChangeSet, History } from '@rowloom/compiler';
import { findByName, type TableShape } from '@rowloom/mapping';
import type { SavedRows } from '../connector.ts';

/** What one statement of a load did to a table, with a file of the rows that take it back. */
export interface UndoStep {
  readonly connection: string;
  readonly shape: TableShape;
  readonly history?: History;
  /** The file has the rows that were inserted, or those that were there before. */
  readonly operation: 'insert' | 'update' | 'delete' | 'empty';
  /** The key by which an update or a delete found its rows. */
  readonly key: readonly string[];
  /** The columns that an update set. Their new values follow each row in the file. */
  readonly sets: readonly string[];
  readonly file: string;
  readonly count: number;
  /** Set if the file has the rows as the executor gave them, and not as the database dumped them. */
  readonly sent?: SavedRows;
}

/** The columns that a file of dumped rows has. */
export function keptColumns({ columns }: TableShape): string[] {
  return columns.filter(({ generated }) => !generated).map(({ name }) => name);
}

/** The primary key, if it finds each row again. */
export function handleOf({ primaryKey, columns }: TableShape): readonly string[] {
  const isSure = primaryKey.every((name) => {
    const column = findByName(columns, name);
    return column && !column.nullable && !column.generated;
  });
  return isSure ? primaryKey : [];
}

/** A table as it is once the load has created it. */
export function madeShape({ shape, create }: Pick<ChangeSet, 'shape' | 'create'>): TableShape {
  if (!create) return shape;
  const { primaryKey } = create;
  const columns = shape.columns.map((one) =>
    primaryKey.includes(one.name) ? { ...one, nullable: false } : one,
  );
  return { ...shape, primaryKey, columns };
}
