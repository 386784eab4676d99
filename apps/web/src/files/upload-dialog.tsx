import { Checkbox, Select, Text, TextInput } from '@mantine/core';
import { FILE_LIMITS, freeName, type TableAddress } from '@rowloom/mapping';
import { formatCount, RowloomError } from '@rowloom/values';
import { type ReactNode, useState } from 'react';
import { client, refreshAll, requestHeaders } from '../api.ts';
import { useTables } from '../connections/use-tables.ts';
import { openDialog } from '../shell/dialogs.tsx';
import { FormDialog } from '../shell/form-dialog.tsx';
import { useConnectionNames } from '../shell/overview.ts';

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
  const response = await fetch(`/uploads/${path}?replace=${replace}`, {
    method: 'PUT',
    headers: requestHeaders(),
    body: file,
  });
  if (!response.ok) throw new RowloomError('upload', await response.text());
}

interface UploadProps {
  readonly file: File;
  onSaved(address: TableAddress): void;
  onClose(): void;
}

function UploadDialog({ file, onSaved, onClose }: UploadProps): ReactNode {
  const folders = useConnectionNames(['file']);
  const fresh = freeName('files', useConnectionNames());
  const [connection, setConnection] = useState(folders[0] ?? fresh);
  const [table, setTable] = useState(file.name);
  const [replace, setReplace] = useState(false);
  const isTaken = useTables(connection).tables.some(({ label }) => label === table);
  const save = async (): Promise<void> => {
    try {
      if (!folders.includes(connection))
        await client.connections.save.mutate({
          name: connection,
          settings: { kind: 'file', path: connection },
          isNew: true,
        });
      await upload({ connection, table }, file, isTaken && replace);
    } finally {
      await refreshAll();
    }
    onSaved({ connection, table });
  };
  return (
    <FormDialog
      title="Add a file as a source"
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
          onChange={(chosen) => setConnection(chosen ?? connection)}
        />
      ) : (
        <Text size="sm">
          It is copied into the project's folder {connection}, which becomes a connection.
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
export function openUploadDialog(file: File, onSaved: UploadProps['onSaved']): void {
  openDialog((close) => <UploadDialog file={file} onSaved={onSaved} onClose={close} />);
}
