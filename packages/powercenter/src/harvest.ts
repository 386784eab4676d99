import { foldName } from '@rowloom/expression';
import {
  FILE_SCHEMAS,
  type FileContents,
  FORMAT_VERSION,
  type ItemKind,
  type Renaming,
} from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import { FilePlaces } from './file-places.ts';

const LONGEST_NAME = 120;

type Kind = ItemKind | 'connection';

export type ImportedFile = {
  [Own in Kind]: {
    readonly kind: Own;
    readonly name: string;
    readonly content: FileContents[Own];
    /** The name that it has in PowerCenter, and that of its folder there. */
    readonly original: string;
    readonly folder: string;
  };
}[Kind];

/** What an import needs to know of the project. */
export interface Surroundings {
  /** The connection of the folder that has the flat files. */
  readonly fileConnection: string;
  readonly connections: readonly string[];
  /** The file that has a name already, in any letter case, and is to stay. One that cannot be compared has no content. */
  holderOf(
    kind: ItemKind,
    name: string,
  ): { readonly name: string; readonly content?: object } | undefined;
}

function fileNameOf(name: string): string {
  return name
    .replace(/[^\p{L}\p{M}\p{N}_.-]+/gu, '_')
    .replace(/^(?![\p{L}\p{N}_])/u, '_')
    .slice(0, LONGEST_NAME);
}

function logicOf(content: object | undefined): string {
  return JSON.stringify({ ...content, savedAs: undefined, layout: undefined });
}

/** The project files that an import yields. Equal ones are kept once, and none takes the place of another. */
export class Harvest {
  readonly fileConnection: string;
  readonly filePlaces: FilePlaces = new FilePlaces();
  /** The functions that could not keep their names. */
  readonly renamings: Renaming[] = [];
  readonly #files = new Map<string, ImportedFile>();
  readonly #around: Surroundings;

  constructor(around: Surroundings) {
    this.#around = around;
    this.fileConnection = around.fileConnection;
  }

  get files(): ImportedFile[] {
    return [...this.#files.values()];
  }

  /** Returns the name that it gets. @param variant what tells it from another of its name */
  add(file: Exclude<ImportedFile, { kind: 'connection' }>, variant = ''): string {
    const { kind } = file;
    const { data, error } = FILE_SCHEMAS[kind].safeParse(file.content);
    const [issue] = error?.issues ?? [];
    if (issue)
      throw new RowloomError(
        'damaged-export',
        `The ${kind} ${file.name} cannot be imported. At ${issue.path.join('.')}: ${issue.message}.`,
      );
    const base = fileNameOf(variant ? `${file.name}_${variant}` : file.name);
    for (let turn = variant ? 0 : 1; ; turn++) {
      const name = turn === 0 ? fileNameOf(file.name) : turn === 1 ? base : `${base}_${turn}`;
      // A mapping and a workflow cannot have one name.
      const key = foldName(`${kind === 'workflow' ? 'mapping' : kind} ${name}`);
      const own = this.#files.get(key);
      const holder = own ?? this.#around.holderOf(kind, name);
      // Parsing puts the settings in one order.
      const held = own ? FILE_SCHEMAS[own.kind].parse(own.content) : holder?.content;
      if (holder && logicOf(held) !== logicOf(data)) continue;
      const kept = holder?.name ?? name;
      this.#files.set(key, { ...file, name: kept });
      return kept;
    }
  }

  /** The name of a connection, which becomes a placeholder unless the project has it. */
  connection(wanted: string, database = 'a database'): string {
    const own = fileNameOf(wanted);
    const name = foldName(own) === foldName(this.fileConnection) ? `${own}_database` : own;
    const key = foldName(`connection ${name}`);
    const known =
      this.#around.connections.find((one) => foldName(one) === foldName(name)) ??
      this.#files.get(key)?.name;
    if (known !== undefined) return known;
    const content = { formatVersion: FORMAT_VERSION, placeholder: database } as const;
    this.#files.set(key, { kind: 'connection', name, content, original: wanted, folder: '' });
    return name;
  }
}
