import { sameName } from '@rowloom/expression';
import type { Element } from './element.ts';

const MOST_SHORTCUTS = 8;

interface Wanted {
  readonly tag: string;
  readonly name: string;
  /** Two sources may have one name, if they are of different databases. */
  readonly database?: string;
}

export function folderOf(element: Element): Element {
  return element.tag === 'FOLDER' || !element.parent ? element : folderOf(element.parent);
}

/** The folders of all the exports of one import. Several may be parts of one folder. */
export class Repository {
  readonly #folders: readonly Element[];

  constructor(folders: readonly Element[]) {
    this.#folders = folders;
  }

  all(tag: string): Element[] {
    return this.#folders.flatMap((folder) => folder.all(tag));
  }

  /** A reusable object as some element sees it: in its own export first, and through any shortcut. */
  find(wanted: Wanted, from: Element): Element | undefined {
    const own = folderOf(from);
    return this.#follow(wanted, [own, ...this.#named(own.name)], MOST_SHORTCUTS);
  }

  #named(name: string): Element[] {
    return this.#folders.filter((folder) => sameName(folder.name, name));
  }

  #follow(
    { tag, name, database }: Wanted,
    folders: readonly Element[],
    steps: number,
  ): Element | undefined {
    const alike = folders.flatMap(({ children }) =>
      children.filter(
        (one) =>
          sameName(one.name, name) &&
          tag === (one.tag === 'SHORTCUT' ? one.get('OBJECTTYPE').toUpperCase() : one.tag),
      ),
    );
    const found = alike.find((one) => one.get('DBDNAME') === database) ?? alike[0];
    if (found?.tag !== 'SHORTCUT') return found;
    const referred = {
      tag,
      name: found.get('REFOBJECTNAME'),
      database: found.get('REFERENCEDDBD'),
    };
    return steps > 0
      ? this.#follow(referred, this.#named(found.get('FOLDERNAME')), steps - 1)
      : undefined;
  }
}
