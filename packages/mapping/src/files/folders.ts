import { RowloomError } from '@rowloom/values';
import { z } from 'zod';
import { fileHeader } from './names.ts';

/** The kinds of file that the explorer lists. */
export const ITEM_KINDS = ['workflow', 'mapping', 'mapplet', 'function'] as const;

export type ItemKind = (typeof ITEM_KINDS)[number];

export const folderPathSchema = z
  .string()
  .max(500, 'This is too long')
  .refine(
    (path) => path.split('/').every((part) => part !== '' && part === part.trim()),
    'Write a name such as Sales, or Sales/Daily for a folder in a folder',
  );

const folderSchema = z.strictObject({ path: folderPathSchema, names: z.array(z.string()) });

export type Folder = z.infer<typeof folderSchema>;

/** `folders.json`. A folder is a label, and its files stay where they are. */
export const foldersSchema = z.strictObject({
  ...fileHeader,
  folders: z.partialRecord(z.enum(ITEM_KINDS), z.array(folderSchema)),
});

export type Folders = z.infer<typeof foldersSchema>['folders'];

export function parentOf(path: string): string {
  return path.split('/').slice(0, -1).join('/');
}

export function isWithin(path: string, folder: string): boolean {
  return `${path}/`.startsWith(`${folder}/`);
}

/** Sorted, with each folder once and the folders around it present. The top has the empty path. */
export function tidyFolders(folders: readonly Folder[]): Folder[] {
  const names = new Map<string, string[]>();
  for (const folder of folders) {
    for (let path = folder.path; path !== ''; path = parentOf(path))
      names.set(path, [...(names.get(path) ?? []), ...(path === folder.path ? folder.names : [])]);
  }
  return [...names]
    .map(([path, held]) => ({ path, names: held.toSorted() }))
    .sort((a, b) => a.path.localeCompare(b.path, 'en'));
}

export function folderOf(folders: readonly Folder[], name: string): string {
  return folders.find(({ names }) => names.includes(name))?.path ?? '';
}

/** Makes the folder if it is not there. */
export function putInFolder(
  folders: readonly Folder[],
  names: readonly string[],
  path: string,
): Folder[] {
  const others = folders.map((one) => ({
    ...one,
    names: one.names.filter((name) => !names.includes(name)),
  }));
  return tidyFolders([...others, { path, names: [...names] }]);
}

/** Gives what a folder holds to another. Moving it to its parent removes it. */
export function moveFolder(folders: readonly Folder[], from: string, to: string): Folder[] {
  if (to !== from && isWithin(to, from))
    throw new RowloomError('bad-name', `${from} cannot go inside itself. Choose another folder.`);
  const moved = (path: string): string => (to + path.slice(from.length)).replace(/^\//, '');
  return tidyFolders(
    folders.map((one) => (isWithin(one.path, from) ? { ...one, path: moved(one.path) } : one)),
  );
}
