import { resolve } from 'node:path';
import { Folder } from '@rowloom/connectors/folder';
import { receiveFile, type Upload } from '@rowloom/connectors/upload';
import { freeName } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import { listEnvironments } from './listings.ts';
import type { Workspace } from './workspace.ts';

/** The connection that a first upload makes. No connection of any environment leads to its folder. */
export function newFolderOf({ project, connections }: Workspace): { name: string; path: string } {
  const name = freeName('files', connections.names());
  const placeOf = (path: string): string => resolve(project.root, path).toLowerCase();
  const taken = listEnvironments(project)
    .flatMap((environment) => environment.connections)
    .flatMap(({ settings }) => (settings && 'path' in settings ? placeOf(settings.path) : []));
  const wanted = project.isFirstEnvironment ? name : `${name}-${project.environment}`;
  let path = wanted;
  for (let count = 2; taken.includes(placeOf(path)); count++) path = `${wanted}-${count}`;
  return { name, path };
}

/** The connection of `newFolderOf` is saved once its first file is there. */
export async function uploadFile(
  workspace: Workspace,
  connection: string,
  upload: Upload,
): Promise<void> {
  const { connections } = workspace;
  const { name, path } = newFolderOf(workspace);
  const fresh = connection === name ? ({ kind: 'file', path } as const) : undefined;
  const settings = connections.resolve(connection, fresh);
  if (settings.kind !== 'file')
    throw new RowloomError('wrong-connection', `Connection ${connection} is not a folder.`);
  await receiveFile(new Folder(connection, settings), upload);
  if (fresh) connections.save(connection, fresh, 'create');
}
