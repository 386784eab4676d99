import { Button, Group, Modal, Select, Stack, Table, Text, TextInput } from '@mantine/core';
import { includesRole, type Role } from '@rowloom/mapping';
import { IconKey, IconPlus } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { client, describeError, notifyError, type Outputs, refreshAll, trpc } from '../api.ts';
import { copyText } from '../shell/clipboard.ts';
import { openDialog } from '../shell/dialogs.tsx';
import { FormDialog } from '../shell/form-dialog.tsx';
import { ListTable } from '../shell/listing.tsx';
import { useOverview } from '../shell/overview.ts';
import { Page } from '../shell/page.tsx';
import { Banner, Confirm, Placeholder, SmallButton } from '../shell/parts.tsx';
import { dayOf } from '../shell/times.ts';
import { RoleSelect } from './role-select.tsx';

type Token = Outputs['tokens']['list'][number];

const LIFETIMES = [
  { value: '30', label: 'In 30 days' },
  { value: '365', label: 'In a year' },
  { value: '0', label: 'Never' },
];

function showSecret(name: string, secret: string): void {
  openDialog((close) => (
    <Modal
      opened
      title={`The token ${name}`}
      size={560}
      closeOnClickOutside={false}
      onClose={close}
    >
      <Stack gap="xs">
        <Text size="sm">
          Copy it now, since it is not shown again. A program sends it as{' '}
          <span className="mono">Authorization: Bearer …</span>
        </Text>
        <TextInput
          aria-label="Token"
          readOnly
          data-autofocus
          classNames={{ input: 'mono' }}
          value={secret}
          onFocus={(event) => event.target.select()}
        />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={() => copyText(secret, 'The token is copied.')}>
            Copy
          </Button>
          <Button onClick={close}>Done</Button>
        </Group>
      </Stack>
    </Modal>
  ));
}

function NewTokenDialog({
  taken,
  onClose,
}: {
  taken: readonly string[];
  onClose(): void;
}): ReactNode {
  const own = useOverview().me.role;
  const [role, setRole] = useState<Role>(includesRole(own, 'operator') ? 'operator' : own);
  const [days, setDays] = useState('365');
  const add = async (name: string): Promise<void> =>
    showSecret(
      name,
      await client.tokens.add.mutate({ name, role, days: Number(days) || undefined }),
    );
  return (
    <FormDialog title="New API token" verb="Create" taken={taken} onSubmit={add} onClose={onClose}>
      <RoleSelect label="Role" most={own} value={role} onChange={setRole} />
      <Select
        label="Expires"
        allowDeselect={false}
        data={LIFETIMES}
        value={days}
        onChange={(one) => setDays(one ?? days)}
      />
    </FormDialog>
  );
}

function confirmRevoking({ name, user }: Token): void {
  const revoke = (): Promise<void> =>
    client.tokens.revoke.mutate({ name, user }).then(refreshAll, notifyError);
  openDialog((close) => (
    <Confirm title={`Revoke the token ${name}`} verb="Revoke" onConfirm={revoke} onClose={close}>
      A program that uses it is refused from now on.
    </Confirm>
  ));
}

function TokenRow({ token }: { token: Token }): ReactNode {
  const { name, user, role, usedAt, expiresAt } = token;
  const hasExpired = expiresAt !== null && Date.parse(expiresAt) < Date.now();
  return (
    <Table.Tr>
      <Table.Td fw={600}>{name}</Table.Td>
      <Table.Td>{user}</Table.Td>
      <Table.Td>{role}</Table.Td>
      <Table.Td className="hint">{usedAt ? dayOf(usedAt) : 'never'}</Table.Td>
      <Table.Td className="hint">
        {hasExpired ? 'expired' : expiresAt ? dayOf(expiresAt) : 'never'}
      </Table.Td>
      <Table.Td>
        <SmallButton c="var(--danger)" onClick={() => confirmRevoking(token)}>
          Revoke
        </SmallButton>
      </Table.Td>
    </Table.Tr>
  );
}

export function TokensPage(): ReactNode {
  const { me } = useOverview();
  const { data, error } = useQuery(trpc.tokens.list.queryOptions());
  const taken = (data ?? []).filter(({ user }) => user === me.name).map(({ name }) => name);
  const add = (
    <Button
      leftSection={<IconPlus size={15} />}
      onClick={() => openDialog((close) => <NewTokenDialog taken={taken} onClose={close} />)}
    >
      New token
    </Button>
  );
  const columns = {
    Name: undefined,
    User: undefined,
    Role: 120,
    'Last used': 120,
    Expires: 120,
    Actions: 90,
  };
  return (
    <Page title="API tokens" actions={!error && add}>
      {error && <Banner severity="error">{describeError(error)}</Banner>}
      {data?.length === 0 && (
        <Placeholder icon={IconKey}>
          With a token, a scheduler starts and follows runs in your name, or Prometheus reads the
          metrics.
        </Placeholder>
      )}
      {data && data.length > 0 && (
        <div className="page-body">
          <Stack maw={820} mx="auto">
            <ListTable label="API tokens" columns={columns}>
              {data.map((token) => (
                <TokenRow key={`${token.user} ${token.name}`} token={token} />
              ))}
            </ListTable>
          </Stack>
        </div>
      )}
    </Page>
  );
}
