import {
  Alert,
  Button,
  Group,
  Paper,
  PasswordInput,
  Stack,
  Text,
  TextInput,
  Title,
} from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { type FormEvent, type ReactNode, useState } from 'react';
import { describeError, refreshAll, SET_UP_CODE } from '../api.ts';
import logo from '../shell/logo.svg';
import { NewPassword } from './new-password.tsx';
import { me } from './rights.tsx';
import { sendJson } from './session.ts';

/** @param isFirst whether the server is yet to have an administrator */
export function SignInPage({ isFirst }: { isFirst: boolean }): ReactNode {
  const [name, setName] = useState(me()?.name ?? '');
  const [password, setPassword] = useState('');
  const title = isFirst ? 'Set up Rowloom' : 'Sign in to Rowloom';
  useDocumentTitle(title);
  const { mutate, isPending, error } = useMutation({
    async mutationFn() {
      await sendJson('POST', isFirst ? '/session/first' : '/session', {
        name,
        password,
        code: SET_UP_CODE,
      });
      await refreshAll();
    },
    onError() {},
  });
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    mutate();
  };
  const note = isFirst
    ? 'Choose the name and the password of the first administrator, who then adds the others.'
    : me() && 'Your session has ended. Your edits are kept, and are saved once you are back.';
  return (
    <main className="shell" style={{ background: 'var(--sunken)', overflow: 'auto' }}>
      <Paper component="form" withBorder m="auto" p="xl" w={380} radius="md" onSubmit={submit}>
        <Stack gap="sm">
          <Group gap="xs">
            <img src={logo} alt="" width={28} height={28} />
            <Title order={1} size="h4">
              {title}
            </Title>
          </Group>
          {note && (
            <Text size="sm" className="hint">
              {note}
            </Text>
          )}
          <TextInput
            label="Name"
            size="sm"
            required
            autoFocus
            autoComplete="username"
            autoCapitalize="none"
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
          {isFirst ? (
            <NewPassword size="sm" value={password} onChange={setPassword} />
          ) : (
            <PasswordInput
              label="Password"
              size="sm"
              required
              autoComplete="current-password"
              value={password}
              onChange={(event) => setPassword(event.target.value)}
            />
          )}
          {error && (
            <Alert color="red" p="xs">
              {describeError(error)}
            </Alert>
          )}
          <Button type="submit" size="sm" mt="xs" loading={isPending}>
            {isFirst ? 'Make the administrator' : 'Sign in'}
          </Button>
        </Stack>
      </Paper>
    </main>
  );
}
