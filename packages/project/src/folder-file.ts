import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import {
  FORMAT_VERSION,
  type Folder,
  type Folders,
  foldersSchema,
  type ItemKind,
} from '@rowloom/mapping';
import writeAtomically from 'write-file-atomic';
import { formatJsonFile, parseJsonFile } from './json-file.ts';
import type { Project } from './project.ts';

export const FOLDER_FILE = 'folders.json';

export function readFolders({ root }: Project): Folders {
  const path = join(root, FOLDER_FILE);
  return existsSync(path)
    ? parseJsonFile(readFileSync(path), foldersSchema, FOLDER_FILE).folders
    : {};
}

export function changeFolders(
  project: Project,
  kind: ItemKind,
  change: (folders: readonly Folder[]) => Folder[],
): void {
  const all = readFolders(project);
  const changed = change(all[kind] ?? []);
  if (isDeepStrictEqual(changed, all[kind] ?? [])) return;
  const content = { formatVersion: FORMAT_VERSION, folders: { ...all, [kind]: changed } };
  writeAtomically.sync(
    join(project.root, FOLDER_FILE),
    formatJsonFile(foldersSchema.parse(content)),
  );
}
