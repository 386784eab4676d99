import { Menu } from '@mantine/core';
import { addressOf, hasTables, sharingNote } from '@rowloom/mapping';
import {
  IconChevronDown,
  IconChevronRight,
  IconPlus,
  IconSend,
  IconServer2,
} from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { client, notifyError, refreshAll, trpc } from '../api.ts';
import { showEnvironments } from '../environments/environment-switch.tsx';
import { openDialog } from '../shell/dialogs.tsx';
import { ItemMenu } from '../shell/item-menu.tsx';
import { useOverview } from '../shell/overview.ts';
import { Confirm, IconButton, SectionTitle } from '../shell/parts.tsx';
import { OnlyFor } from '../team/rights.tsx';
import { type Listed, labelOfKind, openConnectionDialog } from './connection-dialog.tsx';
import { expandConnection, useExpanded } from './expanded.ts';
import { type AddTable, TableList } from './table-list.tsx';

/** @param environment absent in a project that has only one */
export function confirmRemoval({ name, isShared, sharers }: Listed, environment?: string): void {
  const title = `Remove connection ${name}${environment ? ` from ${environment}` : ''}`;
  const remove = (): Promise<void> =>
    client.connections.remove.mutate({ name, environment }).then(refreshAll, notifyError);
  openDialog((close) => (
    <Confirm title={title} verb="Remove" onConfirm={remove} onClose={close}>
      {isShared ? 'It is no longer shared' : 'Its saved password is forgotten'}, and mappings that
      use it cannot run. The database is not touched. {sharers && <b>{sharingNote(sharers)}</b>}
    </Confirm>
  ));
}

export function ConnectionList({ onAddTable }: { onAddTable?: AddTable }): ReactNode {
  const { data: connections = [] } = useQuery(trpc.connections.list.queryOptions());
  const { environment } = useOverview().scope;
  const expanded = useExpanded((state) => state.names);
  return (
    <>
      <SectionTitle title="Connections">
        <IconButton
          icon={IconServer2}
          label="Connections and environments"
          onClick={showEnvironments}
        />
        <OnlyFor least="administrator">
          <IconButton
            icon={IconPlus}
            label="New connection"
            onClick={() => openConnectionDialog()}
          />
        </OnlyFor>
      </SectionTitle>
      {connections.map((connection) => {
        const { name, settings } = connection;
        const lacksTables = settings && !hasTables(settings.kind);
        const isOpen = !lacksTables && expanded.includes(name);
        const Chevron = isOpen ? IconChevronDown : IconChevronRight;
        return (
          <div key={name}>
            <div className="item">
              <button
                type="button"
                className="item-main"
                aria-label={name}
                aria-expanded={isOpen}
                title={settings && addressOf(settings)}
                onClick={() =>
                  lacksTables ? openConnectionDialog(connection) : expandConnection(name, !isOpen)
                }
              >
                {lacksTables ? <IconSend size={15} /> : <Chevron size={15} />}
                <span className="clipped">{name}</span>
                <span className="hint clipped">
                  {connection.isShared && 'shared '}
                  {settings
                    ? labelOfKind(settings.kind)
                    : connection.placeholder
                      ? 'to fill in'
                      : 'damaged'}
                </span>
              </button>
              <ItemMenu subject={name}>
                <OnlyFor least="administrator">
                  <Menu.Item onClick={() => openConnectionDialog(connection)}>Edit</Menu.Item>
                </OnlyFor>
                <Menu.Item onClick={refreshAll}>Refresh the tables</Menu.Item>
                <OnlyFor least="administrator">
                  <Menu.Item color="red" onClick={() => confirmRemoval(connection, environment)}>
                    Remove
                  </Menu.Item>
                </OnlyFor>
              </ItemMenu>
            </div>
            {isOpen && <TableList connection={name} onAddTable={onAddTable} />}
          </div>
        );
      })}
    </>
  );
}
