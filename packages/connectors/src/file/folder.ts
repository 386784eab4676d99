import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, relative, win32 } from 'node:path';
import type { SettingsOf } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import { realPathOf } from '../real-path.ts';
import { canBeStored, staysWithin, withSlashes } from './file-names.ts';
import { belongsToProject } from './project-files.ts';

function badName(message: string): RowloomError {
  return new RowloomError('bad-name', message, { field: 'table' });
}

/** The folder of a `file:` connection. No name leads out of it, or to the files of a project. */
export class Folder {
  readonly name: string;
  readonly #path: string;

  constructor(name: string, { path }: SettingsOf<'file'>) {
    this.name = name;
    this.#path = path;
  }

  pathOf(file: string): string {
    const path = join(this.#path, withSlashes(file));
    const real = realPathOf(path);
    if (win32.isAbsolute(file) || !staysWithin(relative(realPathOf(this.#path), real)))
      throw badName(`${file} is not the name of a file within the folder of ${this.name}.`);
    if (!canBeStored(file)) throw badName(`${file} cannot be the name of a file on this system.`);
    if (belongsToProject(path) || belongsToProject(real))
      throw badName(
        `${file} is among a project's own files, which connection ${this.name} may not reach. Keep data in another folder.`,
      );
    return path;
  }

  has(file: string): boolean {
    return statSync(this.pathOf(file), { throwIfNoEntry: false })?.isFile() === true;
  }

  files(): string[] {
    if (!existsSync(this.#path)) return [];
    const real = realPathOf(this.#path);
    return readdirSync(real, { withFileTypes: true })
      .filter((entry) => entry.isFile() && staysWithin(entry.name))
      .map(({ name }) => name)
      .filter((name) => !belongsToProject(join(real, name)));
  }
}
