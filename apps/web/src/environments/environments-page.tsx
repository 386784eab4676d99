import { Button, Group, Menu, Stack } from '@mantine/core';
import { environmentParameters } from '@rowloom/mapping';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { client, notifyError, refreshAll, trpc } from '../api.ts';
import { openConnectionDialog } from '../connections/connection-dialog.tsx';
import { openDialog } from '../shell/dialogs.tsx';
import { ItemMenu } from '../shell/item-menu.tsx';
import { pathOf, useOverview } from '../shell/overview.ts';
import { Page } from '../shell/page.tsx';
import { Banner, Confirm } from '../shell/parts.tsx';
import { OnlyFor } from '../team/rights.tsx';
import { ConnectionCell, type Environment } from './connection-cell.tsx';
import { switchTo } from './environment-switch.tsx';
import { NewEnvironmentDialog } from './new-environment-dialog.tsx';

function confirmRemoval({ name, isProtected }: Environment): void {
  const remove = (): Promise<void> =>
    client.environments.remove.mutate({ name }).then(refreshAll, notifyError);
  openDialog((close) => (
    <Confirm title={`Remove environment ${name}`} verb="Remove" onConfirm={remove} onClose={close}>
      {isProtected && (
        <>
          <b>{name}</b> is protected.{' '}
        </>
      )}
      Its connections, their passwords and its parameter values go too. No database is touched.
    </Confirm>
  ));
}

function Heading({ environment }: { environment: Environment }): ReactNode {
  const { name, isProtected } = environment;
  const { name: active, all } = useOverview().environment;
  const protect = (): Promise<void> =>
    client.environments.protect
      .mutate({ name, isProtected: !isProtected })
      .then(refreshAll, notifyError);
  return (
    <Group gap="xs" wrap="nowrap">
      <span>{name}</span>
      <span className="hint" style={{ flex: 1 }}>
        {[name === active && 'active', isProtected && 'protected'].filter(Boolean).join(' · ')}
      </span>
      <ItemMenu subject={`environment ${name}`}>
        {name !== active && <Menu.Item onClick={() => switchTo(name)}>Switch to it</Menu.Item>}
        <Menu.Item onClick={() => openConnectionDialog({ environment: name })}>
          New connection
        </Menu.Item>
        {all.length > 1 && (
          <Menu.Item onClick={() => navigate(pathOf('parameter', environmentParameters(name)))}>
            Parameter values
          </Menu.Item>
        )}
        <Menu.Item onClick={protect}>{isProtected ? 'Stop protecting' : 'Protect'}</Menu.Item>
        {name !== active && name !== all[0] && (
          <Menu.Item color="red" onClick={() => confirmRemoval(environment)}>
            Remove
          </Menu.Item>
        )}
      </ItemMenu>
    </Group>
  );
}

/** Every connection, and where it leads in each environment. */
export function EnvironmentsPage(): ReactNode {
  const { data: all = [] } = useQuery(trpc.environments.list.queryOptions());
  const names = new Set(all.flatMap(({ connections }) => connections.map(({ name }) => name)));
  const add = (
    <OnlyFor least="administrator">
      <Button onClick={() => openDialog((close) => <NewEnvironmentDialog onClose={close} />)}>
        New environment
      </Button>
    </OnlyFor>
  );
  return (
    <Page title="Connections and environments" actions={add}>
      {all.map(
        ({ name, problem }) =>
          problem && (
            <Banner key={name} severity="error">
              {problem}
            </Banner>
          ),
      )}
      <div className="page-body">
        <Stack gap="sm" align="flex-start">
          <span className="hint">
            Mappings name a connection, and each environment says where it leads. What is not set in
            an environment cannot be used there. Runs, plans and saved values belong to one
            environment.
          </span>
          <table className="environment-table" aria-label="Connections in each environment">
            <thead>
              <tr>
                <th scope="col">Connection</th>
                {all.map((environment) => (
                  <th key={environment.name} scope="col">
                    <Heading environment={environment} />
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {[...names].sort().map((name) => (
                <tr key={name}>
                  <th scope="row">{name}</th>
                  {all.map((environment) => (
                    <td key={environment.name}>
                      <ConnectionCell name={name} environment={environment} all={all} />
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </Stack>
      </div>
    </Page>
  );
}
