import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ItemFiles } from './item-files.ts';

/** These are run by name, so they share one set of names, and have saved state. */
export const RUNNABLE = ['mapping', 'workflow'] as const;

/** Found in the text, so that a damaged file keeps its claim to its state. */
export function savedAsIn(path: string): string | undefined {
  return /"savedAs"\s*:\s*"([^"]+)"/.exec(readFileSync(path, 'utf8'))?.[1];
}

function deletedClaims(folder: string): string[] {
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((file) => {
    const [, name] = /^(?:mapping|workflow)-(.+)-\d+\.json$/.exec(file) ?? [];
    return name === undefined ? [] : (savedAsIn(join(folder, file)) ?? name);
  });
}

/** What a new file must call its saved state, if that of another goes by its name. A deleted file may come back. */
export function ownSavedName(project: ItemFiles, name: string): string | undefined {
  const isClaimed =
    deletedClaims(project.commonPath('deleted')).includes(name) ||
    RUNNABLE.some((kind) =>
      project.mentioning(kind, `"${name}"`).some((one) => project.savedAsOf(kind, one) === name),
    );
  return isClaimed ? `${name.slice(0, 100)}-${randomBytes(3).toString('hex')}` : undefined;
}
