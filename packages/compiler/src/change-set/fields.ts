import { type Scalar, sql } from '@rowloom/sql';
import { BIGINT, FLAG_CODES, INTEGER } from '@rowloom/values';
import type { Definition } from '../plan.ts';
import type { RowIdentity } from '../stream.ts';

/** The fixed columns of change sets, bad rows and taps. No generated name is like them. */
export const FIELD = {
  /** With `row`, the identity of the row. */
  origin: 'origin',
  row: 'row',
  /** The identity of the last row that was folded into it. */
  lastOrigin: 'last_origin',
  lastRow: 'last_row',
  operation: 'operation',
  error: 'error',
  /** The bit of the target instance that the row reached. */
  instance: 'instance',
  /** The bits of all the instances whose columns the row sets. */
  instances: 'instances',
  /** The update or delete may find nothing, because it followed an insert of its key. */
  optional: 'optional',
  /** Orders the operations that one source row makes on one key. */
  turn: 'turn',
  /** The table had the key before the run. Set for an upsert. */
  present: 'present',
  /** In a tap, the lookup found no match. */
  missed: 'missed',
} as const;

export const OPERATION = {
  ...FLAG_CODES,
  /** Update else insert. It is resolved before the change set leaves the plan. */
  upsert: 4,
  /** An update of a key that an earlier row deleted. */
  missed: 5,
} as const;

/** The order of the operations that one row makes on one key. Any other comes after these. */
export const TURNS = [OPERATION.delete, OPERATION.update, OPERATION.upsert];

export function identityFields({ origin, ordinal }: RowIdentity): Definition[] {
  return [
    { name: FIELD.origin, type: INTEGER, value: sql.integer(origin) },
    { name: FIELD.row, type: BIGINT, value: ordinal },
  ];
}

export function isOperation(...names: (keyof typeof OPERATION)[]): Scalar {
  return sql.among(
    sql.column(FIELD.operation),
    names.map((name) => sql.integer(OPERATION[name])),
  );
}

export function bitLiteral(bit: number): Scalar {
  return sql.literal(String(bit), BIGINT);
}

export function isInstance(instances: readonly { readonly bit: number }[]): Scalar {
  return sql.among(
    sql.column(FIELD.instance),
    instances.map(({ bit }) => bitLiteral(bit)),
  );
}
