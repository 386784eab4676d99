import type { RunFact } from '@rowloom/expression';
import type { FileLayout, TableShape } from '@rowloom/mapping';
import type {
  From,
  HistoryColumns,
  JoinType,
  Ordering,
  Override,
  Scalar,
  TableDefinition,
  TableName,
} from '@rowloom/sql';
import type { DataType } from '@rowloom/values';
import type { ErrorSite } from './error-sites.ts';

export interface Column {
  readonly name: string;
  readonly type: DataType;
}

export interface Definition extends Column {
  readonly value: Scalar;
}

/** The name of an operator, which is also that of its step or table in SQL. */
export type Relation = string;

export interface NamedColumn extends Column {
  /** The name that the user knows it by. */
  readonly column: string;
}

/** A query that a user wrote. It is run apart from the plan, and sees nothing but its tables. */
export interface UserQuery {
  readonly text: string;
  readonly tables: readonly {
    readonly name: string;
    readonly rows: Relation;
    readonly ordinal: string;
    readonly columns: readonly NamedColumn[];
  }[];
  /** Its columns, as text. */
  readonly results: readonly NamedColumn[];
  /** The column that numbers its rows from 1. */
  readonly ordinal: string;
}

export interface Numbering {
  readonly ordinal: string;
  /** Without ties. */
  readonly order: readonly Ordering[];
}

export type Operation =
  /** The rows of the read of the same name, or the latest rows of the recursion that names it. */
  | { readonly kind: 'scan' | 'feedback'; readonly columns: readonly string[] }
  /** Adds columns, or replaces those of the same name. With `only`, it drops every other. */
  | {
      readonly kind: 'project' | 'window';
      readonly input: Relation;
      readonly definitions: readonly Definition[];
      readonly only?: boolean;
    }
  /** Its definitions are lists, and it gives a row for each item of the first, which is the longest. */
  | {
      readonly kind: 'unnest';
      readonly input: Relation;
      readonly definitions: readonly Definition[];
    }
  | ({ readonly kind: 'query' } & UserQuery)
  /** One row, from nowhere. */
  | { readonly kind: 'row'; readonly definitions: readonly Definition[] }
  | { readonly kind: 'filter'; readonly input: Relation; readonly condition: Scalar }
  /** A name that both sides have means the right one's column. */
  | {
      readonly kind: 'join';
      readonly type: JoinType;
      readonly left: Relation;
      readonly right: Relation;
      readonly condition: Scalar;
    }
  | {
      readonly kind: 'aggregate';
      readonly input: Relation;
      readonly groups: readonly Definition[];
      readonly measures: readonly Definition[];
    }
  /** Pairs columns by name, and keeps those that all inputs have. */
  | { readonly kind: 'union'; readonly inputs: readonly Relation[] }
  /** The rows of `seed`, and all that `step` goes on making from `feedback`. The three have `columns`. */
  | {
      readonly kind: 'recurse';
      readonly seed: Relation;
      readonly step: Relation;
      readonly feedback: Relation;
      readonly columns: readonly string[];
    }
  /** With `numbering`, it gives the rows a column that numbers them from 1 in that order. */
  | { readonly kind: 'materialise'; readonly input: Relation; readonly numbering?: Numbering };

export type DraftOperator = Operation & { readonly id: Relation; readonly node: string };

export type Operator = DraftOperator & {
  /** The columns that anything reads. */
  readonly output: readonly string[];
  /** For a table: earlier ones that nothing reads once it is made. */
  readonly frees?: readonly Relation[];
};

export interface ReadColumn extends Column {
  /** The name in the database. */
  readonly column: string;
  /** What the query calls its table, if it has several. */
  readonly table?: string;
  /** The type in the database. `type` is text wherever the plan checks the values itself. */
  readonly stored: DataType;
  /** It is no column of a file, but says why a row is bad, why its value of `column` is, or that the row was too long. */
  readonly remark?: 'problem' | 'complaint' | 'cut';
}

export interface ReadFile {
  /** A name, a pattern or a list. */
  readonly name: string;
  readonly layout: FileLayout;
  /** The plan checks nothing, so the read must fail unless every row is good. */
  readonly isDirect: boolean;
}

/** A lookup needs only the rows whose column has one of the values that a source brings. */
export interface Narrowing {
  readonly column: string;
  /** What the database can compare the column with. */
  readonly form: 'text' | 'whole' | 'uuid';
  readonly source: Relation;
  readonly key: string;
}

/** Rows to fetch from a database before the operators run. */
export interface Read {
  readonly id: Relation;
  readonly node: string;
  readonly connection: string;
  readonly role: 'source' | 'lookup';
  /** Absent if the table is yet to be created, and so has no rows. */
  readonly from?: From;
  /** Set if the rows come from files, which take no conditions. */
  readonly file?: ReadFile;
  readonly where: readonly Scalar[];
  readonly columns: readonly ReadColumn[];
  /** The column that numbers the rows from 1, as they arrive. */
  readonly ordinal: string;
  readonly narrowings: readonly Narrowing[];
  /** Other rows look for their partners in it, so a preview reads more of it. */
  readonly isReference?: boolean;
}

/** A read, or a node that makes new rows. A row is identified by its origin and its ordinal, which also orders it. */
export interface Origin {
  readonly node: string;
  /** For a read, its id. */
  readonly rows: Relation;
  readonly ordinal: string;
  /** The columns by which a message names a row. Absent if it goes by the rows that it is made from. */
  readonly key?: readonly NamedColumn[];
  /** The origins of the rows that arrive, even if it is not known which of them make a row. */
  readonly feeders: readonly number[];
  /** The origins of those rows. `pairs` has this origin's ordinal beside theirs, which may be NULL. */
  readonly parents: readonly {
    readonly origin: number;
    readonly pairs: Relation;
    readonly ordinal: string;
  }[];
}

export interface ChangeColumn extends Column {
  /** The name and the type in the database. */
  readonly column: string;
  readonly stored: DataType;
}

export interface Instance {
  readonly node: string;
  /** Stands for the instance in the fields `instance` and `instances`. */
  readonly bit: number;
  readonly sets: readonly string[];
  readonly key: readonly string[];
  /** A unique index of the table finds each row by the key, as Rowloom spells it. */
  readonly indexedKey: boolean;
  /** Its updates are done by this, one by one, and are folded with nothing. */
  readonly override?: Override;
  /** The start columns of the versions that it closes, if it closes any. */
  readonly closes: readonly string[];
  /** Its updates close the versions of keys that have left the source. */
  readonly retires: boolean;
  /** Its rows that are flagged to reject, with a text column for each of `columns`. */
  readonly rejects?: { readonly rows: Relation; readonly columns: readonly ChangeColumn[] };
}

export interface History extends HistoryColumns {
  /** The instance that has the setting. */
  readonly node: string;
}

/** What is to happen to one table. Its relations have the fields of `FIELD` and `columns`. */
export interface ChangeSet {
  readonly connection: string;
  readonly table: TableName;
  readonly create?: TableDefinition;
  readonly shape: TableShape;
  readonly history?: History;
  readonly truncate: boolean;
  readonly guarded: boolean;
  /** Those sources of its rows that are read in full. */
  readonly fullSources: readonly Relation[];
  readonly columns: readonly ChangeColumn[];
  readonly instances: readonly Instance[];
  /** One row for each that reached an instance. */
  readonly arrived: Relation;
  /** The net effect. */
  readonly net: Relation;
}

/** The bad rows that leave the mapping at a node, with the fields `origin`, `row` and `error`. */
export interface BadRows {
  readonly nodes: readonly string[];
  readonly rows: Relation;
  /** Set if they are rows of the node's own table. */
  readonly ofRead?: Read['role'];
  /** Other rows would go wrong without them, so no error limit allows for them. */
  readonly areFatal?: boolean;
}

/** The rows of an output group or a target number `rows` less `without`. */
export interface Count {
  readonly key: string;
  readonly rows: Relation;
  readonly without?: Relation;
}

/** The rows of a group, for a preview: `origin`, `row`, `operation`, `error`, `missed` and the ports as text. */
export interface Tap {
  readonly key: string;
  readonly origin: number;
  readonly rows: Relation;
  readonly ports: readonly (Column & { readonly port: string })[];
}

/** One value, as text in the one row of a relation: the greatest cursor of a source, or a variable at the end. */
export interface Measure {
  /** The name of the source, or that of the variable with its `$$`. */
  readonly key: string;
  readonly rows: Relation;
  readonly column: string;
}

/** A table that the executor provides, of the rows that a database has refused. The strings name its columns. */
export interface RefusedTable {
  readonly rows: Relation;
  readonly origin: string;
  readonly row: string;
}

export interface Stage<Step = Operator> {
  /** Each comes after its inputs. */
  readonly operators: readonly Step[];
  readonly reads: readonly Read[];
  /** Each comes after its parents. The field `origin` is a position in this list. */
  readonly origins: readonly Origin[];
  readonly changeSets: readonly ChangeSet[];
  readonly badRows: readonly BadRows[];
  readonly refused: RefusedTable;
  readonly counts: readonly Count[];
  readonly taps: readonly Tap[];
  readonly measures: readonly Measure[];
}

export interface SequencePlan {
  readonly node: string;
  /** The name under which other sequences draw from its counter too. */
  readonly shared?: string;
  /** The parameter that is its first value in this run. */
  readonly parameter: string;
  readonly start: number;
  readonly increment: number;
  readonly persistent: boolean;
  /** The tables that it leads to, and in each the key columns that it must start above. */
  readonly tables: readonly {
    readonly connection: string;
    readonly table: TableName;
    readonly keys: readonly string[];
    /** The other columns that take its values. It starts above those too if it has lost its saved value. */
    readonly others?: readonly string[];
  }[];
  /** It gives one value to each row of each of these. */
  readonly draws: readonly Relation[];
}

/** Beside these, each sequence has a parameter. `seed` is text that differs from run to run. */
export type RunParameter = RunFact | 'seed';

export interface Plan {
  readonly stage: Stage;
  readonly sequences: readonly SequencePlan[];
  /** The digits after the second that every column fed by the clock can hold. */
  readonly clockPrecision: number;
  readonly errorSites: readonly ErrorSite[];
  /** The functions that its expressions call, each with one node that does. */
  readonly calls: ReadonlyMap<string, string>;
}
