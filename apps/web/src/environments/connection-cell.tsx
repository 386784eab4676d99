import { Group, Menu } from '@mantine/core';
import { addressOf, placeOf } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { client, notifyError, type Outputs, refreshAll } from '../api.ts';
import { labelOfKind, openConnectionDialog } from '../connections/connection-dialog.tsx';
import { confirmRemoval } from '../connections/connection-list.tsx';
import { ItemMenu } from '../shell/item-menu.tsx';
import { SmallButton } from '../shell/parts.tsx';

export type Environment = Outputs['environments']['list'][number];

interface CellProps {
  readonly name: string;
  readonly environment: Environment;
  /** The first comes first. */
  readonly all: readonly Environment[];
}

function connectionIn(
  { connections }: Environment,
  name: string,
): Environment['connections'][number] | undefined {
  return connections.find((one) => one.name === name);
}

function Unset({ name, environment, all }: CellProps): ReactNode {
  const [first] = all;
  const kind = all.map((one) => connectionIn(one, name)?.settings?.kind).find(Boolean);
  const share = (): Promise<void> =>
    client.connections.share
      .mutate({ name, environment: environment.name })
      .then(refreshAll, notifyError);
  return (
    <Group gap="xs">
      <span className="hint" style={{ flex: 1 }}>
        Not set
      </span>
      <SmallButton
        aria-label={`Set up ${name} in ${environment.name}`}
        onClick={() => openConnectionDialog({ name, kind, environment: environment.name })}
      >
        Set up
      </SmallButton>
      {first && connectionIn(first, name) && (
        <SmallButton
          aria-label={`Share ${name} of ${first.name} with ${environment.name}`}
          onClick={share}
        >
          Share
        </SmallButton>
      )}
    </Group>
  );
}

/** Where one connection leads in one environment. */
export function ConnectionCell(props: CellProps): ReactNode {
  const { name, environment, all } = props;
  const connection = connectionIn(environment, name);
  if (!connection) return <Unset {...props} />;
  const { settings, isShared, problem } = connection;
  const twin = all.slice(0, all.indexOf(environment)).find((other) => {
    const theirs = connectionIn(other, name)?.settings;
    return settings && theirs && placeOf(theirs) === placeOf(settings);
  });
  return (
    <Group gap="xs" wrap="nowrap">
      <div style={{ flex: 1 }}>
        <div className="mono">{settings ? addressOf(settings) : problem}</div>
        <span className="hint">
          {settings && labelOfKind(settings.kind)}
          {twin && ` · ${isShared ? 'shared with' : 'the same as in'} ${twin.name}`}
        </span>
      </div>
      <ItemMenu subject={`${name} in ${environment.name}`}>
        <Menu.Item
          onClick={() => openConnectionDialog({ ...connection, environment: environment.name })}
        >
          {isShared ? 'Give it its own' : 'Edit'}
        </Menu.Item>
        <Menu.Item color="red" onClick={() => confirmRemoval(connection, environment.name)}>
          {isShared ? 'Stop sharing' : 'Remove'}
        </Menu.Item>
      </ItemMenu>
    </Group>
  );
}
