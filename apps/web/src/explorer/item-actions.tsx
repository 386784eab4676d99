import { Group } from '@mantine/core';
import { randomId } from '@mantine/hooks';
import { notifications } from '@mantine/notifications';
import { navigate } from 'wouter/use-browser-location';
import { client, notifyError, refreshAll } from '../api.ts';
import { forgetDocument, saveAll, saveDocument } from '../documents/open-documents.ts';
import { openDialog } from '../shell/dialogs.tsx';
import { pathOf, refreshOverview } from '../shell/overview.ts';
import { Confirm, SmallButton } from '../shell/parts.tsx';
import { refuseUnless } from '../team/rights.tsx';
import type { Item } from './item-kinds.ts';
import { askForName } from './name-dialog.tsx';

const UNDO_OFFERED_FOR = 20_000;
const USERS_SHOWN = 12;

function offerUndo(text: string, undo: () => Promise<unknown>): void {
  const id = randomId();
  const takeBack = (): void => {
    notifications.hide(id);
    undo().then(refreshAll, notifyError);
  };
  const message = (
    <Group justify="space-between" wrap="nowrap">
      {text}
      <SmallButton onClick={takeBack}>Undo</SmallButton>
    </Group>
  );
  notifications.show({ id, message, autoClose: UNDO_OFFERED_FOR });
}

async function rename({ kind, name }: Item, to: string): Promise<void> {
  await saveAll('Nothing was renamed');
  await client.explorer.rename.mutate({ kind, from: name, to });
  if (location.pathname === pathOf(kind, name))
    navigate(pathOf(kind, to) + location.search, { replace: true });
  forgetDocument(kind, name);
}

export function askToRename(item: Item): void {
  if (!refuseUnless('designer', 'rename a file')) return;
  askForName({
    title: `Rename ${item.name}`,
    label: 'New name',
    verb: 'Rename',
    hint: 'All that refers to it in the project follows. Saved state and runs are kept.',
    initial: item.name,
    async onAnswer(to) {
      if (to === item.name) return;
      await rename(item, to);
      offerUndo(`Renamed ${item.name} to ${to}.`, () => rename({ ...item, name: to }, item.name));
    },
  });
}

export function askToDuplicate({ kind, name }: Item): void {
  askForName({
    title: `Duplicate ${name}`,
    label: 'Name of the copy',
    verb: 'Duplicate',
    hint: kind === 'workflow' ? 'If it has a schedule, that is paused in the copy.' : undefined,
    initial: `${name}_copy`,
    async onAnswer(to) {
      await saveDocument(kind, name, 'No copy was made');
      await client.explorer.duplicate.mutate({ kind, from: name, to });
      navigate(pathOf(kind, to));
    },
  });
}

export function askToMove({ kind, name }: Item, choices: string[]): void {
  askForName({
    title: `Move ${name}`,
    label: 'Folder',
    verb: 'Move',
    hint: 'Choose one, or type a new one such as Sales/Daily. Leave it empty for none.',
    initial: '',
    choices,
    onAnswer: (path) => client.explorer.putInFolder.mutate({ kind, names: [name], path }),
  });
}

async function remove({ kind, name }: Item): Promise<void> {
  await saveDocument(kind, name, 'Nothing was deleted');
  const removedAt = await client[`${kind}s`].remove.mutate({ name });
  const wasOpen = location.pathname === pathOf(kind, name);
  await refreshOverview();
  if (wasOpen) navigate('/');
  forgetDocument(kind, name);
  offerUndo(`Deleted ${name}.`, async () => {
    await client.explorer.restore.mutate({ kind, name, removedAt });
    if (wasOpen) navigate(pathOf(kind, name));
  });
  await refreshAll();
}

/** Asks first only if something uses it. */
export async function deleteItem(item: Item): Promise<void> {
  if (!refuseUnless('designer', 'delete a file')) return;
  const users = await client.explorer.users.query(item);
  if (users.length === 0) return remove(item);
  openDialog((close) => (
    <Confirm
      title={`Delete ${item.name}`}
      verb="Delete"
      onConfirm={() => remove(item).catch(notifyError)}
      onClose={close}
    >
      These use it, and will not run without it:
      <ul>
        {users.slice(0, USERS_SHOWN).map(({ kind, name }) => (
          <li key={`${kind} ${name}`}>
            the {kind} {name}
          </li>
        ))}
        {users.length > USERS_SHOWN && <li>and {users.length - USERS_SHOWN} more</li>}
      </ul>
    </Confirm>
  ));
}
