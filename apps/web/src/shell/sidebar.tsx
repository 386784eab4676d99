import {
  Group,
  Menu,
  ScrollArea,
  Text,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import {
  type Icon,
  IconHistory,
  IconListNumbers,
  IconMoon,
  IconPlus,
  IconRoute,
  IconSun,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { client, notifyError, refreshAll } from '../api.ts';
import { ConnectionList } from '../connections/connection-list.tsx';
import type { AddTable } from '../connections/table-list.tsx';
import { openNewMappingDialog } from '../designer/new-mapping-dialog.tsx';
import { forgetDocument } from '../documents/open-documents.ts';
import { openNewWorkflowDialog } from '../workflows/new-workflow-dialog.tsx';
import { openDialog } from './dialogs.tsx';
import { ItemMenu } from './item-menu.tsx';
import logo from './logo.svg';
import { pathOf, useOverview } from './overview.ts';
import { Confirm, IconButton, SectionTitle } from './parts.tsx';

type Kind = 'mapping' | 'workflow';

async function remove(kind: Kind, name: string): Promise<void> {
  await client[`${kind}s`].remove.mutate({ name });
  forgetDocument(kind, name);
  await refreshAll();
  if (location.pathname === pathOf(kind, name)) navigate('/');
}

function confirmRemoval(kind: Kind, name: string): void {
  openDialog((close) => (
    <Confirm
      title={`Delete ${name}`}
      verb="Delete"
      onConfirm={() => remove(kind, name).catch(notifyError)}
      onClose={close}
    >
      Its file is moved to .rowloom/deleted in the project folder. No table is touched.
    </Confirm>
  ));
}

interface PageLinkProps {
  readonly path: string;
  readonly icon: Icon;
  readonly label: string;
  readonly children?: ReactNode;
}

function PageLink({ path, icon: Sign, label, children }: PageLinkProps): ReactNode {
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
      {children}
    </div>
  );
}

function FileLinks({
  kind,
  names,
  icon,
}: {
  kind: Kind;
  names: readonly string[];
  icon: Icon;
}): ReactNode {
  return names.map((name) => (
    <PageLink key={name} path={pathOf(kind, name)} icon={icon} label={name}>
      <ItemMenu subject={name}>
        <Menu.Item color="red" onClick={() => confirmRemoval(kind, name)}>
          Delete
        </Menu.Item>
      </ItemMenu>
    </PageLink>
  ));
}

export function Sidebar({
  palette,
  onAddTable,
}: {
  palette?: ReactNode;
  onAddTable?: AddTable;
}): ReactNode {
  const { name, mappings, workflows } = useOverview();
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === 'dark' ? 'light' : 'dark';
  return (
    <nav className="sidebar" aria-label="Project">
      <Group h={48} px={14} gap={8} wrap="nowrap" flex="none">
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
      </Group>
      <div className="sidebar-body">
        <PageLink path="/runs" icon={IconHistory} label="Run history" />
        <SectionTitle title="Mappings">
          <IconButton icon={IconPlus} label="New mapping" onClick={openNewMappingDialog} />
        </SectionTitle>
        <ScrollArea.Autosize mah="26vh" type="auto" scrollbars="y" scrollbarSize={6}>
          <FileLinks kind="mapping" names={mappings} icon={IconRoute} />
        </ScrollArea.Autosize>
        <SectionTitle title="Workflows">
          <IconButton
            icon={IconPlus}
            label="New workflow"
            onClick={() => openNewWorkflowDialog()}
          />
        </SectionTitle>
        <ScrollArea.Autosize mah="16vh" type="auto" scrollbars="y" scrollbarSize={6}>
          <FileLinks kind="workflow" names={workflows} icon={IconListNumbers} />
        </ScrollArea.Autosize>
        {palette}
        <ConnectionList onAddTable={onAddTable} />
      </div>
    </nav>
  );
}
