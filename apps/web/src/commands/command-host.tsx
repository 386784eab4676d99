import { getHotkeyHandler, type HotkeyItem, useWindowEvent } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { availableCommands } from './registry.ts';

const TEXT_FIELD = 'textarea, input:not([type="checkbox"], [type="radio"], [readonly])';

/** An open dialog suspends the shortcuts of the page. */
function onKeyDown(event: KeyboardEvent): void {
  if (event.defaultPrevented || document.querySelector('[role="dialog"]')) return;
  const isTyping = event.target instanceof Element && event.target.matches(TEXT_FIELD);
  const commands = availableCommands().filter(({ whileTyping }) => whileTyping || !isTyping);
  getHotkeyHandler(
    commands.flatMap(({ keys = [], run }) => keys.map((key): HotkeyItem => [key, () => run()])),
  )(event);
}

export function CommandHost(): ReactNode {
  useWindowEvent('keydown', onKeyDown);
  return null;
}
