import { existsSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import {
  type FileContents,
  FOLLOW_RENAME,
  folderOf,
  followInHeadings,
  type ItemKind,
  nameProblem,
  nameSchema,
  putInFolder,
  REFERRING_KINDS,
  type ReferringKind,
  type Renaming,
  type Task,
} from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import writeAtomically from 'write-file-atomic';
import { changeFolders, FOLDER_FILE } from './folder-file.ts';
import type { Project } from './project.ts';

export interface ItemUser {
  readonly kind: ReferringKind;
  readonly name: string;
}

function followersOfKind<Kind extends ReferringKind>(
  project: Project,
  kind: Kind,
  renaming: Renaming,
): { kind: Kind; name: string; content: FileContents[Kind] }[] {
  return project.mentioning(kind, renaming.from).flatMap((name) => {
    const { content } = project.read(kind, name);
    const before = JSON.stringify(content);
    FOLLOW_RENAME[kind](content, renaming);
    return JSON.stringify(content) === before ? [] : { kind, name, content };
  });
}

/** The files that refer to one. A damaged file that has its name counts, since it may. */
export function usersOf(project: Project, kind: ItemKind, name: string): ItemUser[] {
  const refers = <Kind extends ReferringKind>(of: Kind, user: string): boolean => {
    try {
      const { content } = project.read(of, user);
      const before = JSON.stringify(content);
      FOLLOW_RENAME[of](content, { kind, from: name, to: '' });
      return JSON.stringify(content) !== before;
    } catch (error) {
      if (error instanceof RowloomError) return true;
      throw error;
    }
  };
  return REFERRING_KINDS.flatMap((of) =>
    project
      .mentioning(of, name)
      .filter((user) => !(of === kind && user === name) && refers(of, user))
      .map((user) => ({ kind: of, name: user })),
  );
}

/** Those of the project that its workflows name. */
function parameterFilesOf(project: Project): string[] {
  const named = project.mentioning('workflow', '"parameterFile"').flatMap((name) => {
    const { content } = project.read('workflow', name);
    const holders = [content, ...content.tasks.filter((task) => task.kind === 'mapping')];
    return holders.flatMap(({ parameterFile }) => parameterFile || []);
  });
  const paths = named.map((path) => resolve(project.root, path)).filter((path) => existsSync(path));
  return [...new Set(paths.map((path) => realpathSync(path)))].filter((path) =>
    path.startsWith(realpathSync(project.root) + sep),
  );
}

/** A heading may name a task or a mapping, and a task keeps its name. */
function refuseNamesakes(project: Project, { kind, from, to }: Renaming, path: string): void {
  for (const name of kind === 'mapping' ? project.mentioning('workflow', from) : []) {
    const isNamesake = (task: Task): boolean =>
      task.kind === 'mapping' &&
      task.name.toLowerCase() === from.toLowerCase() &&
      task.mapping !== to;
    if (!project.read('workflow', name).content.tasks.some(isNamesake)) continue;
    const message = `A heading of ${relative(project.root, path)} names ${from}, which is also a task of ${name} that runs another mapping. Rename that task first.`;
    throw new RowloomError('ambiguous', message);
  }
}

function allOrNothing(paths: readonly string[], write: () => void): void {
  const before = paths.map((path) => ({ path, bytes: existsSync(path) && readFileSync(path) }));
  try {
    write();
  } catch (error) {
    for (const { path, bytes } of before) if (!bytes) rmSync(path, { force: true });
    for (const { path, bytes } of before)
      if (bytes && !(existsSync(path) && bytes.equals(readFileSync(path))))
        writeFileSync(path, bytes);
    throw error;
  }
}

function checkCallable(kind: ItemKind, name: string): void {
  const problem = kind === 'function' && nameProblem(nameSchema, name);
  if (problem)
    throw new RowloomError('bad-name', `"${name}" cannot be the name of a function. ${problem}.`);
}

/** Renames a file and the references to it. Returns the files that followed. */
export function renameFile(project: Project, renaming: Renaming): ItemUser[] {
  const { kind, from, to } = renaming;
  project.read(kind, from);
  checkCallable(kind, to);
  project.checkFree(kind, to, from);
  const followers = REFERRING_KINDS.flatMap((of) => followersOfKind(project, of, renaming));
  const parameterFiles = parameterFilesOf(project);
  const paths = [
    project.pathOf(kind, from),
    project.pathOf(kind, to),
    join(project.root, FOLDER_FILE),
    ...followers.map((one) => project.pathOf(one.kind, one.name)),
    ...parameterFiles,
  ];
  allOrNothing(paths, () => {
    for (const one of followers) project.overwrite(one.kind, one.name, one.content);
    for (const path of parameterFiles) {
      const text = readFileSync(path, 'utf8');
      const changed = followInHeadings(text, renaming);
      if (changed === text) continue;
      refuseNamesakes(project, renaming, path);
      writeAtomically.sync(path, changed);
    }
    project.move(kind, from, to);
    changeFolders(project, kind, (folders) =>
      putInFolder(putInFolder(folders, [from], ''), [to], folderOf(folders, from)),
    );
  });
  return followers.map(({ kind, name }) => ({ kind, name }));
}

/** The copy has no saved state, and the schedule of a workflow is paused in it. */
export function duplicateFile(project: Project, { kind, from, to }: Renaming): void {
  checkCallable(kind, to);
  const { content } = project.read(kind, from);
  if ('schedule' in content && content.schedule) content.schedule.paused = true;
  project.create(kind, to, content);
  changeFolders(project, kind, (folders) => putInFolder(folders, [to], folderOf(folders, from)));
}
