import { Group, NumberInput, PasswordInput, Select, TextInput } from '@mantine/core';
import {
  type ConnectionSettings,
  databaseLabelOf,
  defaultTls,
  isDatabase,
  type ServerSettings,
  type SettingsOf,
} from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { TimeZoneSelect } from '../shell/time-zone-select.tsx';

const TLS_CHOICES = [
  { value: 'verify', label: 'Encrypt, and verify the certificate' },
  { value: 'encrypt', label: 'Encrypt, without verifying' },
  { value: 'off', label: 'Off' },
] as const;

const KEPT = "Kept encrypted, outside the project's files. ${NAME} reads an environment variable.";

interface FieldsProps<Settings> {
  readonly settings: Settings;
  readonly hasPassword: boolean;
  onChange(settings: ConnectionSettings): void;
}

function ServerFields({
  settings,
  hasPassword,
  onChange,
}: FieldsProps<ServerSettings | SettingsOf<'mail' | 'trino'>>): ReactNode {
  const setHost = (host: string): void => {
    const isUsual = settings.tls === defaultTls(settings.host);
    onChange({ ...settings, host, tls: isUsual ? defaultTls(host) : settings.tls });
  };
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
          onChange={(port) => onChange({ ...settings, port: Number(port) })}
        />
      </Group>
      {settings.kind === 'trino' && (
        <TextInput
          label="Schema for working tables"
          description="As CATALOGUE.SCHEMA. If empty, they are made in the database of the targets."
          value={settings.workSchema ?? ''}
          onChange={(event) =>
            onChange({ ...settings, workSchema: event.target.value || undefined })
          }
        />
      )}
      {'database' in settings && (
        <TextInput
          label={databaseLabelOf(settings.kind)}
          required
          value={settings.database}
          onChange={(event) => onChange({ ...settings, database: event.target.value })}
        />
      )}
      {settings.kind === 'mail' && (
        <TextInput
          label="Sender's address"
          required
          value={settings.from}
          onChange={(event) => onChange({ ...settings, from: event.target.value })}
        />
      )}
      <TextInput
        label="User"
        required={settings.kind !== 'mail'}
        autoComplete="off"
        value={settings.user ?? ''}
        onChange={(event) => onChange({ ...settings, user: event.target.value })}
      />
      <PasswordInput
        label="Password"
        description={KEPT}
        placeholder={hasPassword ? 'Saved for this host, port and user' : undefined}
        autoComplete="new-password"
        value={settings.password ?? ''}
        onChange={(event) => onChange({ ...settings, password: event.target.value || undefined })}
      />
      <Select
        label="TLS"
        data={TLS_CHOICES}
        value={settings.tls}
        onChange={(tls) => tls && onChange({ ...settings, tls })}
      />
    </>
  );
}

function WebhookFields({
  settings,
  hasPassword,
  onChange,
}: FieldsProps<SettingsOf<'webhook'>>): ReactNode {
  const part = (text: string): void => {
    const [, origin, rest] = /^(https?:\/\/[^/?]+)([/?].+)$/.exec(text.trim()) ?? [];
    onChange({ ...settings, origin: origin ?? text, password: rest ?? settings.password });
  };
  return (
    <>
      <TextInput
        label="Server"
        description="Paste the whole address here, and its secret part moves below."
        placeholder="https://hooks.example.org"
        required
        value={settings.origin}
        onChange={(event) => part(event.target.value)}
      />
      <PasswordInput
        label="Rest of the address"
        description={KEPT}
        placeholder={hasPassword ? 'Saved for this server' : '/services/…'}
        autoComplete="new-password"
        value={settings.password ?? ''}
        onChange={(event) => onChange({ ...settings, password: event.target.value || undefined })}
      />
    </>
  );
}

export function ConnectionFields({
  settings,
  ...rest
}: FieldsProps<ConnectionSettings>): ReactNode {
  if (settings.kind === 'webhook') return <WebhookFields settings={settings} {...rest} />;
  return (
    <>
      {'path' in settings ? (
        <TextInput
          label={settings.kind === 'file' ? 'Folder' : 'File'}
          description="A relative path starts at the project folder."
          required
          value={settings.path}
          onChange={(event) => rest.onChange({ ...settings, path: event.target.value })}
        />
      ) : (
        <ServerFields settings={settings} {...rest} />
      )}
      {isDatabase(settings) && (
        <TimeZoneSelect
          description="Of the times in this database that have no zone of their own."
          clearable
          value={settings.timeZone}
          onChange={(timeZone) => rest.onChange({ ...settings, timeZone })}
        />
      )}
    </>
  );
}
