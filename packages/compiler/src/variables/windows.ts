import { type Scalar, sql, type Window } from '@rowloom/sql';
import { BIGINT, BOOLEAN, formatCount, present, STRING, type StringType } from '@rowloom/values';
import type { Value } from '../flow.ts';
import { convert } from '../lowering/convert.ts';
import { widest } from '../lowering/from-text.ts';
import type { Scope } from '../lowering/scope.ts';

// Each function gives a variable's value after the row before. Rows are cut into runs that begin where
// the variable starts afresh, and each row's operand is moved down one row, so that an aggregate over a
// run up to the current row covers just the rows before it.

interface Runs {
  /** The operand of the row before, or the initial value. */
  readonly moved: Scalar;
  readonly window: Window;
}

function movedDown(operand: Value, initial: Value, scope: Scope): Scalar {
  const type = widest(operand.type);
  const first = sql.cast(initial.scalar, type);
  return scope.inOrder(sql.call('lag', operand.scalar, sql.integer(1), first), type);
}

function runsOf(operand: Value, restarts: Scalar, initial: Value, scope: Scope): Runs {
  const start = sql.call('max', sql.when(restarts, scope.stream.identity.ordinal));
  const partition = [scope.inOrder(start, BIGINT, { frame: 'before' })];
  return { moved: movedDown(operand, initial, scope), window: { partition, frame: 'upTo' } };
}

/** The value of the last earlier row in which a condition holds. */
export function lastBefore(value: Value, isSet: Scalar, initial: Value, scope: Scope): Value {
  const { type } = initial;
  if (isSet === sql.TRUE) return { scalar: movedDown(value, initial, scope), type };
  const { moved, window } = runsOf(value, isSet, initial, scope);
  return { scalar: scope.inOrder(sql.call('firstValue', moved), type, window), type };
}

/** A NULL makes the total NULL until it starts afresh. */
export function sumBefore(addend: Value, restarts: Scalar, initial: Value, scope: Scope): Value {
  const { moved, window } = runsOf(addend, restarts, initial, scope);
  const total = scope.inOrder(sql.call('sum', moved), addend.type, window);
  const hasNull = scope.inOrder(sql.call('max', sql.isNull(moved)), BOOLEAN, window);
  const scalar = sql.when(sql.not(hasNull), total);
  return scope.settle(convert({ scalar, type: addend.type }, initial.type, scope));
}

/** Rows after the text has grown too long get runs of their own, so that it grows no further. Where text is cut to fit, they add nothing. */
export function textBefore(piece: Value, restarts: Scalar, type: StringType, scope: Scope): Value {
  const most = present(type.length);
  const { moved, window } = runsOf(piece, restarts, { scalar: sql.text(''), type }, scope);
  const length = scope.inOrder(sql.call('sum', sql.call('length', moved)), BIGINT, window);
  if (scope.conversions) {
    const hasRoom = sql.binary(
      sql.minus(length, sql.call('length', moved)),
      '<',
      sql.integer(most),
    );
    const all = scope.inOrder(
      sql.call('concatRows', scope.name(sql.when(hasRoom, moved), STRING)),
      STRING,
      window,
    );
    return scope.bind({ scalar: sql.call('left', all, sql.integer(most)), type });
  }
  const tooLong = sql.binary(length, '>', sql.integer(most));
  const alone = scope.name(sql.when(tooLong, scope.stream.identity.ordinal), BIGINT);
  const partition = [...(window.partition ?? []), alone];
  const scalar = scope.inOrder(sql.call('concatRows', moved), STRING, { ...window, partition });
  const reason = `follows text that has grown longer than ${formatCount(most)} characters`;
  return scope.settle(scope.refuse({ scalar, type }, tooLong, reason));
}
