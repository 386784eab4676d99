import type {
  ConnectionKind,
  PortRef,
  TableColumn,
  TableShape,
  TargetNode,
} from '@rowloom/mapping';
import type { Scalar, TableName } from '@rowloom/sql';
import type { DataType, RowFlag } from '@rowloom/values';
import type { Value } from '../flow.ts';
import type { Stream } from '../stream.ts';

/** A linked column of a target. */
export interface InstanceColumn {
  readonly port: TableColumn;
  /** The name in the database. */
  readonly column: string;
  /** The type in the database. */
  readonly stored: DataType;
  /** The value as it arrived. */
  readonly given: Value;
  /** The value as the column will hold it. */
  readonly value: Value;
  readonly required: boolean;
  readonly makers: readonly PortRef[];
  readonly isClock: boolean;
}

/** One target node, compiled, before it joins the other instances of its table. */
export interface InstanceDraft {
  readonly database?: ConnectionKind;
  readonly node: TargetNode;
  readonly shape: TableShape;
  readonly table: TableName;
  /** The same for all the instances of a table. */
  readonly tableKey: string;
  readonly columns: readonly InstanceColumn[];
  /** Empty unless every key column is linked. */
  readonly key: readonly string[];
  readonly flags: ReadonlySet<RowFlag>;
  readonly stream: Stream;
  readonly operation: Scalar;
  /** Set for update else insert. */
  readonly keyIsPresent?: Scalar;
  readonly error?: Scalar;
}
