import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FileViews, revisionOf } from './file-views.ts';
import type { ItemFiles } from './item-files.ts';

/** These are run by name, so they share one set of names, and have saved state. */
export const RUNNABLE = ['mapping', 'workflow'] as const;

const CLAIMS = new FileViews<{ savedAs?: string }>();

/** Found in the text, so that a damaged file keeps its claim to its state. */
export function savedAsIn(path: string): string | undefined {
  return CLAIMS.get(path, () => {
    const text = readFileSync(path, 'utf8');
    const [, savedAs] = /"savedAs"\s*:\s*"([^"]+)"/.exec(text) ?? [];
    return { content: { savedAs }, revision: revisionOf(text) };
  }).content.savedAs;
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
    RUNNABLE.some((kind) => project.claimsOf(kind).has(name));
  return isClaimed ? `${name.slice(0, 100)}-${randomBytes(3).toString('hex')}` : undefined;
}
