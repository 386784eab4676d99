import { Alert, Button, SegmentedControl } from '@mantine/core';
import {
  type ConnectionKind,
  type ConnectionSettings,
  DATABASE_KINDS,
  freeName,
} from '@rowloom/mapping';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { client, describeError, type Outputs, refreshAll, trpc } from '../api.ts';
import { openDialog } from '../shell/dialogs.tsx';
import { FormDialog } from '../shell/form-dialog.tsx';
import { useConnectionNames } from '../shell/overview.ts';
import { ConnectionFields } from './connection-fields.tsx';
import { expandConnection } from './expanded.ts';

type Listed = Outputs['connections']['list'][number];

const BLANK: Record<ConnectionKind, ConnectionSettings> = {
  postgres: { kind: 'postgres', host: 'localhost', port: 5432, database: '', user: '', tls: 'off' },
  sqlite: { kind: 'sqlite', path: '' },
  file: { kind: 'file', path: '' },
  mail: { kind: 'mail', host: '', port: 587, from: '', tls: 'verify' },
  webhook: { kind: 'webhook', origin: '' },
};

export const KIND_LABELS: Record<ConnectionKind, string> = {
  postgres: 'PostgreSQL',
  sqlite: 'SQLite',
  file: 'Folder',
  mail: 'E-mail',
  webhook: 'Webhook',
};

const KINDS = Object.values(BLANK).map(({ kind }) => ({ value: kind, label: KIND_LABELS[kind] }));

function ConnectionDialog({
  existing,
  onConnected,
  onClose,
}: {
  existing?: Listed;
  onConnected?(): void;
  onClose(): void;
}): ReactNode {
  const connections = useConnectionNames();
  const [settings, setSettings] = useState<ConnectionSettings>(
    existing?.settings ?? BLANK.postgres,
  );
  const test = useMutation(trpc.connections.test.mutationOptions({ onError() {} }));
  const change = (changed: ConnectionSettings): void => {
    setSettings(changed);
    test.reset();
  };
  const isDatabase = DATABASE_KINDS.some((kind) => kind === settings.kind);
  const place =
    'path' in settings ? settings.path : 'database' in settings ? settings.database : '';
  const stem = place
    .split(/[\\/]/)
    .at(-1)
    ?.replace(/\.\w+$/, '');
  const save = async (name: string): Promise<void> => {
    await client.connections.save.mutate({ name, settings, isNew: !existing });
    expandConnection(name, true);
    if (!onConnected || !isDatabase) return;
    await refreshAll();
    onConnected();
  };
  const testButton = (
    <Button
      variant="default"
      loading={test.isPending}
      onClick={() => test.mutate({ name: existing?.name ?? 'test', settings })}
    >
      Test
    </Button>
  );
  return (
    <FormDialog
      title={existing ? `Connection ${existing.name}` : 'New connection'}
      verb="Save"
      fixedName={existing?.name}
      proposedName={stem && freeName(stem, connections)}
      taken={connections}
      extra={testButton}
      onSubmit={save}
      onClose={onClose}
    >
      <SegmentedControl
        aria-label="Kind of connection"
        data={KINDS}
        value={settings.kind}
        onChange={(kind) => change(BLANK[kind])}
      />
      <ConnectionFields
        settings={settings}
        hasPassword={existing?.hasPassword ?? false}
        onChange={change}
      />
      {test.error && (
        <Alert color="red" p="xs">
          {describeError(test.error)}
        </Alert>
      )}
      {test.data && (
        <Alert color="green" p="xs">
          {test.data}
        </Alert>
      )}
    </FormDialog>
  );
}

/** @param onConnected called once a connection to a database is saved */
export function openConnectionDialog(existing?: Listed, onConnected?: () => void): void {
  openDialog((close) => (
    <ConnectionDialog existing={existing} onConnected={onConnected} onClose={close} />
  ));
}
