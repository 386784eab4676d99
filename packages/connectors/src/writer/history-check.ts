import {
  type HistoryFault,
  hasKeyAmong,
  historyFaults,
  nullPatterns,
  repeatedValues,
} from '@rowloom/sql';
import { type Cell, formatCount, RowloomError } from '@rowloom/values';
import type { WriteSession } from '../connector.ts';
import type { Changes } from './changes.ts';
import { countUpTo, labelOf } from './guards.ts';
import { type Dimension, unguardedSurrogate } from './touched-keys.ts';

const NAMED_KEYS = 5;

const FAULTS: Record<HistoryFault, string> = {
  rows: 'more than one row',
  currents: 'more than one current row',
  backwards: 'a version that ends before it starts',
  overlap: 'versions that overlap',
  versions: 'the same version twice',
  closed: 'no current row',
};

/** Whether a change set is the first load of a dimension, with one plain row for each key. It is asked before that is applied. */
export async function startsSoundly(session: WriteSession, changes: Changes): Promise<boolean> {
  const { plan, batches } = changes;
  if (!plan.history || batches.some(({ operation }) => operation !== 'insert')) return false;
  if (!plan.truncate && (await countUpTo(session, plan.table, 1)) > 0) return false;
  return changes.areFirstVersions?.(unguardedSurrogate(plan, plan.history)) ?? false;
}

function listed(keys: readonly (readonly Cell[])[]): string {
  const texts = keys.map((key) => key.map((value) => value ?? 'NULL').join(', '));
  const all = [...new Set(texts)].map((text) => (keys[0]?.length === 1 ? text : `(${text})`));
  const more =
    all.length > NAMED_KEYS ? ` and at least ${formatCount(all.length - NAMED_KEYS)} more` : '';
  return `${all.slice(0, NAMED_KEYS).join(', ')}${more}`;
}

/** Fails unless the history of each touched key is sound. */
export async function checkHistory(session: WriteSession, touched: Dimension): Promise<void> {
  const { plan, history, staged, surrogateKey, isUndo } = touched;
  const { table } = plan;
  const refuse = (what: string, columns: readonly string[], keys: Cell[][], advice = ''): never => {
    const message = `${isUndo ? 'That' : 'This run'} would leave ${labelOf(table)} with ${what} for ${columns.join(', ')} = ${listed(keys)}.${advice}`;
    throw new RowloomError('history', message, { node: history.node, field: 'history' });
  };
  const key = history.key.map(({ name }) => name);
  const mayBeNull = plan.shape.columns.some(({ name, nullable }) => nullable && key.includes(name));
  for (const pattern of mayBeNull ? await session.query(nullPatterns(staged, key)) : [[]]) {
    const nullKey = key.filter((_, at) => pattern[at] === '1');
    const rows = { table, where: hasKeyAmong(staged, key, nullKey, session.dialect) };
    const found = await session.query(historyFaults(history, rows, session.dialect));
    for (const [fault, what] of Object.entries(FAULTS)) {
      const keys = found.filter(([one]) => one === fault).map(([, ...values]) => values);
      const advice =
        ' If these keys have left the source, mark the target that closes them as retiring keys.';
      if (keys.length > 0) refuse(what, key, keys, fault === 'closed' ? advice : '');
    }
  }
  if (surrogateKey === undefined) return;
  const repeated = await session.query(
    repeatedValues(table, surrogateKey, staged, session.dialect),
  );
  if (repeated.length > 0) refuse(FAULTS.rows, [surrogateKey], repeated);
}
