import { getHotkeyHandler, type HotkeyItem, useWindowEvent } from '@mantine/hooks';
import { IconCommand, IconKeyboard } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { openDialog } from '../shell/dialogs.tsx';
import { ChooserHost, choose } from './chooser.tsx';
import './commands.css';
import { ContextMenuHost } from './context-menu.tsx';
import { availableCommands, useCommands } from './registry.ts';
import { ShortcutSheet } from './shortcut-sheet.tsx';

const TEXT_FIELD =
  'textarea, [role="textbox"], input:not([type="checkbox"], [type="radio"], [readonly])';
const PALETTE = 'Show all commands';

export function isTypedIn(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches(TEXT_FIELD);
}

/** An open dialog suspends the shortcuts of the page. */
export function isSuspended(): boolean {
  return document.querySelector('[role="dialog"]') !== null;
}

function onKeyDown(event: KeyboardEvent): void {
  const { target } = event;
  if (event.defaultPrevented || isSuspended()) return;
  const commands = availableCommands().filter(
    ({ whileTyping, within, hasNativeKeys }) =>
      !hasNativeKeys &&
      (whileTyping === true ||
        !isTypedIn(target) ||
        (whileTyping && target instanceof Element && target.matches(whileTyping))) &&
      (!within || (target instanceof Element && target.closest(within))),
  );
  getHotkeyHandler(
    commands.flatMap(({ keys = [], run }) => keys.map((key): HotkeyItem => [key, () => run()])),
  )(event);
}

/** A focused card would take Alt and an arrow for a plain arrow, and move. */
function onEarlyKeyDown(event: KeyboardEvent): void {
  if (!event.altKey || !event.key.startsWith('Arrow')) return;
  onKeyDown(event);
  if (event.defaultPrevented) event.stopPropagation();
}

export function openPalette(): void {
  choose(
    'Type a command',
    availableCommands()
      .filter(({ label }) => label !== PALETTE)
      .map(({ label, group, icon: Icon, keys, run }) => ({
        label,
        detail: group,
        sign: Icon && <Icon size={16} />,
        keys: keys?.[0],
        run,
      })),
  );
}

export function CommandHost(): ReactNode {
  useWindowEvent('keydown', onKeyDown);
  useWindowEvent('keydown', onEarlyKeyDown, true);
  useCommands([
    {
      label: PALETTE,
      group: 'Help',
      icon: IconCommand,
      keys: ['mod+K'],
      whileTyping: true,
      menus: ['canvas'],
      run: openPalette,
    },
    {
      label: 'Show shortcuts',
      group: 'Help',
      icon: IconKeyboard,
      keys: ['mod+/', 'shift+?'],
      run: () => openDialog((close) => <ShortcutSheet onClose={close} />),
    },
  ]);
  return (
    <>
      <ChooserHost />
      <ContextMenuHost />
    </>
  );
}
