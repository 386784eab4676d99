import { once } from 'node:events';
import { chownSync, mkdtempSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The conventional id of the user `nobody`. */
const NOBODY = 65534;

/** Database servers will not run as root. */
export const OWNER: { readonly uid: number; readonly gid: number } | undefined =
  process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;

/** A throwaway server on loopback, which wants a password. */
export interface Server {
  readonly port: number;
  stop(): void;
}

export function serverFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'rowloom-server-'));
  if (OWNER) chownSync(folder, OWNER.uid, OWNER.gid);
  return folder;
}

/** A port on loopback that nothing listens on. */
export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const address = server.address();
  await once(server.close(), 'close');
  return typeof address === 'object' && address ? address.port : 0;
}
