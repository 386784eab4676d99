import {
  Group,
  Text,
  TextInput,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import {
  type Icon,
  IconBinaryTree2,
  IconClockBolt,
  IconEqual,
  IconFileImport,
  IconHistory,
  IconLayoutSidebarLeftCollapse,
  IconLayoutSidebarLeftExpand,
  IconMoon,
  IconSearch,
  IconSun,
  IconVariable,
} from '@tabler/icons-react';
import type { KeyboardEvent, ReactNode } from 'react';
import { Panel, Group as Panels, Separator } from 'react-resizable-panels';
import { Link, useLocation } from 'wouter';
import { create } from 'zustand';
import { useCommands } from '../commands/registry.ts';
import { ConnectionList } from '../connections/connection-list.tsx';
import type { AddTable } from '../connections/table-list.tsx';
import { Explorer } from '../explorer/explorer.tsx';
import { OnlyFor } from '../team/rights.tsx';
import { UserMenu } from '../team/user-menu.tsx';
import logo from './logo.svg';
import { useOverview } from './overview.ts';
import { IconButton } from './parts.tsx';
import { SidebarEdge, useSidebarWidth } from './sidebar-edge.tsx';

/** Each page has its own sidebar, which is to look like the last one. */
const left: { scrolled: number; sizes?: Record<string, number> } = { scrolled: 0 };

const useSearched = create<{ search: string }>(() => ({ search: '' }));

/** The up and down arrows go from row to row, and from the search to the first row. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
  const rows = [
    ...event.currentTarget.querySelectorAll<HTMLElement>('[type="search"], .item-main'),
  ];
  const at = rows.findIndex((row) => row.matches(':focus'));
  if (at < 0) return;
  event.preventDefault();
  rows[at + (event.key === 'ArrowDown' ? 1 : -1)]?.focus();
}

interface PageLinkProps {
  readonly path: string;
  readonly icon: Icon;
  readonly label: string;
}

function PageLink({ path, icon: Sign, label }: PageLinkProps): ReactNode {
  const [current] = useLocation();
  const isCurrent = `${encodeURI(current)}/`.startsWith(`${path}/`);
  return (
    <div className="item">
      <Link
        className="item-main"
        href={path}
        aria-current={isCurrent ? 'page' : undefined}
        title={label}
      >
        <Sign size={15} />
        <span className="clipped">{label}</span>
      </Link>
    </div>
  );
}

function restoreScroll(list: HTMLElement | null): void {
  requestAnimationFrame(() => {
    list?.scrollTo(0, left.scrolled);
    list?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' });
  });
}

export function Sidebar({
  palette,
  onAddTable,
}: {
  palette?: ReactNode;
  onAddTable?: AddTable;
}): ReactNode {
  const { name } = useOverview();
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === 'dark' ? 'light' : 'dark';
  const { search } = useSearched();
  const [width, resize] = useSidebarWidth();
  const [isFolded, setFolded] = useLocalStorage({
    key: 'sidebar folded',
    defaultValue: false,
    getInitialValueInEffect: false,
  });
  const fold = {
    label: isFolded ? 'Show the sidebar' : 'Fold the sidebar',
    icon: isFolded ? IconLayoutSidebarLeftExpand : IconLayoutSidebarLeftCollapse,
  };
  const toggle = (): void => setFolded(!isFolded);
  useCommands([{ group: 'Project', ...fold, run: toggle }]);
  if (isFolded)
    return (
      <nav className="sidebar" aria-label="Project" style={{ width: 'auto', padding: '10px 6px' }}>
        <IconButton large {...fold} onClick={toggle} />
      </nav>
    );
  return (
    <nav className="sidebar" aria-label="Project" style={{ width }} onKeyDown={moveFocus}>
      <Group h={48} pl={14} pr={8} gap={6} wrap="nowrap" flex="none">
        <img src={logo} alt="" width={22} height={22} />
        <Text fw={650} size="sm">
          Rowloom
        </Text>
        <span className="hint clipped" style={{ flex: 1 }}>
          {name}
        </span>
        <IconButton
          icon={other === 'dark' ? IconMoon : IconSun}
          label={`Switch to ${other}`}
          onClick={() => setColorScheme(other)}
        />
        <IconButton {...fold} onClick={toggle} />
      </Group>
      <TextInput
        type="search"
        mx={8}
        mb={6}
        aria-label="Search the files"
        placeholder="Search the files"
        leftSection={<IconSearch size={14} />}
        value={search}
        onChange={(event) => useSearched.setState({ search: event.target.value })}
      />
      <Panels
        orientation="vertical"
        defaultLayout={left.sizes}
        onLayoutChanged={(sizes) => Object.assign(left, { sizes })}
      >
        <Panel id="files" defaultSize="56%" minSize={80}>
          <div
            className="sidebar-body"
            ref={restoreScroll}
            onScroll={(event) => Object.assign(left, { scrolled: event.currentTarget.scrollTop })}
          >
            {!search && (
              <>
                <PageLink path="/runs" icon={IconHistory} label="Run history" />
                <PageLink path="/incremental" icon={IconClockBolt} label="Incremental loads" />
                <PageLink path="/parameters" icon={IconVariable} label="Parameters" />
                <PageLink path="/lineage" icon={IconBinaryTree2} label="Lineage" />
                <PageLink path="/migration" icon={IconFileImport} label="Migration" />
                <OnlyFor least="designer">
                  <PageLink path="/compare" icon={IconEqual} label="Compare" />
                </OnlyFor>
              </>
            )}
            <Explorer search={search.trim()} />
          </div>
        </Panel>
        <Separator className="divider" />
        <Panel id="parts" minSize={80}>
          <div className="sidebar-body">
            {palette}
            <ConnectionList onAddTable={onAddTable} />
          </div>
        </Panel>
      </Panels>
      <UserMenu />
      <SidebarEdge width={width} onResize={resize} />
    </nav>
  );
}
