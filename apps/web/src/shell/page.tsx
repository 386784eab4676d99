import { useDocumentTitle } from '@mantine/hooks';
import type { ReactNode } from 'react';
import type { AddTable } from '../connections/table-list.tsx';
import { EnvironmentSwitch } from '../environments/environment-switch.tsx';
import { useMay } from '../team/rights.tsx';
import { DemoControls } from './demo-controls.tsx';
import { useOverview } from './overview.ts';
import { Sidebar } from './sidebar.tsx';

interface PageProps {
  readonly title: string;
  /** Beside the title. */
  readonly status?: ReactNode;
  /** At the far end of the toolbar. */
  readonly actions?: ReactNode;
  readonly palette?: ReactNode;
  readonly onAddTable?: AddTable;
  readonly children?: ReactNode;
}

export function Page({
  title,
  status,
  actions,
  palette,
  onAddTable,
  children,
}: PageProps): ReactNode {
  const { environment, scope } = useOverview();
  const mayEdit = useMay('designer');
  useDocumentTitle([title, scope.environment ?? [], 'Rowloom'].flat().join(' · '));
  return (
    <div className="shell">
      <button
        type="button"
        className="skip-link"
        onClick={() => document.querySelector('main')?.focus()}
      >
        Skip to the page
      </button>
      <Sidebar palette={mayEdit && palette} onAddTable={mayEdit ? onAddTable : undefined} />
      <main className="page" tabIndex={-1}>
        <header className="toolbar" data-protected={environment.isProtected || undefined}>
          <EnvironmentSwitch />
          <h1>{title}</h1>
          {status}
          <span style={{ flex: 1 }} />
          <DemoControls />
          {actions}
        </header>
        {children}
      </main>
    </div>
  );
}
