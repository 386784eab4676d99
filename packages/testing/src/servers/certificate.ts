import { execFileSync } from 'node:child_process';
import { chownSync } from 'node:fs';
import { join } from 'node:path';
import { HAS_OPENSSL } from '../programs.ts';
import { OWNER } from './server.ts';

export interface Certificate {
  readonly cert: string;
  readonly key: string;
}

/** One for the name `localhost` alone, which is its own authority. Undefined without openssl. */
export function certificateIn(folder: string): Certificate | undefined {
  if (!HAS_OPENSSL) return undefined;
  const [cert, key] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2';
  const names = '-subj /CN=localhost -addext subjectAltName=DNS:localhost';
  const files = ['-out', cert, '-keyout', key];
  execFileSync('openssl', [...`${request} ${names}`.split(' '), ...files], { stdio: 'pipe' });
  if (OWNER) chownSync(key, OWNER.uid, OWNER.gid);
  return { cert, key };
}
