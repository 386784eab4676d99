import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import {
  FIRST_ENVIRONMENT,
  FORMAT_VERSION,
  type ProjectSettings,
  projectSchema,
  UNKNOWN_ENVIRONMENT,
} from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import writeAtomically from 'write-file-atomic';
import { ACCOUNTS } from './accounts-schema.ts';
import { FileViews, revisionOf, type Saved } from './file-views.ts';
import { ItemFiles } from './item-files.ts';
import { formatJsonFile, parseJsonFile } from './json-file.ts';
import { keyAt, PRIVATE_FOLDER, pathInPrivate } from './private-folder.ts';

const MARKER = 'rowloom.json';
const SETTINGS = new FileViews<ProjectSettings>();

/**
 * A project folder: JSON files that belong in git, and a private folder that does not. It is seen from
 * one environment, which has connections and a part of the private folder to itself.
 */
export class Project extends ItemFiles {
  readonly root: string;
  settings: ProjectSettings;
  /** Absent in the first environment. */
  readonly #further: string | undefined;

  private constructor(root: string, environment?: string) {
    super();
    this.root = root;
    this.settings = this.readSettings();
    if (environment === undefined || environment === this.firstEnvironment) return;
    if (!this.environments().includes(environment)) {
      const message = `The project has no environment ${environment}. It has ${this.environments().join(', ')}.`;
      throw new RowloomError(UNKNOWN_ENVIRONMENT, message);
    }
    this.#further = environment;
  }

  get firstEnvironment(): string {
    return this.readSettings().firstEnvironment ?? FIRST_ENVIRONMENT;
  }

  get isFirstEnvironment(): boolean {
    return this.#further === undefined;
  }

  get environment(): string {
    return this.#further ?? this.firstEnvironment;
  }

  /** The name of its environment, unless the project has no other. */
  get shownEnvironment(): string | undefined {
    return this.environments().length > 1 ? this.environment : undefined;
  }

  environments(): string[] {
    return [...new Set([this.firstEnvironment, ...this.list('environment')])];
  }

  /** The same project, seen from another environment or else from the first. */
  in(environment?: string): Project {
    return new Project(this.root, environment);
  }

  /** As they are now, and not as they were when the project was opened. */
  readSettings(): ProjectSettings {
    const path = join(this.root, MARKER);
    const read = (): Saved<ProjectSettings> => {
      const bytes = readFileSync(path);
      return { content: parseJsonFile(bytes, projectSchema, MARKER), revision: revisionOf(bytes) };
    };
    return SETTINGS.get(path, read).content;
  }

  changeSettings(changed: Pick<ProjectSettings, 'demo' | 'firstEnvironment'>): void {
    this.settings = { ...this.readSettings(), ...changed };
    writeAtomically.sync(join(this.root, MARKER), formatJsonFile(this.settings));
  }

  static exists(folder: string): boolean {
    return existsSync(join(folder, MARKER));
  }

  static open(folder: string, environment?: string): Project {
    if (Project.exists(folder)) return new Project(resolve(folder), environment);
    const advice = 'Make one with "rowloom init", or name one with --project.';
    throw new RowloomError('no-project', `${resolve(folder)} is not a Rowloom project. ${advice}`);
  }

  static create(folder: string, settings: Omit<ProjectSettings, 'formatVersion'> = {}): Project {
    mkdirSync(folder, { recursive: true });
    writeFileSync(
      join(folder, MARKER),
      formatJsonFile({ formatVersion: FORMAT_VERSION, ...settings }),
      { flag: 'wx' },
    );
    return Project.open(folder);
  }

  /** A path in the environment's part of the private folder. Its parent exists on return. */
  privatePath(...parts: readonly string[]): string {
    return this.commonPath(...this.ownFolder, ...parts);
  }

  protected get ownFolder(): string[] {
    return this.#further === undefined ? [] : ['environments', this.#further];
  }

  /** A path in the private folder that is the same in all environments. */
  commonPath(...parts: readonly string[]): string {
    return pathInPrivate(join(this.root, PRIVATE_FOLDER), ...parts);
  }

  /** 32 random bytes that the project keeps under a name, made when first asked for. */
  privateKey(name: string): Buffer {
    return keyAt(this.commonPath(name));
  }

  /** Tells it from another project that is served at the same address. It is no secret. */
  get id(): string {
    return this.privateKey('id').toString('hex', 0, 6);
  }

  /** Whether people sign in to it, and so not all who can edit it can reach the machine. */
  get hasAccounts(): boolean {
    return existsSync(join(this.root, PRIVATE_FOLDER, ACCOUNTS.file));
  }
}
