import type { Role } from '@rowloom/mapping';
import type { Icon } from '@tabler/icons-react';
import { useEffect, useRef } from 'react';
import { create } from 'zustand';
import { may } from '../team/rights.tsx';

/** What was right-clicked. */
export type MenuPlace = 'node' | 'edge' | 'canvas';

/** Something that the user can do. The palette, the menus and the shortcuts all come from these. */
export interface Command {
  readonly label: string;
  /** Its heading in the palette and among the shortcuts. */
  readonly group: string;
  readonly icon?: Icon;
  /** Such as `mod+shift+Z`. The first is the one that is shown. */
  readonly keys?: readonly string[];
  /** Its keys also work while the user is typing, where the field has no use for them, or in the fields that a selector matches. */
  readonly whileTyping?: boolean | string;
  /** Its keys work only while the focus is inside what this selector matches. */
  readonly within?: string;
  /** Its keys are only shown. The browser turns them into an event of its own, such as `paste`. */
  readonly hasNativeKeys?: boolean;
  readonly menus?: readonly MenuPlace[];
  /** The role that it takes. Those without it have no such command. */
  readonly least?: Role;
  /** Asked when it is about to be shown or run. It always is, when absent. */
  isAvailable?(): boolean;
  run(): void;
}

type Source = { readonly current: readonly Command[] };

const useSources = create<{ sources: readonly Source[] }>(() => ({ sources: [] }));

/** Offers commands for as long as a component is mounted. */
export function useCommands(commands: readonly Command[]): void {
  const source = useRef(commands);
  source.current = commands;
  useEffect(() => {
    useSources.setState(({ sources }) => ({ sources: [...sources, source] }));
    return () =>
      useSources.setState(({ sources }) => ({ sources: sources.filter((one) => one !== source) }));
  }, []);
}

export function allCommands(): Command[] {
  return useSources
    .getState()
    .sources.flatMap(({ current }) => current)
    .filter(({ least = 'viewer' }) => may(least));
}

export function availableCommands(): Command[] {
  return allCommands().filter((command) => command.isAvailable?.() ?? true);
}
