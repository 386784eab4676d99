import { Menu } from '@mantine/core';
import type { Position } from '@rowloom/mapping';
import { groupBy } from '@rowloom/values';
import { Fragment, type ReactNode } from 'react';
import { create } from 'zustand';
import { Keys } from './keys.tsx';
import { availableCommands, type MenuPlace } from './registry.ts';

interface Opened {
  readonly place: MenuPlace;
  readonly pointer: Position;
  /** Gets the focus back. */
  readonly owner: HTMLElement | null;
}

const useMenu = create<{ opened?: Opened }>(() => ({}));

export function openContextMenu(opened: Opened): void {
  useMenu.setState({ opened });
}

export function ContextMenuHost(): ReactNode {
  const { opened } = useMenu();
  if (!opened) return null;
  const { place, pointer, owner } = opened;
  const close = (): void => {
    useMenu.setState({ opened: undefined });
    owner?.focus();
  };
  const commands = availableCommands().filter(({ menus }) => menus?.includes(place));
  return (
    <Menu
      key={`${pointer.x} ${pointer.y}`}
      opened
      onClose={close}
      closeOnItemClick={false}
      clickOutsideEvents={['pointerdown']}
      returnFocus={false}
      withInitialFocusPlaceholder={false}
      position="right-start"
      offset={2}
      shadow="md"
    >
      <Menu.Target>
        <button
          type="button"
          className="menu-anchor"
          aria-label="Commands"
          tabIndex={-1}
          style={{ left: pointer.x, top: pointer.y }}
        />
      </Menu.Target>
      <Menu.Dropdown className="context-menu">
        {[...groupBy(commands, ({ group }) => group)].map(([group, items], position) => (
          <Fragment key={group}>
            {position > 0 && <Menu.Divider />}
            {items.map(({ label, icon: Icon, keys, run }) => (
              <Menu.Item
                key={label}
                leftSection={Icon && <Icon size={15} />}
                rightSection={<Keys keys={keys?.[0]} />}
                onClick={() => {
                  close();
                  run();
                }}
              >
                {label}
              </Menu.Item>
            ))}
          </Fragment>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
