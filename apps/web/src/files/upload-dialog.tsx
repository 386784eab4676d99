import { Checkbox, Select, Text, TextInput } from '@mantine/core';
import { CONFIRMED_HEADER, FILE_LIMITS, type TableAddress, UNCONFIRMED } from '@rowloom/mapping';
import { codeOf, formatCount, RowloomError } from '@rowloom/values';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { notifyError, refreshAll, send, tabEnvironment, trpc } from '../api.ts';
import { useTables } from '../connections/use-tables.ts';
import { askToWrite } from '../environments/confirmation.tsx';
import { openDialog } from '../shell/dialogs.tsx';
import { FormDialog } from '../shell/form-dialog.tsx';
import { useConnectionNames, useOverview } from '../shell/overview.ts';
import { refuseUnless } from '../team/rights.tsx';

async function upload(
  { connection, table }: TableAddress,
  file: File,
  replace: boolean,
): Promise<void> {
  // A browser may not hear the server's refusal until it has sent everything.
  if (file.size > FILE_LIMITS.uploadBytes) {
    const most = formatCount(FILE_LIMITS.uploadBytes / 2 ** 20);
    throw new RowloomError(
      'too-large',
      `It is larger than ${most} MB. Copy it into the folder instead.`,
    );
  }
  const path = [connection, table].map(encodeURIComponent).join('/');
  const put = (confirmed = ''): Promise<Response> =>
    send(`/uploads/${path}?replace=${replace}`, {
      method: 'PUT',
      headers: { [CONFIRMED_HEADER]: confirmed },
      body: file,
    });
  const { name = '' } = tabEnvironment;
  await put().catch(async (error) => {
    const action = `${replace ? 'Replace' : 'Add'} ${table}`;
    if (codeOf(error) !== UNCONFIRMED || !(await askToWrite(name, action))) throw error;
    await put(name);
  });
}

interface UploadProps {
  readonly file: File;
  onSaved(address: TableAddress): void;
  onClose(): void;
}

function UploadDialog({ file, onSaved, onClose }: UploadProps): ReactNode {
  const folders = useConnectionNames(['file']);
  const { environment } = useOverview().scope;
  const { data: fresh } = useQuery(
    trpc.connections.newFolder.queryOptions(undefined, { gcTime: 0 }),
  );
  const [chosen, setChosen] = useState<string>();
  const connection = chosen ?? folders[0] ?? fresh?.name ?? '';
  const [table, setTable] = useState(file.name);
  const [replace, setReplace] = useState(false);
  const isTaken = useTables(connection).tables.some(({ label }) => label === table);
  const save = async (): Promise<void> => {
    try {
      await upload({ connection, table }, file, isTaken && replace);
    } finally {
      await refreshAll();
    }
    onSaved({ connection, table });
  };
  if (connection === '') return null;
  return (
    <FormDialog
      title={`Add a file as a source${environment ? ` in ${environment}` : ''}`}
      verb="Copy and add"
      fixedName={file.name}
      taken={[]}
      onSubmit={save}
      onClose={onClose}
    >
      {folders.length > 0 ? (
        <Select
          label="Copy it into"
          data={folders}
          value={connection}
          onChange={(one) => setChosen(one ?? connection)}
        />
      ) : (
        <Text size="sm">
          It is copied into the project's folder {fresh?.path}, which becomes the connection{' '}
          {connection}.
        </Text>
      )}
      <TextInput
        label="File name"
        required
        data-autofocus
        value={table}
        onChange={(event) => setTable(event.target.value)}
      />
      {isTaken && (
        <Checkbox
          label={`Replace the ${table} that is there`}
          description="Otherwise give this one another name."
          required
          checked={replace}
          onChange={(event) => setReplace(event.target.checked)}
        />
      )}
    </FormDialog>
  );
}

/** Asks where a file from the desktop is to be kept, and copies it there. */
export function openUploadDialog(files: readonly File[], onSaved: UploadProps['onSaved']): void {
  const [file] = files;
  if (!refuseUnless('designer', 'add a file')) return;
  if (file && files.length === 1)
    openDialog((close) => <UploadDialog file={file} onSaved={onSaved} onClose={close} />);
  else notifyError(new RowloomError('upload', 'Nothing was added. Drop one file at a time.'));
}
