import { foldName } from '@rowloom/expression';
import { present } from '@rowloom/values';

/** Where the flat files of an import are, in the one folder that the project has for them. */
export class FilePlaces {
  /** By a file's name, and then by the whole path that it had. */
  readonly #places = new Map<string, Map<string, string>>();

  /** A file's name alone, unless a file of another folder has that name: then it has a folder too. */
  of(path: string): string {
    const parts = path.split(/[\\/]+/).filter(Boolean);
    const [name = '', whole] = [parts.at(-1), foldName(parts.join('/'))];
    const namesakes = this.#places.get(foldName(name)) ?? new Map<string, string>();
    this.#places.set(foldName(name), namesakes);
    if (!namesakes.has(whole)) {
      const folder = `${parts.at(-2)?.replace(/\W/g, '') ?? ''}_${namesakes.size + 1}`;
      namesakes.set(whole, namesakes.size === 0 ? name : `${folder}/${name}`);
    }
    return present(namesakes.get(whole));
  }
}
