import { foldName } from '@rowloom/expression';

interface Place {
  readonly path: string;
  readonly own: string;
  /** So far, only a wait has named it. */
  isAwaited: boolean;
}

/** Letter case tells paths apart, except on Windows and in the name of a variable. */
function comparable(path: string): string {
  const whole = path
    .split(/[\\/]+/)
    .filter(Boolean)
    .join('/');
  return /^\/?(?:[a-z]:|\\\\)/i.test(path) ? foldName(whole) : whole.replace(/^\$\w+/, foldName);
}

/** Where the flat files of an import are, in the one folder that the project has for them. */
export class FilePlaces {
  readonly #byName = new Map<string, Place[]>();

  /**
   * A file's name alone, unless a file of another folder has that name: then it has a folder too.
   * @param isAwaited a wait often spells out the folder that a Session has in a variable
   */
  of(given: string, isAwaited = false): string {
    const [name = '', folder = ''] = given
      .split(/[\\/]+/)
      .filter(Boolean)
      .reverse();
    const path = comparable(given);
    const namesakes = this.#byName.get(foldName(name)) ?? [];
    this.#byName.set(foldName(name), namesakes);
    const mayBeSame = (other: Place): boolean =>
      other.isAwaited !== isAwaited && other.path.startsWith('$') !== path.startsWith('$');
    const known = namesakes.find((one) => one.path === path) ?? namesakes.find(mayBeSame);
    const apart = `${folder.replace(/\W/g, '')}_${new Set(namesakes.map(({ own }) => own)).size + 1}`;
    const own = known?.own ?? (namesakes.length === 0 ? name : `${apart}/${name}`);
    if (known) known.isAwaited &&= isAwaited;
    if (known?.path !== path) namesakes.push({ path, own, isAwaited: isAwaited && !known });
    return own;
  }
}
