import { ActionIcon, Menu } from '@mantine/core';
import { IconClock, IconClockPause, IconDots } from '@tabler/icons-react';
import { type DragEvent, type KeyboardEvent, memo, type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { notifyError, queryClient, trpc } from '../api.ts';
import { startDrag } from '../board/dragged.ts';
import { copyLink } from '../shell/address.ts';
import { pathOf, useOverview } from '../shell/overview.ts';
import { OnlyFor } from '../team/rights.tsx';
import { dragTypeOf } from './drop-place.ts';
import { askToDuplicate, askToMove, askToRename, deleteItem } from './item-actions.tsx';
import { ITEM_LOOKS, type Item } from './item-kinds.ts';

function ScheduleMark({ name }: { name: string }): ReactNode {
  const schedule = useOverview().schedules.find(({ workflow }) => workflow === name)?.schedule;
  if (!schedule) return null;
  const Sign = schedule.paused ? IconClockPause : IconClock;
  const label = `${name} ${schedule.paused ? 'has a paused' : 'runs on a'} schedule: ${schedule.cron}`;
  return <Sign size={14} role="img" aria-label={label} title={label} style={{ flex: 'none' }} />;
}

function FileMenu({ item, onClose }: { item: Item; onClose(): void }): ReactNode {
  const folders = queryClient.getQueryData(trpc.explorer.folders.queryKey())?.[item.kind] ?? [];
  return (
    <Menu opened position="bottom-start" shadow="md" returnFocus={false} onClose={onClose}>
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" size={22} aria-label={`Actions for ${item.name}`}>
          <IconDots size={14} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <OnlyFor least="designer">
          <Menu.Item onClick={() => askToRename(item)}>Rename</Menu.Item>
          <Menu.Item onClick={() => askToDuplicate(item)}>Duplicate</Menu.Item>
          <Menu.Item
            onClick={() =>
              askToMove(
                item,
                folders.map(({ path }) => path),
              )
            }
          >
            Move to a folder
          </Menu.Item>
        </OnlyFor>
        <Menu.Item onClick={() => copyLink(pathOf(item.kind, item.name))}>Copy link</Menu.Item>
        <OnlyFor least="designer">
          <Menu.Item c="var(--danger)" onClick={() => deleteItem(item).catch(notifyError)}>
            Delete
          </Menu.Item>
        </OnlyFor>
      </Menu.Dropdown>
    </Menu>
  );
}

/** Its menu is made only when it is opened, since a project may have hundreds of rows. */
export const FileRow = memo(function FileRow({
  kind,
  name,
  isCurrent,
}: Item & { isCurrent: boolean }): ReactNode {
  const [hasMenu, setHasMenu] = useState(false);
  const [item, Sign] = [{ kind, name }, ITEM_LOOKS[kind].icon];
  const drag = (event: DragEvent): void => {
    startDrag(event, { file: kind, name });
    event.dataTransfer.setData(dragTypeOf(kind), name);
  };
  const press = (event: KeyboardEvent): void => {
    if (event.key === 'F2') askToRename(item);
    else if (event.key === 'Delete') deleteItem(item).catch(notifyError);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  return (
    <div className="item">
      <Link
        className="item-main"
        href={pathOf(kind, name)}
        aria-current={isCurrent ? 'page' : undefined}
        title={name}
        onDragStart={drag}
        onKeyDown={press}
        onContextMenu={(event) => {
          event.preventDefault();
          setHasMenu(true);
        }}
      >
        <Sign size={15} />
        <span className="clipped">{name}</span>
      </Link>
      {kind === 'workflow' && <ScheduleMark name={name} />}
      {hasMenu ? (
        <FileMenu item={item} onClose={() => setHasMenu(false)} />
      ) : (
        <button
          type="button"
          className="item-menu item-dots"
          aria-label={`Actions for ${name}`}
          aria-haspopup="menu"
          onClick={() => setHasMenu(true)}
        >
          <IconDots size={14} />
        </button>
      )}
    </div>
  );
});
