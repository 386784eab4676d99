import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import type { SettingsOf } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';

/** Follows the links in as much of a path as exists. */
function followed(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  return dirname(path) === path ? path : join(followed(dirname(path)), basename(path));
}

/** The folder of a `file:` connection. No name leads out of it. */
export class Folder {
  readonly name: string;
  readonly #path: string;

  constructor(name: string, { path }: SettingsOf<'file'>) {
    this.name = name;
    this.#path = path;
  }

  pathOf(file: string): string {
    const path = join(this.#path, file);
    const parts = relative(followed(this.#path), followed(path)).split(sep);
    if (isAbsolute(file) || parts[0] === '' || parts.some((part) => part.startsWith('.'))) {
      const message = `${file} is not the name of a file within the folder of ${this.name}.`;
      throw new RowloomError('bad-name', message, { field: 'table' });
    }
    return path;
  }

  has(file: string): boolean {
    return statSync(this.pathOf(file), { throwIfNoEntry: false })?.isFile() === true;
  }

  files(): string[] {
    const entries = existsSync(this.#path) ? readdirSync(this.#path, { withFileTypes: true }) : [];
    return entries
      .filter((entry) => entry.isFile() && !entry.name.startsWith('.'))
      .map(({ name }) => name);
  }
}
