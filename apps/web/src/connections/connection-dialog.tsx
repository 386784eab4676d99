import { Alert, Button, Radio, SimpleGrid } from '@mantine/core';
import {
  type ConnectionKind,
  type ConnectionSettings,
  DATABASES,
  freeName,
  hasTables,
  type ServerSettings,
  sharingNote,
  traitsOf,
  UNPROVEN,
} from '@rowloom/mapping';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { client, describeError, type Outputs, refreshAll, trpc } from '../api.ts';
import { openDialog } from '../shell/dialogs.tsx';
import { FormDialog, isFilledIn } from '../shell/form-dialog.tsx';
import { useConnectionNames, useOverview } from '../shell/overview.ts';
import { Banner } from '../shell/parts.tsx';
import { ConnectionFields } from './connection-fields.tsx';
import { expandConnection } from './expanded.ts';

export type Listed = Outputs['connections']['list'][number];

/** What is known of the connection. A new one has no name, and one that is being set up has no settings. */
interface Edited extends Partial<Listed> {
  readonly kind?: ConnectionKind;
  /** The active one, when absent. */
  readonly environment?: string;
}

function blankServer(kind: ServerSettings['kind']): ServerSettings {
  return {
    kind,
    host: 'localhost',
    port: DATABASES[kind].port,
    database: '',
    user: '',
    tls: 'off',
  };
}

const BLANK: Record<ConnectionKind, ConnectionSettings> = {
  postgres: blankServer('postgres'),
  mysql: blankServer('mysql'),
  mssql: blankServer('mssql'),
  oracle: blankServer('oracle'),
  sqlite: { kind: 'sqlite', path: '' },
  duckdb: { kind: 'duckdb', path: '' },
  file: { kind: 'file', path: '' },
  trino: { kind: 'trino', host: 'localhost', port: 8080, user: '', tls: 'off' },
  mail: { kind: 'mail', host: '', port: 587, from: '', tls: 'verify' },
  webhook: { kind: 'webhook', origin: '' },
};

const OTHER_LABELS: Partial<Record<ConnectionKind, string>> = {
  file: 'Folder',
  trino: 'Trino',
  mail: 'E-mail',
  webhook: 'Webhook',
};

export function labelOfKind(kind: ConnectionKind): string | undefined {
  return traitsOf(kind)?.label ?? OTHER_LABELS[kind];
}

function ConnectionDialog({
  existing = {},
  onConnected,
  onClose,
}: {
  existing?: Edited;
  onConnected?(): void;
  onClose(): void;
}): ReactNode {
  const connections = useConnectionNames();
  const { scope } = useOverview();
  const { environment = scope.environment, isShared } = existing;
  const title = existing.name ? `Connection ${existing.name}` : 'New connection';
  const [settings, setSettings] = useState<ConnectionSettings>(
    (isShared ? undefined : existing.settings) ??
      BLANK[existing.settings?.kind ?? existing.kind ?? 'postgres'],
  );
  const test = useMutation(trpc.connections.test.mutationOptions({ onError() {} }));
  const change = (changed: ConnectionSettings): void => {
    setSettings(changed);
    test.reset();
  };
  const place =
    'path' in settings ? settings.path : 'database' in settings ? settings.database : '';
  const stem = place
    .split(/[\\/]/)
    .at(-1)
    ?.replace(/\.\w+$/, '');
  const save = async (name: string): Promise<void> => {
    await client.connections.save.mutate({ name, environment, settings, isNew: !existing.name });
    expandConnection(name, true);
    if (!onConnected || !hasTables(settings.kind)) return;
    await refreshAll();
    onConnected();
  };
  const testButton = (name: string): ReactNode => (
    <Button
      variant="default"
      loading={test.isPending}
      onClick={(event) => isFilledIn(event) && test.mutate({ name, environment, settings })}
    >
      Test
    </Button>
  );
  return (
    <FormDialog
      title={scope.environment ? `${title} in ${environment}` : title}
      verb="Save"
      fixedName={existing.name}
      proposedName={stem && freeName(stem, connections)}
      taken={environment === scope.environment ? connections : []}
      extra={testButton}
      onSubmit={save}
      onClose={onClose}
    >
      {existing.sharers && <Banner severity="warning">{sharingNote(existing.sharers)}</Banner>}
      <Radio.Group
        aria-label="Kind of connection"
        value={settings.kind}
        onChange={(kind) => change(BLANK[kind])}
      >
        <SimpleGrid cols={3} spacing={6}>
          {Object.values(BLANK).map(({ kind }) => (
            <Radio.Card key={kind} value={kind} className="kind-choice">
              {labelOfKind(kind)}
            </Radio.Card>
          ))}
        </SimpleGrid>
      </Radio.Group>
      {traitsOf(settings.kind)?.isUnproven && <Banner severity="warning">{UNPROVEN}</Banner>}
      <ConnectionFields
        settings={settings}
        hasPassword={!isShared && existing.hasPassword === true}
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

/** @param onConnected called once a connection to a database or a folder is saved */
export function openConnectionDialog(existing?: Edited, onConnected?: () => void): void {
  openDialog((close) => (
    <ConnectionDialog existing={existing} onConnected={onConnected} onClose={close} />
  ));
}
