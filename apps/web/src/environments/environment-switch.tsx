import { Menu } from '@mantine/core';
import { IconCheck, IconChevronDown, IconServer2, IconShieldLock } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { notifyError, tabEnvironment } from '../api.ts';
import { useCommands } from '../commands/registry.ts';
import { finishTyping, saveAll } from '../documents/open-documents.ts';
import { useOverview } from '../shell/overview.ts';
import './environments.css';

export function switchTo(name: string): void {
  finishTyping();
  saveAll('The environment was not switched').then(
    () => tabEnvironment.reopenIn(name),
    notifyError,
  );
}

export function showEnvironments(): void {
  navigate('/environments');
}

/** Says which environment this tab works in, unless the project has only one that is not protected. */
export function EnvironmentSwitch(): ReactNode {
  const { name, isProtected, all } = useOverview().environment;
  const common = { group: 'Project', icon: IconServer2 };
  useCommands([
    { ...common, label: 'Connections and environments', run: showEnvironments },
    ...all
      .filter((other) => other !== name)
      .map((other) => ({ ...common, label: `Switch to ${other}`, run: () => switchTo(other) })),
  ]);
  if (all.length < 2 && !isProtected) return null;
  const Sign = isProtected ? IconShieldLock : IconServer2;
  const text = isProtected ? `${name} · protected` : name;
  return (
    <Menu position="bottom-start" shadow="md">
      <Menu.Target>
        <button
          type="button"
          className="environment-badge"
          aria-label={`Environment: ${text}`}
          title={text}
        >
          <Sign size={14} />
          <span className="clipped">{text}</span>
          <IconChevronDown size={12} />
        </button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>Environment of this tab</Menu.Label>
        {all.map((one) => (
          <Menu.Item
            key={one}
            aria-current={one === name || undefined}
            leftSection={<IconCheck size={14} opacity={one === name ? 1 : 0} />}
            onClick={() => one === name || switchTo(one)}
          >
            {one}
          </Menu.Item>
        ))}
        <Menu.Divider />
        <Menu.Item onClick={showEnvironments}>Connections and environments</Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
