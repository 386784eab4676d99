import { createHash } from 'node:crypto';
import { type Activity, DATABASE_MISSING } from '@rowloom/connectors';
import {
  type Backfill,
  type Cursor,
  cursorOf,
  type Home,
  type Reading,
  type ReadWindow,
  type SavedEntry,
  type SourceNode,
  stateName,
  type TargetNode,
} from '@rowloom/mapping';
import { codeOf, instantOf, present, RowloomError } from '@rowloom/values';
import type { Readers } from '../readers.ts';
import { reachBackOf, type Start, windowOf, windowOfRange } from './watermark.ts';

/** A watermark that several tasks share. */
export interface Sharing {
  /** The homes of the tasks that advance it. */
  readonly homes: readonly Home[];
  /** The tables of those tasks. A stage holds too few rows to fill another. */
  readonly destinations?: readonly string[];
  /** The targets of all the tasks, any of which may be gone. */
  readonly targets?: readonly TargetNode[];
  /** What the tasks before this one read. */
  readonly earlier?: readonly Reading[];
  /** How those tasks read. A late row that one of them has found must get through this one too. */
  readonly cursors?: readonly Cursor[];
  /** Why this task does not advance it, if it does not. */
  readonly remark?: string;
}

export interface SourceRead {
  readonly window: ReadWindow;
  readonly reading: Omit<Reading, 'greatest'>;
  readonly remark: string;
}

export interface Circumstances {
  readonly owner: string;
  /** Its name in the state. */
  readonly watermark: string;
  readonly entry?: SavedEntry;
  readonly sharing?: Sharing;
  readonly range?: Backfill;
  readonly isFull?: boolean;
  /** The task runs its full variant, since it has no refresh date. */
  readonly isFirst?: boolean;
  readonly timeZone?: string;
  /** What the source selects, as text. */
  readonly selected: string;
  /** A table that the load is to create. */
  readonly missing?: string;
}

/** What was loaded into a table that has been dropped is gone, whatever the watermark says. */
export async function missingTable(
  targets: readonly TargetNode[],
  readers: Readers,
): Promise<string | undefined> {
  for (const { connection, schema, table, createTable } of targets) {
    const asked =
      createTable && readers.with(connection, (reader) => reader.describe({ schema, name: table }));
    if (asked && !(await asked.catch(() => undefined))) return table;
  }
  return undefined;
}

/** A source that shares a watermark and is not read by it may bring rows of any age to the tasks after it. */
export function wholeReading(node: SourceNode, owner: string): Reading[] {
  const { type, watermark } = node.load ?? {};
  if (type === 'incremental' || watermark === undefined) return [];
  const [source, kind] = [`${owner}/${node.name}`, cursorOf(node)?.kind ?? 'time'];
  return [
    {
      watermark: stateName('watermark', watermark),
      source,
      kind,
      selection: '',
      isFresh: true,
      greatest: null,
      open: [],
    },
  ];
}

/** An earlier stage may be about to create the database. If none is, describing the source says so. */
function activityAt({ connection }: SourceNode, readers: Readers): Promise<Activity> {
  const idle: Activity = { now: instantOf(Date.now()), offset: 0n, writing: [] };
  if (readers.folder(connection)) return Promise.resolve(idle);
  return readers
    .with(connection, (reader) => reader.activity())
    .catch((error) => {
      if (codeOf(error) !== DATABASE_MISSING) throw error;
      return idle;
    });
}

/** Settles what an incremental source is to read. */
export async function sourceRead(
  node: SourceNode,
  circumstances: Circumstances,
  readers: Readers,
): Promise<SourceRead> {
  const { owner, watermark, entry, sharing, range } = circumstances;
  const { isFull, isFirst = false, timeZone, selected, missing } = circumstances;
  if (range && missing !== undefined && entry?.value) {
    const message = `${missing} is gone, and with only a range in it would pass for loaded. Run once without a range.`;
    throw new RowloomError('bad-range', message);
  }
  const own = present(cursorOf(node));
  const alike = [own, ...(sharing?.cursors ?? [])].filter(({ kind }) => kind === own.kind);
  const cursor = { ...own, lookBack: Math.max(...alike.map(({ lookBack }) => lookBack)) };
  const source = `${owner}/${node.name}`;
  const selection = createHash('sha256')
    .update([selected, ...(sharing?.destinations ?? [])].join())
    .digest('hex')
    .slice(0, 12);
  // The older rows that a task before this one has brought in must get through this one too.
  const follows = sharing?.earlier?.some((one) => one.isFresh) === true;
  const isOutdated =
    entry?.selections !== undefined &&
    (missing !== undefined || follows || entry.selections[source] !== selection);
  const isFresh = isFirst || isOutdated;
  const start: Start = {
    cursor,
    saved: isFresh ? undefined : entry,
    activity: await activityAt(node, readers),
    timeZone,
  };
  const usual = windowOf(start);
  const { from, to } = range ? windowOfRange(range, cursor) : isFull ? {} : usual;
  const ends = [from && `from ${from}`, to && `up to ${to}`].filter(Boolean).join(' ');
  const why =
    isOutdated && !range
      ? ', because its selection or its target is not the one that the watermark was for'
      : '';
  const { kind } = cursor;
  return {
    window: { ...usual, from, to },
    reading: {
      watermark,
      source,
      kind,
      selection,
      isFresh,
      reachBack: reachBackOf(start),
      open: start.activity.writing,
    },
    remark: `${node.name} read ${ends || 'all rows'}${why}.`,
  };
}
