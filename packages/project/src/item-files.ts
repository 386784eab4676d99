import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import {
  FILE_SCHEMAS,
  type FileContents,
  type FileKind,
  itemNameSchema,
  lacking,
  nameProblem,
  refuseNewer,
  SPECIAL_ON_WINDOWS,
} from '@rowloom/mapping';
import { groupBy, RowloomError } from '@rowloom/values';
import writeAtomically from 'write-file-atomic';
import { FileViews, revisionOf, type Saved } from './file-views.ts';
import {
  describeIssue,
  formatByRows,
  formatJsonFile,
  MAX_FILE_BYTES,
  parseJsonFile,
} from './json-file.ts';
import { ownSavedName, RUNNABLE, savedAsIn } from './saved-names.ts';

const VIEWS: { readonly [Kind in FileKind]: FileViews<FileContents[Kind]> } = {
  mapping: new FileViews(),
  mapplet: new FileViews(),
  workflow: new FileViews(),
  connection: new FileViews(),
  environment: new FileViews(),
  function: new FileViews(),
  parameter: new FileViews(),
  test: new FileViews(),
};

function isRunnable(kind: FileKind): boolean {
  return RUNNABLE.some((one) => one === kind);
}

export interface SaveOptions {
  /** The save is refused if the file has changed since this was read. */
  readonly revision?: string;
  /** Of what is replaced, in the private folder. It is kept by default if there is no revision. */
  readonly keepsCopy?: boolean;
  /** May still refuse, once there is known to be no conflict. */
  check?(): void;
}

/** The JSON files of a project's mappings, workflows and other items, by their kinds and names. */
export abstract class ItemFiles {
  abstract readonly root: string;
  abstract get shownEnvironment(): string | undefined;
  abstract commonPath(...parts: readonly string[]): string;
  /** The folders above those of an environment's own files. */
  protected abstract get ownFolder(): string[];

  list(kind: FileKind): string[] {
    const folder = join(this.root, this.#folderOf(kind));
    const files = existsSync(folder) ? readdirSync(folder) : [];
    const names = files
      .filter((file) => file.endsWith('.json'))
      .map((file) => file.slice(0, -'.json'.length));
    return names.filter((name) => !name.startsWith('.')).sort((a, b) => a.localeCompare(b, 'en'));
  }

  has(kind: FileKind, name: string): boolean {
    return this.list(kind).includes(name);
  }

  read<Kind extends FileKind>(kind: Kind, name: string): Saved<FileContents[Kind]> {
    const file = this.#fileOf(kind, name);
    const path = join(this.root, file);
    if (!existsSync(path)) throw this.#missing(kind, name);
    if (statSync(path).size > MAX_FILE_BYTES) {
      throw new RowloomError(
        'damaged-file',
        `${file} is larger than ${MAX_FILE_BYTES / 2 ** 20} MB.`,
        { file },
      );
    }
    const bytes = readFileSync(path);
    return { content: parseJsonFile(bytes, FILE_SCHEMAS[kind], file), revision: revisionOf(bytes) };
  }

  /** As `read`, and much quicker the second time, for those who change nothing in it. It is frozen. */
  view<Kind extends FileKind>(kind: Kind, name: string): Saved<FileContents[Kind]> {
    const views: FileViews<FileContents[Kind]> = VIEWS[kind];
    return views.get(this.pathOf(kind, name), () => this.read(kind, name));
  }

  revisionOf(kind: FileKind, name: string): string {
    const path = this.pathOf(kind, name);
    if (!existsSync(path)) throw this.#missing(kind, name);
    return revisionOf(readFileSync(path));
  }

  pathOf(kind: FileKind, name: string): string {
    return join(this.root, this.#fileOf(kind, name));
  }

  /** The files that have some text, in any letter case. Much quicker than reading each. */
  mentioning(kind: FileKind, text: string): string[] {
    const wanted = text.toLowerCase();
    return this.#wellNamed(kind).filter((name) =>
      readFileSync(this.pathOf(kind, name), 'utf8').toLowerCase().includes(wanted),
    );
  }

  /** The files by their `savedAs`. */
  claimsOf(kind: FileKind): ReadonlyMap<string | undefined, readonly string[]> {
    return groupBy(this.#wellNamed(kind), (name) => savedAsIn(this.pathOf(kind, name)));
  }

  #wellNamed(kind: FileKind): string[] {
    return this.list(kind).filter((name) => !nameProblem(itemNameSchema, name));
  }

  savedAsOf(kind: FileKind, name: string): string | undefined {
    return this.has(kind, name) ? savedAsIn(this.pathOf(kind, name)) : undefined;
  }

  /** @param own the present name of a file that is being renamed */
  checkFree(kind: FileKind, name: string, own?: string): void {
    // A project goes by git to machines of every kind.
    if (SPECIAL_ON_WINDOWS.test(name))
      throw new RowloomError(
        'bad-name',
        `A ${kind} cannot be called ${name}, since no file can on Windows.`,
      );
    for (const other of isRunnable(kind) ? RUNNABLE : [kind]) {
      // Letter case aside, since some file systems ignore it.
      const taken = this.list(other).find((one) => one.toLowerCase() === name.toLowerCase());
      if (taken && (taken !== own || own === name))
        throw new RowloomError('name-taken', `The project already has a ${other} ${taken}.`);
    }
  }

  /** Adds a file, which shares its saved state with no other. */
  create<Kind extends FileKind>(kind: Kind, name: string, content: FileContents[Kind]): string {
    this.checkFree(kind, name);
    return this.overwrite(kind, name, this.#withOwnState(kind, name, content));
  }

  /** Gives a file another name. Its saved state stays under the name that it has. */
  move(kind: FileKind, from: string, to: string): void {
    const { content } = this.read(kind, from);
    const savedAs = ('savedAs' in content && content.savedAs) || from;
    const kept = { ...content, savedAs: savedAs === to ? undefined : savedAs };
    if (isRunnable(kind)) this.overwrite(kind, from, kept);
    renameSync(this.pathOf(kind, from), this.pathOf(kind, to));
  }

  #withOwnState<Content>(kind: FileKind, name: string, content: Content): Content {
    return isRunnable(kind) ? { ...content, savedAs: ownSavedName(this, name) } : content;
  }

  /** Replaces a file, and returns its new revision. */
  save<Kind extends FileKind>(
    kind: Kind,
    name: string,
    content: FileContents[Kind],
    { revision, keepsCopy = revision === undefined, check }: SaveOptions = {},
  ): string {
    const file = this.#fileOf(kind, name);
    const path = join(this.root, file);
    const stored = existsSync(path) ? revisionOf(readFileSync(path)) : undefined;
    // A save whose answer was lost is sent again, and finds its own result.
    const isRepeat = (): boolean => stored === revisionOf(textOf(kind, content));
    if (revision !== undefined && stored !== revision && !isRepeat()) {
      throw new RowloomError(
        'conflict',
        `${file} was changed by something else after it was opened here.`,
        { file },
      );
    }
    check?.();
    if (stored === undefined)
      return this.overwrite(kind, name, this.#withOwnState(kind, name, content));
    if (keepsCopy) this.#keepCopy(kind, name);
    return this.overwrite(kind, name, content);
  }

  overwrite<Kind extends FileKind>(kind: Kind, name: string, content: FileContents[Kind]): string {
    const file = this.#fileOf(kind, name);
    const path = join(this.root, file);
    const text = textOf(kind, content);
    if (existsSync(path)) refuseNewer(readFileSync(path, 'utf8'), file, file);
    mkdirSync(dirname(path), { recursive: true });
    writeAtomically.sync(path, text);
    return revisionOf(text);
  }

  /** Moves the file into the private folder, from where it can be recovered. Returns what `restore` needs. */
  remove(kind: FileKind, name: string): number {
    const path = join(this.root, this.#fileOf(kind, name));
    if (!existsSync(path)) throw this.#missing(kind, name);
    const removedAt = this.#keepCopy(kind, name);
    rmSync(path);
    return removedAt;
  }

  /** What `restore` would bring back. */
  readRemoved<Kind extends FileKind>(
    kind: Kind,
    name: string,
    removedAt: number,
  ): FileContents[Kind] {
    const file = this.#fileOf(kind, name);
    return parseJsonFile(
      readFileSync(this.#copyPath(kind, name, removedAt)),
      FILE_SCHEMAS[kind],
      file,
    );
  }

  restore(kind: FileKind, name: string, removedAt: number): void {
    const path = this.pathOf(kind, name);
    this.checkFree(kind, name);
    copyFileSync(this.#copyPath(kind, name, removedAt), path);
  }

  #fileOf(kind: FileKind, name: string): string {
    const problem = nameProblem(itemNameSchema, name);
    if (problem)
      throw new RowloomError('bad-name', `"${name}" cannot be the name of a ${kind}. ${problem}.`);
    return `${this.#folderOf(kind)}/${name}.json`;
  }

  #folderOf(kind: FileKind): string {
    return [...(kind === 'connection' ? this.ownFolder : []), `${kind}s`].join('/');
  }

  #missing(kind: FileKind, name: string): RowloomError {
    const environment = kind === 'connection' ? this.shownEnvironment : undefined;
    return new RowloomError('not-found', lacking(`${kind} ${name}`, environment));
  }

  #keepCopy(kind: FileKind, name: string): number {
    const now = Date.now();
    copyFileSync(this.pathOf(kind, name), this.#copyPath(kind, name, now));
    return now;
  }

  #copyPath(kind: FileKind, name: string, at: number): string {
    return this.commonPath('deleted', `${kind}-${name}-${at}.json`);
  }
}

function textOf<Kind extends FileKind>(kind: Kind, content: FileContents[Kind]): string {
  return (kind === 'test' ? formatByRows : formatJsonFile)(checked(kind, content));
}

function checked<Kind extends FileKind>(
  kind: Kind,
  content: FileContents[Kind],
): FileContents[Kind] {
  const result = FILE_SCHEMAS[kind].safeParse(content);
  if (result.success) return result.data;
  throw new RowloomError(
    'invalid',
    `The ${kind} is not valid ${describeIssue(result.error, content)}`,
  );
}
