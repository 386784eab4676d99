import { readdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { type AuditLog, type Project, Store } from '@rowloom/project';
import { newRunId } from './runs/run-id.ts';
import { undoFolderOf } from './undo/retention.ts';

const DAY = 86_400_000;
/** So many runs go in one transaction, between which a server answers requests. */
const BATCH = 200;

export interface Pruned {
  runs: number;
  rejectFiles: number;
  auditEntries: number;
}

async function pruneRuns(project: Project, before: Date): Promise<number> {
  const store = await Store.open(project);
  try {
    for (let count = 0; ; await setImmediate()) {
      const ids = await store.history.removeBefore(before, BATCH);
      for (const id of ids) await rm(undoFolderOf(project, id), { recursive: true, force: true });
      count += ids.length;
      if (ids.length < BATCH) return count;
    }
  } finally {
    await store.close();
  }
}

/** A file's name starts with the id of its run, and so with its time. */
async function pruneRejects(project: Project, before: Date): Promise<number> {
  const oldest = newRunId(before.toISOString());
  const folder = dirname(project.privatePath('rejects', oldest));
  const old = (await readdir(folder)).filter((file) => file < oldest);
  for (const file of old) await rm(join(folder, file), { force: true });
  return old.length;
}

/** Removes from every environment what `keep` in the project's settings lets go. */
export async function prune(project: Project, audit: AuditLog, now = Date.now()): Promise<Pruned> {
  const { runDays, rejectDays, auditDays } = project.readSettings().keep ?? {};
  const since = (days: number): Date => new Date(now - days * DAY);
  const shortest = Math.min(runDays ?? Infinity, rejectDays ?? Infinity);
  const pruned = { runs: 0, rejectFiles: 0, auditEntries: 0 };
  for (const own of project.environments().map((name) => project.in(name))) {
    if (runDays) pruned.runs += await pruneRuns(own, since(runDays));
    if (shortest < Infinity) pruned.rejectFiles += await pruneRejects(own, since(shortest));
  }
  if (auditDays) pruned.auditEntries = await audit.removeBefore(since(auditDays));
  const { runs, rejectFiles, auditEntries } = pruned;
  const detail = `${runs} runs, ${rejectFiles} files of rejects, ${auditEntries} entries of this log`;
  if (runs + rejectFiles + auditEntries > 0)
    await audit.add(
      { user: 'Rowloom', via: 'schedule', action: 'removed', subject: 'old records', detail },
      new Date(now),
    );
  return pruned;
}
