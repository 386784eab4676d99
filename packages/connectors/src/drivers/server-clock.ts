import { type Cell, instantOf, parseInstant, present } from '@rowloom/values';
import type { Activity } from '../connector.ts';

/** For a database whose open transactions are not seen. Its row has the time in UTC, and its zone's offset in minutes. */
export function clockFrom(rows: readonly Cell[][]): Activity {
  const [now, minutes] = rows[0] ?? [];
  return {
    now: present(parseInstant(now ?? '')),
    offset: BigInt(minutes ?? 0) * 60_000_000n,
    writing: [],
  };
}

/** For a database that is a file, and shows no transactions. */
export function ownClock(): Activity {
  return { now: instantOf(Date.now() + 1), offset: 0n, writing: [] };
}
