import { ActionIcon, Menu } from '@mantine/core';
import { IconDots } from '@tabler/icons-react';
import type { ReactNode } from 'react';

/** The menu at the end of a row of the sidebar. */
export function ItemMenu({
  subject,
  children,
}: {
  subject: string;
  children: ReactNode;
}): ReactNode {
  return (
    <Menu position="bottom-start" shadow="md">
      <Menu.Target>
        <ActionIcon
          className="item-menu"
          variant="subtle"
          color="gray"
          size={22}
          aria-label={`Actions for ${subject}`}
        >
          <IconDots size={14} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>{children}</Menu.Dropdown>
    </Menu>
  );
}
