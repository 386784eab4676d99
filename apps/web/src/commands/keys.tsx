import { Kbd } from '@mantine/core';
import type { ReactNode } from 'react';

const IS_MAC = navigator.userAgent.includes('Mac');
const NAMES: Readonly<Record<string, string>> = {
  mod: IS_MAC ? '⌘' : 'Ctrl',
  alt: IS_MAC ? '⌥' : 'Alt',
  shift: 'Shift',
  ArrowLeft: '←',
  ArrowRight: '→',
  ArrowUp: '↑',
  ArrowDown: '↓',
};

export function Keys({ keys }: { keys: string | undefined }): ReactNode {
  return (
    keys && (
      <Kbd size="xs">
        {keys
          .split('+')
          .map((key) => NAMES[key] ?? key)
          .join('+')}
      </Kbd>
    )
  );
}
