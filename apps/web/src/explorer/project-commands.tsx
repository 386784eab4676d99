import { createSpotlight, Spotlight } from '@mantine/spotlight';
import '@mantine/spotlight/styles.css';
import { ITEM_KINDS } from '@rowloom/mapping';
import { IconLink, IconSearch } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { notifyError } from '../api.ts';
import { type Command, useCommands } from '../commands/registry.ts';
import { openConnectionDialog } from '../connections/connection-dialog.tsx';
import { copyLink } from '../shell/address.ts';
import { pathOf, useOverview } from '../shell/overview.ts';
import { askToDuplicate, askToRename, deleteItem } from './item-actions.tsx';
import { ITEM_LOOKS, type Item, matches } from './item-kinds.ts';

const [store, finder] = createSpotlight();
const group = 'Project';

function commandsOn(item: Item): Command[] {
  const editing = { group, least: 'designer' } as const;
  return [
    { ...editing, label: `Rename this ${item.kind}`, run: () => askToRename(item) },
    { ...editing, label: `Duplicate this ${item.kind}`, run: () => askToDuplicate(item) },
    {
      ...editing,
      label: `Delete this ${item.kind}`,
      run: () => deleteItem(item).catch(notifyError),
    },
  ];
}

/** The commands of every page, and the list that "Go to a file" opens. */
export function ProjectCommands(): ReactNode {
  const overview = useOverview();
  const [current, navigate] = useLocation();
  const items = ITEM_KINDS.flatMap((kind) =>
    ITEM_LOOKS[kind].namesIn(overview).map((name) => ({ kind, name })),
  );
  useCommands([
    {
      group,
      label: 'Go to a file',
      icon: IconSearch,
      keys: ['mod+P'],
      whileTyping: true,
      run: finder.open,
    },
    {
      group,
      label: 'Copy link',
      icon: IconLink,
      menus: ['node', 'edge', 'canvas'],
      run: () => copyLink(location.pathname + location.search),
    },
    ...ITEM_KINDS.map(
      (kind): Command => ({
        group,
        label: `New ${kind}`,
        keys: kind === 'mapping' ? ['alt+N'] : [],
        least: 'designer',
        run: ITEM_LOOKS[kind].create,
      }),
    ),
    {
      group,
      label: 'New connection',
      least: 'administrator',
      run: () => openConnectionDialog(),
    },
    {
      group,
      label: 'Audit log',
      least: 'administrator',
      run: () => navigate('/audit'),
    },
    ...items.filter(({ kind, name }) => current === `/${kind}s/${name}`).flatMap(commandsOn),
  ]);
  const actions = items.map(({ kind, name }) => ({
    id: `${kind} ${name}`,
    label: name,
    rightSection: <span>{kind}</span>,
    onClick: () => navigate(pathOf(kind, name)),
  }));
  return (
    <Spotlight
      store={store}
      shortcut={null}
      actions={actions}
      limit={12}
      filter={(search) =>
        actions
          .filter(({ id }) => matches(id, search))
          .sort((a, b) => (search ? a.label.length - b.label.length : 0))
      }
      nothingFound="No file has these words in its name."
      attributes={{ content: { 'aria-label': 'Go to a file' } }}
      searchProps={{ placeholder: 'Go to a file', 'aria-label': 'Name of the file', size: 'sm' }}
    />
  );
}
