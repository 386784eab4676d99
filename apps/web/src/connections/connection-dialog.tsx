import {
  Alert,
  Button,
  Group,
  NumberInput,
  PasswordInput,
  SegmentedControl,
  Select,
  TextInput,
} from '@mantine/core';
import {
  type ConnectionKind,
  type ConnectionSettings,
  defaultTls,
  type PostgresSettings,
} from '@rowloom/mapping';
import { countOf } from '@rowloom/values';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { client, describeError, type Outputs, trpc } from '../api.ts';
import { openDialog } from '../shell/dialogs.tsx';
import { FormDialog } from '../shell/form-dialog.tsx';
import { useOverview } from '../shell/overview.ts';
import { expandConnection } from './expanded.ts';

type Listed = Outputs['connections']['list'][number];

const BLANK: Record<ConnectionKind, ConnectionSettings> = {
  postgres: { kind: 'postgres', host: 'localhost', port: 5432, database: '', user: '', tls: 'off' },
  sqlite: { kind: 'sqlite', path: '' },
};

const KINDS = [
  { value: 'postgres', label: 'PostgreSQL' },
  { value: 'sqlite', label: 'SQLite' },
] as const;

const TLS_CHOICES = [
  { value: 'verify', label: 'Encrypt, and verify the certificate' },
  { value: 'encrypt', label: 'Encrypt, without verifying' },
  { value: 'off', label: 'Off' },
] as const;

interface PostgresFieldsProps {
  readonly settings: PostgresSettings;
  readonly hasPassword: boolean;
  onChange(settings: PostgresSettings): void;
}

function PostgresFields({ settings, hasPassword, onChange }: PostgresFieldsProps): ReactNode {
  const set = (changed: Partial<PostgresSettings>): void => onChange({ ...settings, ...changed });
  const setHost = (host: string): void =>
    set({ host, ...(settings.tls === defaultTls(settings.host) && { tls: defaultTls(host) }) });
  return (
    <>
      <Group gap="xs" wrap="nowrap">
        <TextInput
          label="Host"
          required
          flex={1}
          value={settings.host}
          onChange={(event) => setHost(event.target.value)}
        />
        <NumberInput
          label="Port"
          required
          w={90}
          hideControls
          allowDecimal={false}
          value={settings.port || ''}
          onChange={(port) => set({ port: Number(port) })}
        />
      </Group>
      <TextInput
        label="Database"
        required
        value={settings.database}
        onChange={(event) => set({ database: event.target.value })}
      />
      <TextInput
        label="User"
        required
        autoComplete="off"
        value={settings.user}
        onChange={(event) => set({ user: event.target.value })}
      />
      <PasswordInput
        label="Password"
        description="Kept encrypted, outside the project's files. ${NAME} reads an environment variable."
        placeholder={hasPassword ? 'Saved for this host, port and user' : undefined}
        autoComplete="new-password"
        value={settings.password ?? ''}
        onChange={(event) => set({ password: event.target.value || undefined })}
      />
      <Select
        label="TLS"
        data={TLS_CHOICES}
        value={settings.tls}
        onChange={(tls) => tls && set({ tls })}
      />
    </>
  );
}

function ConnectionDialog({
  existing,
  onClose,
}: {
  existing?: Listed;
  onClose(): void;
}): ReactNode {
  const { connections } = useOverview();
  const [settings, setSettings] = useState<ConnectionSettings>(
    existing?.settings ?? BLANK.postgres,
  );
  const test = useMutation(trpc.connections.test.mutationOptions({ onError() {} }));
  const change = (changed: ConnectionSettings): void => {
    setSettings(changed);
    test.reset();
  };
  const save = async (name: string): Promise<void> => {
    await client.connections.save.mutate({ name, settings, isNew: !existing });
    expandConnection(name, true);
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
      taken={connections}
      extra={testButton}
      onSubmit={save}
      onClose={onClose}
    >
      <SegmentedControl
        aria-label="Database system"
        data={[...KINDS]}
        value={settings.kind}
        onChange={(kind) => change(BLANK[kind])}
      />
      {settings.kind === 'postgres' ? (
        <PostgresFields
          settings={settings}
          hasPassword={existing?.hasPassword ?? false}
          onChange={change}
        />
      ) : (
        <TextInput
          label="File"
          description="A relative path starts at the project folder."
          required
          value={settings.path}
          onChange={(event) => change({ ...settings, path: event.target.value })}
        />
      )}
      {test.error && (
        <Alert color="red" p="xs">
          {describeError(test.error)}
        </Alert>
      )}
      {test.data && (
        <Alert color="green" p="xs">
          Connected. It has {countOf(test.data.tables, 'table')}.
        </Alert>
      )}
    </FormDialog>
  );
}

export function openConnectionDialog(existing?: Listed): void {
  openDialog((close) => <ConnectionDialog existing={existing} onClose={close} />);
}
