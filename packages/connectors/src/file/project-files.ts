import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { FILE_KINDS } from '@rowloom/mapping';
import { folded } from '../real-path.ts';

const MARKER = 'rowloom.json';
const PRIVATE_FOLDER = '.rowloom';
const SAVED_FOLDERS = FILE_KINDS.map((kind) => `${kind}s`);

/** Whether a path is, or lies in, what any project keeps for itself. */
export function belongsToProject(path: string): boolean {
  const [parent, name] = [dirname(path), folded(basename(path))];
  if (parent === path) return false;
  if (name === MARKER || name === PRIVATE_FOLDER) return true;
  if (SAVED_FOLDERS.includes(name) && existsSync(join(parent, MARKER))) return true;
  return belongsToProject(parent);
}
