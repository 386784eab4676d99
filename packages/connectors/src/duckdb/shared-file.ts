import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { quoteText } from '@rowloom/sql';
import { CLOSED_SETTINGS } from './closed-settings.ts';
import { isLocked } from './errors.ts';

const TRY_EVERY = 100;

export interface Access {
  /** Its real path. */
  readonly path: string;
  readonly writes: boolean;
  /** The one folder that its SQL may reach. */
  readonly scratch?: string;
  readonly timeoutMilliseconds: number;
}

export interface Lease {
  readonly connection: DuckDBConnection;
  release(): void;
}

interface Opened {
  readonly instance: Promise<DuckDBInstance>;
  readonly writes: boolean;
  users: number;
  hasWriter?: boolean;
}

/** A process may open a file only once. Others can open it too only while none writes. */
const OPENED = new Map<string, Opened>();

async function open({ path, writes, scratch }: Access): Promise<DuckDBInstance> {
  const instance = await DuckDBInstance.create(path, {
    ...CLOSED_SETTINGS,
    access_mode: writes ? 'READ_WRITE' : 'READ_ONLY',
    memory_limit: '512MB',
  });
  const connection = await instance.connect();
  // Two files that spill into one folder would give their spills the same names.
  const reach = scratch
    ? `SET temp_directory = ${quoteText(join(scratch, `spill-${randomUUID()}`))}; SET allowed_directories = [${quoteText(scratch)}];`
    : '';
  await connection.run(
    `SET GLOBAL TimeZone = 'UTC'; ${reach} SET enable_external_access = false; SET lock_configuration = true`,
  );
  connection.closeSync();
  return instance;
}

/** Undefined if the file is wanted for writing, while this process has it only for reading or has a writer. */
async function share(access: Access): Promise<Lease | undefined> {
  const { path, writes } = access;
  const opened = OPENED.get(path) ?? { instance: open(access), writes, users: 0 };
  if (writes && (!opened.writes || opened.hasWriter)) return undefined;
  OPENED.set(path, opened);
  opened.users++;
  opened.hasWriter ||= writes;
  const leave = (instance?: DuckDBInstance): void => {
    if (writes) opened.hasWriter = false;
    if (--opened.users > 0) return;
    OPENED.delete(path);
    instance?.closeSync();
  };
  const instance = await opened.instance.catch((error) => {
    leave();
    throw error;
  });
  const connection = await instance.connect();
  return {
    connection,
    release() {
      connection.closeSync();
      leave(instance);
    },
  };
}

/** Waits for other processes to let go of the file. Undefined if they do not. */
export async function lease(access: Access): Promise<Lease | undefined> {
  const until = Date.now() + access.timeoutMilliseconds;
  for (;;) {
    const held = await share(access).catch((error) =>
      isLocked(error) ? undefined : Promise.reject(error),
    );
    if (held || Date.now() >= until) return held;
    await setTimeout(TRY_EVERY);
  }
}
