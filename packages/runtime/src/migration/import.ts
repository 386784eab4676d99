import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { sameName } from '@rowloom/expression';
import {
  FILE_SCHEMAS,
  folderPathSchema,
  freeName,
  ITEM_KINDS,
  type ItemKind,
  putInFolder,
} from '@rowloom/mapping';
import type { ExportFile, ImportedFile, Surroundings } from '@rowloom/powercenter';
import { changeFolders, type Project } from '@rowloom/project';
import { groupBy, RowloomError } from '@rowloom/values';
import { listConnections } from '../listings.ts';
import type { Workspace } from '../workspace.ts';

const FILES = 'files';
/** A mapping and a workflow are both run by their name, so they should not share one. */
const RIVALS: Partial<Record<ItemKind, ItemKind>> = { mapping: 'workflow', workflow: 'mapping' };

export interface ImportOptions {
  /** The folder of the flat files, from the project's. */
  readonly files?: string;
  /** A file takes the place of another of its name, of which a copy is kept. Otherwise it gets another name. */
  readonly replace?: boolean;
}

export interface ImportedItem {
  readonly kind: ItemKind;
  readonly name: string;
  /** Its name in PowerCenter, if it could not keep that. */
  readonly renamedFrom?: string;
}

/** A connection that leads to the folder already, or else a new one. */
function fileConnectionOf(
  workspace: Workspace,
  folder: string | undefined,
): { name: string; path?: string } {
  const { project, connections } = workspace;
  const leadsThere = (name: string, path: string): boolean =>
    folder === undefined
      ? name === FILES
      : resolve(project.root, path) === resolve(project.root, folder);
  const known = listConnections(workspace).find(
    ({ name, settings }) => settings?.kind === 'file' && leadsThere(name, settings.path),
  );
  const name = known?.name ?? freeName(FILES, connections.names());
  return { name, path: known ? undefined : (folder ?? name) };
}

function holdersIn(project: Project, replace = false): Surroundings['holderOf'] {
  const names = new Map(ITEM_KINDS.map((kind) => [kind, project.list(kind)]));
  const find = (kind: ItemKind, name: string): string | undefined =>
    names.get(kind)?.find((one) => sameName(one, name));
  return (kind, wanted) => {
    const rivalKind = RIVALS[kind];
    const rival = rivalKind && find(rivalKind, wanted);
    if (rival) return { name: rival };
    const name = find(kind, wanted);
    if (name === undefined || (replace && name === wanted)) return undefined;
    try {
      return { name, content: FILE_SCHEMAS[kind].parse(project.read(kind, name).content) };
    } catch (error) {
      if (error instanceof RowloomError) return { name };
      throw error;
    }
  };
}

function write(project: Project, { kind, name, content }: ImportedFile, replace = false): boolean {
  const isNew = !project.has(kind, name);
  if (isNew) project.create(kind, name, content);
  else if (replace) {
    const savedAs = project.savedAsOf(kind, name);
    project.save(kind, name, { ...content, ...(savedAs && { savedAs }) });
  }
  return isNew;
}

/** Imports exports of PowerCenter. Nothing is written unless all of them can be read. */
export async function importFiles(
  workspace: Workspace,
  exports: readonly ExportFile[],
  { files, replace }: ImportOptions = {},
): Promise<ImportedItem[]> {
  const { project, connections } = workspace;
  const { importExports } = await import('@rowloom/powercenter');
  const { name: fileConnection, path } = fileConnectionOf(workspace, files);
  const imported = importExports(exports, {
    fileConnection,
    connections: connections.names(),
    holderOf: holdersIn(project, replace),
  });
  const added = imported.filter((file) => write(project, file, replace));
  if (
    path !== undefined &&
    imported.some(({ content }) =>
      JSON.stringify(content).includes(`"connection":"${fileConnection}"`),
    )
  ) {
    mkdirSync(resolve(project.root, path), { recursive: true });
    connections.save(fileConnection, { kind: 'file', path }, 'create');
  }
  for (const kind of ITEM_KINDS) {
    const own = added.filter(
      (file) => file.kind === kind && folderPathSchema.safeParse(file.folder).success,
    );
    for (const [folder, held] of groupBy(own, (file) => file.folder))
      changeFolders(project, kind, (all) =>
        putInFolder(
          all,
          held.map(({ name }) => name),
          folder,
        ),
      );
  }
  return imported.flatMap(({ kind, name, original }) =>
    kind === 'connection'
      ? []
      : { kind, name, renamedFrom: name === original ? undefined : original },
  );
}
