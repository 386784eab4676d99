import type { DataType } from '@rowloom/values';
import type { SqlFunction } from './functions.ts';

import type { TableName } from './quote.ts';

export interface StoredColumn {
  readonly name: string;
  readonly type: DataType;
}

/** The parts of a statement on a table, as `t`, and the rows of another that it is joined to. All are SQL. */
export interface Joined {
  readonly table: string;
  /** With its alias. */
  readonly source: string;
  readonly condition: string;
}

/** The query that fills a temporary table. All but the key are SQL. */
export interface Temporary {
  readonly columns: string;
  readonly from: string;
  /** The columns by which its rows will be searched for. */
  readonly key: readonly StoredColumn[];
}

/** What tells apart the rows of a table that has no key. */
export interface RowIdentity {
  /** Hidden columns, which hold within one transaction. */
  readonly handle: readonly string[];
  /** Text that is the same for two rows exactly when they store the same in these columns. */
  image(columns: readonly string[]): string;
}

/** What differs between the queries of one database and another. */
export interface QueryDialect {
  readonly name: string;
  readonly functions: Partial<Record<SqlFunction, string>>;
  text(value: string): string;
  truth(value: boolean): string;
  /** The end of a query that gives only some of its rows. */
  limit(count: number, offset: number, isOrdered: boolean): string;
  /** What makes a subquery that ends in ORDER BY keep its order. */
  readonly keepsOrder?: string;
  /** It has no NULLS FIRST or NULLS LAST, and takes NULL for the least value. */
  readonly lacksNullOrder?: boolean;
  /** It has no WITH in a subquery. */
  readonly lacksInnerWith?: boolean;
  /** It never stores a step of WITH, and has no words to say so. */
  readonly inlinesSteps?: boolean;
  /** The values that one IN takes. Many such lists are slower than reading the table. */
  readonly longestList?: number;
  /** The type of values while they are computed with. */
  valueType(type: DataType): string;
  /** A cast that gives NULL where a plain one would raise. */
  tryCast?(operand: string, to: DataType): string;
}

/** What differs between the SQL of one database and another. `STANDARD` has what most share. */
export interface Dialect extends QueryDialect {
  /** It refuses a frame for `lead`. */
  readonly lacksLeadFrame?: boolean;
  /** It has no `(a, b) IN (…)`. */
  readonly lacksRowValues?: boolean;
  /** It has no INSERT … RETURNING. */
  readonly lacksReturning?: boolean;

  /** The start of an INSERT that fails on a conflict, and that gives even an identity the value that it is told. */
  insert(table: string, columns: string): string;
  /** It fails, and does not skip or replace rows, on a conflict. Each of `sets` is a column and its value. */
  update(joined: Joined, sets: readonly (readonly [string, string])[]): string;
  /** Where that is quicker than a DELETE with IN. */
  deleteJoined?(joined: Joined): string;
  /** An UPDATE of a table, as `t`, that also adds some columns of the rows that it changes to another. */
  noting?(update: string, columns: readonly string[], into: string): string;
  /** @param args a user's SQL */
  call(routine: string, kind: 'procedure' | 'function', args: string): string;
  readonly savepoint: { readonly set: string; readonly rewind: string; readonly release?: string };

  /** What a new table or column is called, so that the database's users can name it as they usually do. */
  createdName(name: string): string;
  /** It cuts a name of more bytes without an error. */
  readonly longestName?: number;
  /** CREATE, DROP and TRUNCATE commit the transaction that they are in. */
  readonly commitsDefinitions?: boolean;
  /** What stands between CREATE INDEX and ON, given a name. */
  indexNamed(name: string): string;
  /** A query for the first column of each index. It gives some row for a table, if only NULL, and none for a view. */
  indexStarts?(table: TableName): string;
  readonly temporaryPrefix: string;
  createTemporary(name: string, query: Temporary): string;
  /** A table that is made from a query keeps the NOT NULL or the identity of its columns. */
  readonly copiesRules?: boolean;
  /** One statement cannot name a temporary table twice. */
  readonly opensTemporaryOnce?: boolean;

  /** Without one, only the rows of a table with a primary key can be found again. */
  readonly rowIdentity?: RowIdentity;
  /** A condition: each pair of columns stores just the same. */
  same(pairs: readonly (readonly [string, string])[]): string;
  /**
   * Pairs of SQL, over a table's column and a staged one, that are all equal exactly when the plan
   * sees the two values as equal. The database's own `=` may find more, or fewer.
   * @param indexed a unique index of the table finds each row by the key as it is staged
   */
  keyForms(
    stored: string,
    staged: string,
    type: DataType,
    indexed: boolean,
  ): (readonly [string, string])[];

  /**
   * The type of a column in a table that Rowloom creates.
   * @param keyWidth the columns of the widest key or index that it is in, or 0
   */
  columnType(type: DataType, keyWidth: number): string;
}
