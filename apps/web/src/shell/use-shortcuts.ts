import { type HotkeyItem, useHotkeys } from '@mantine/hooks';

const TEXT_FIELD = 'textarea, input:not([type="checkbox"], [type="radio"], [readonly])';

export interface Shortcut {
  readonly keys: string;
  /** It also works while the user is typing, where the field has no use for the keys. */
  readonly whileTyping?: boolean;
  act(): void;
}

/** Shortcuts of the page. An open dialog suspends them. */
export function useShortcuts(shortcuts: readonly Shortcut[]): void {
  const hotkeys = shortcuts.map(({ keys, whileTyping, act }): HotkeyItem => {
    const handle = (event: KeyboardEvent): void => {
      const isTyping = event.target instanceof Element && event.target.matches(TEXT_FIELD);
      if (document.querySelector('[role="dialog"]') || (isTyping && !whileTyping)) return;
      event.preventDefault();
      act();
    };
    return [keys, handle, { preventDefault: false }];
  });
  useHotkeys(hotkeys, []);
}
