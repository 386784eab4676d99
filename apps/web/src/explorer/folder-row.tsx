import { Menu } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import { type ItemKind, parentOf } from '@rowloom/mapping';
import { IconFolder, IconFolderOpen } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { client, notifyError, PROJECT_ID } from '../api.ts';
import { ItemMenu } from '../shell/item-menu.tsx';
import { OnlyFor } from '../team/rights.tsx';
import { dropPlace, refreshFolders } from './drop-place.ts';
import { askForName } from './name-dialog.tsx';

export function askForFolder(kind: ItemKind, parent = ''): void {
  askForName({
    title: `New folder of ${kind}s`,
    label: 'Name',
    verb: 'Create',
    initial: '',
    onAnswer: (name) =>
      client.explorer.putInFolder.mutate({
        kind,
        names: [],
        path: parent ? `${parent}/${name}` : name,
      }),
  });
}

interface FolderRowProps {
  readonly kind: ItemKind;
  readonly path: string;
  readonly children: ReactNode;
}

export function FolderRow({ kind, path, children }: FolderRowProps): ReactNode {
  const [isOpen, setOpen] = useLocalStorage({
    key: `folder ${PROJECT_ID} ${kind} ${path}`,
    defaultValue: true,
    getInitialValueInEffect: false,
  });
  const Sign = isOpen ? IconFolderOpen : IconFolder;
  const move = (to: string): Promise<void> =>
    client.explorer.moveFolder.mutate({ kind, from: path, to });
  const rename = (): void =>
    askForName({
      title: `Rename the folder ${path}`,
      label: 'New name',
      verb: 'Rename',
      hint: 'A name such as Sales/Daily puts it in another folder.',
      initial: path,
      onAnswer: move,
    });
  return (
    <>
      <div className="item" {...dropPlace(kind, path)}>
        <button
          type="button"
          className="item-main"
          aria-expanded={isOpen}
          title={path}
          onClick={() => setOpen(!isOpen)}
        >
          <Sign size={15} />
          <span className="clipped">{path.split('/').at(-1)}</span>
        </button>
        <OnlyFor least="designer">
          <ItemMenu subject={`the folder ${path}`}>
            <Menu.Item onClick={() => askForFolder(kind, path)}>New folder inside</Menu.Item>
            <Menu.Item onClick={rename}>Rename</Menu.Item>
            <Menu.Item onClick={() => move(parentOf(path)).then(refreshFolders, notifyError)}>
              Remove, and keep its files
            </Menu.Item>
          </ItemMenu>
        </OnlyFor>
      </div>
      {isOpen && <div className="folder-body">{children}</div>}
    </>
  );
}
