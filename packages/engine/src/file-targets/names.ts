import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type ChangeSet, dateText } from '@rowloom/compiler';
import type { Folder } from '@rowloom/connectors';
import { dateFormatsIn, NAME_SLOT, withDates } from '@rowloom/mapping';
import { duckdb, Printer, sql } from '@rowloom/sql';
import { formatInstant, type Instant, localInstant, present, TIMESTAMP } from '@rowloom/values';
import type { Executor } from '../executor.ts';

/** The change set of a file, with the run's instant in its name. */
export async function withDatedName(
  plan: ChangeSet,
  instant: Instant,
  executor: Executor,
): Promise<ChangeSet> {
  const [{ output }, { name }] = [plan.shape, plan.table];
  const formats = output ? dateFormatsIn(name) : [];
  if (formats.length === 0) return plan;
  const time = sql.literal(formatInstant(localInstant(instant, output?.nameTimeZone)), TIMESTAMP);
  const values = formats.map(
    (format, at) => `${new Printer(duckdb).scalar(dateText(time, format))} AS d${at}`,
  );
  const [texts = []] = await executor.rows(`SELECT ${values.join(', ')}`);
  return {
    ...plan,
    table: { name: withDates(name, (format) => present(texts[formats.indexOf(format)])) },
  };
}

/** The lock is taken before the instant and the rows are known, so it is one for all that a name may become. */
export function lockNameOf(folder: string, name: string): string {
  return join(
    folder,
    withDates(name, () => NAME_SLOT),
  );
}

/** Changes when one of the files does that a name may stand for. */
export function stampOfFiles(folder: Folder, name: string): string {
  const path = folder.pathOf(name);
  const [start = '', end] = basename(path).split(NAME_SLOT);
  const within = end !== undefined && existsSync(dirname(path)) ? readdirSync(dirname(path)) : [];
  const files =
    end === undefined
      ? [start]
      : within.filter((file) => file.startsWith(start) && file.endsWith(end));
  const stamps = files.sort().map((file) => {
    const stats = statSync(join(dirname(path), file), { throwIfNoEntry: false });
    return [stats?.size, stats?.mtimeMs];
  });
  return JSON.stringify(stamps.flat());
}
