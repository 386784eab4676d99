import { Button, Group, Stack, Table, TextInput } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { type Role, roleWithArticle } from '@rowloom/mapping';
import { IconPlus } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { client, describeError, notifyError, type Outputs, refreshAll, trpc } from '../api.ts';
import { openDialog } from '../shell/dialogs.tsx';
import { FormDialog } from '../shell/form-dialog.tsx';
import { ListTable } from '../shell/listing.tsx';
import { Page } from '../shell/page.tsx';
import { Banner, Confirm, SmallButton } from '../shell/parts.tsx';
import { dayOf } from '../shell/times.ts';
import { NewPassword } from './new-password.tsx';
import { me } from './rights.tsx';
import { RoleSelect } from './role-select.tsx';

function NewUserDialog({ onClose }: { onClose(): void }): ReactNode {
  const [name, setName] = useState('');
  const [role, setRole] = useState<Role>('viewer');
  const [password, setPassword] = useState('');
  const add = (): Promise<void> => client.users.add.mutate({ name, role, password });
  return (
    <FormDialog
      title="New user"
      verb="Add"
      fixedName="user"
      taken={[]}
      onSubmit={add}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        required
        data-autofocus
        autoComplete="off"
        value={name}
        onChange={(event) => setName(event.target.value)}
      />
      <RoleSelect label="Role" value={role} onChange={setRole} />
      <NewPassword label="First password" value={password} onChange={setPassword} />
    </FormDialog>
  );
}

function PasswordDialog({ name, onClose }: { name: string; onClose(): void }): ReactNode {
  const [password, setPassword] = useState('');
  const save = async (): Promise<void> => {
    await client.users.setPassword.mutate({ name, password });
    notifications.show({ message: `${name} has a new password, and is signed out.` });
  };
  return (
    <FormDialog
      title={`Set the password of ${name}`}
      verb="Set"
      fixedName={name}
      taken={[]}
      onSubmit={save}
      onClose={onClose}
    >
      <NewPassword label="New password" value={password} onChange={setPassword} />
    </FormDialog>
  );
}

function confirmRemoval(name: string): void {
  const remove = (): Promise<void> =>
    client.users.remove.mutate({ name }).then(refreshAll, notifyError);
  openDialog((close) => (
    <Confirm title={`Remove ${name}`} verb="Remove" onConfirm={remove} onClose={close}>
      They are signed out at once, and their API tokens stop working. Their files, runs and entries
      in the audit log stay.
    </Confirm>
  ));
}

function changeRole(name: string, role: Role): void {
  const change = (): Promise<void> =>
    client.users.setRole.mutate({ name, role }).then(refreshAll, notifyError);
  if (name !== me()?.name) return void change();
  openDialog((close) => (
    <Confirm title="Change your own role" verb="Change" onConfirm={change} onClose={close}>
      As {roleWithArticle(role)}, you cannot change it back.
    </Confirm>
  ));
}

function UserRow({ name, role, createdAt }: Outputs['users']['list'][number]): ReactNode {
  const setPassword = (): void =>
    openDialog((close) => <PasswordDialog name={name} onClose={close} />);
  return (
    <Table.Tr>
      <Table.Td fw={600}>{name}</Table.Td>
      <Table.Td>
        <RoleSelect
          aria-label={`Role of ${name}`}
          value={role}
          onChange={(one) => changeRole(name, one)}
        />
      </Table.Td>
      <Table.Td className="hint">{dayOf(createdAt)}</Table.Td>
      <Table.Td>
        <Group gap={6} wrap="nowrap">
          <SmallButton onClick={setPassword}>Set password</SmallButton>
          <SmallButton c="var(--danger)" onClick={() => confirmRemoval(name)}>
            Remove
          </SmallButton>
        </Group>
      </Table.Td>
    </Table.Tr>
  );
}

export function UsersPage(): ReactNode {
  const { data, error } = useQuery(trpc.users.list.queryOptions());
  const add = (
    <Button
      leftSection={<IconPlus size={15} />}
      onClick={() => openDialog((close) => <NewUserDialog onClose={close} />)}
    >
      New user
    </Button>
  );
  return (
    <Page title="Users" actions={!error && add}>
      {error && <Banner severity="error">{describeError(error)}</Banner>}
      <div className="page-body">
        <Stack maw={820} mx="auto">
          {data && !error && (
            <ListTable
              label="Users"
              columns={{ Name: undefined, Role: 170, Since: 130, Actions: 190 }}
            >
              {data.map((user) => (
                <UserRow key={user.name} {...user} />
              ))}
            </ListTable>
          )}
        </Stack>
      </div>
    </Page>
  );
}
