import { Menu, PasswordInput } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import {
  IconKey,
  IconListDetails,
  IconLock,
  IconLogout,
  IconSelector,
  IconUserCircle,
  IconUsers,
} from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { describeError, notifyError } from '../api.ts';
import { saveAll } from '../documents/open-documents.ts';
import { openDialog } from '../shell/dialogs.tsx';
import { FormDialog } from '../shell/form-dialog.tsx';
import { useOverview } from '../shell/overview.ts';
import { Confirm } from '../shell/parts.tsx';
import { NewPassword } from './new-password.tsx';
import { OnlyFor } from './rights.tsx';
import { sendJson } from './session.ts';

async function leave(): Promise<void> {
  await sendJson('DELETE', '/session');
  location.assign('/');
}

function signOut(): Promise<void> {
  return saveAll('You are still signed in').then(leave, (error) =>
    openDialog((close) => (
      <Confirm
        title="Sign out"
        verb="Sign out anyway"
        onConfirm={() => leave().catch(notifyError)}
        onClose={close}
      >
        {describeError(error)} They stay in this browser until you are back.
      </Confirm>
    )),
  );
}

function OwnPasswordDialog({ name, onClose }: { name: string; onClose(): void }): ReactNode {
  const [present, setPresent] = useState('');
  const [password, setPassword] = useState('');
  const save = async (): Promise<void> => {
    await sendJson('PUT', '/session/password', { present, password });
    notifications.show({
      message: 'Your password is changed, and your other sessions have ended.',
    });
  };
  return (
    <FormDialog
      title="Change your password"
      verb="Change"
      fixedName={name}
      taken={[]}
      onSubmit={save}
      onClose={onClose}
    >
      <PasswordInput
        label="Present password"
        size="xs"
        required
        data-autofocus
        autoComplete="current-password"
        value={present}
        onChange={(event) => setPresent(event.target.value)}
      />
      <NewPassword label="New password" value={password} onChange={setPassword} />
    </FormDialog>
  );
}

/** At the foot of the sidebar, on a server with sign-in. */
export function UserMenu(): ReactNode {
  const { name, role, hasSignIn } = useOverview().me;
  if (!hasSignIn) return null;
  const changePassword = (): void =>
    openDialog((close) => <OwnPasswordDialog name={name} onClose={close} />);
  return (
    <div style={{ padding: 8, borderTop: '1px solid var(--line)' }}>
      <Menu position="top-start" shadow="md" width="target">
        <div className="item">
          <Menu.Target>
            <button type="button" className="item-main" aria-label={`Account of ${name}`}>
              <IconUserCircle size={15} />
              <span className="clipped">{name}</span>
              <span className="hint" style={{ marginRight: 'auto' }}>
                {role}
              </span>
              <IconSelector size={14} />
            </button>
          </Menu.Target>
        </div>
        <Menu.Dropdown>
          <OnlyFor least="administrator">
            <Menu.Item component={Link} href="/users" leftSection={<IconUsers size={15} />}>
              Users
            </Menu.Item>
            <Menu.Item component={Link} href="/audit" leftSection={<IconListDetails size={15} />}>
              Audit log
            </Menu.Item>
          </OnlyFor>
          <Menu.Item component={Link} href="/tokens" leftSection={<IconKey size={15} />}>
            API tokens
          </Menu.Item>
          <Menu.Item leftSection={<IconLock size={15} />} onClick={changePassword}>
            Change your password
          </Menu.Item>
          <Menu.Item
            leftSection={<IconLogout size={15} />}
            onClick={() => signOut().catch(notifyError)}
          >
            Sign out
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
    </div>
  );
}
