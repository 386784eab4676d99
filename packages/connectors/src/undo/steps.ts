import type { History } from '@rowloom/compiler';
import type { TableShape } from '@rowloom/mapping';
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
