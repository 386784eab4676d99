import {
  Alert,
  Button,
  Group,
  Modal,
  NumberInput,
  PasswordInput,
  SegmentedControl,
  Select,
  Stack,
  TextInput,
} from '@mantine/core';
import {
  type ConnectionKind,
  type ConnectionSettings,
  defaultTls,
  itemNameSchema,
  nameProblem,
  type PostgresSettings,
} from '@rowloom/mapping';
import { countOf } from '@rowloom/values';
import { useMutation } from '@tanstack/react-query';
import { type FormEvent, type ReactNode, useState } from 'react';
import { describeError, type Outputs, refreshAll, trpc } from '../api.ts';
import { openDialog } from '../shell/dialogs.tsx';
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
  const [name, setName] = useState(existing?.name ?? '');
  const [settings, setSettings] = useState<ConnectionSettings>(
    existing?.settings ?? BLANK.postgres,
  );
  const test = useMutation(trpc.connections.test.mutationOptions({ onError() {} }));
  const save = useMutation(trpc.connections.save.mutationOptions({ onError() {} }));
  const problem =
    existing || name === '' ? undefined : nameProblem(itemNameSchema, name, connections);
  const error = save.error ?? test.error;

  const change = (changed: ConnectionSettings): void => {
    setSettings(changed);
    test.reset();
    save.reset();
  };
  const onSuccess = (): void => {
    expandConnection(name, true);
    void refreshAll();
    onClose();
  };
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    if (!problem) save.mutate({ name, settings, isNew: !existing }, { onSuccess });
  };

  return (
    <Modal
      opened
      title={existing ? `Connection ${name}` : 'New connection'}
      onClose={onClose}
      closeOnClickOutside={false}
    >
      <form onSubmit={submit}>
        <Stack gap="xs">
          <SegmentedControl
            aria-label="Database system"
            data={[...KINDS]}
            value={settings.kind}
            onChange={(kind) => change(BLANK[kind])}
          />
          {!existing && (
            <TextInput
              label="Name"
              required
              data-autofocus
              error={problem}
              value={name}
              onChange={(event) => setName(event.target.value)}
            />
          )}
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
          {error && (
            <Alert color="red" p="xs">
              {describeError(error)}
            </Alert>
          )}
          {test.data && (
            <Alert color="green" p="xs">
              Connected. It has {countOf(test.data.tables, 'table')}.
            </Alert>
          )}
          <Group justify="flex-end" mt="xs" gap="xs">
            <Button
              variant="default"
              mr="auto"
              loading={test.isPending}
              onClick={() => test.mutate({ name: name || 'new', settings })}
            >
              Test
            </Button>
            <Button variant="default" onClick={onClose}>
              Cancel
            </Button>
            <Button type="submit" loading={save.isPending}>
              Save
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}

export function openConnectionDialog(existing?: Listed): void {
  openDialog((close) => <ConnectionDialog existing={existing} onClose={close} />);
}
