import { Folder } from '@rowloom/connectors/folder';
import { receiveFile, type Upload } from '@rowloom/connectors/upload';
import { RowloomError } from '@rowloom/values';
import type { Workspace } from './workspace.ts';

export async function uploadFile(
  { connections }: Workspace,
  connection: string,
  upload: Upload,
): Promise<void> {
  const settings = connections.resolve(connection);
  if (settings.kind !== 'file')
    throw new RowloomError('wrong-connection', `Connection ${connection} is not a folder.`);
  await receiveFile(new Folder(connection, settings), upload);
}
