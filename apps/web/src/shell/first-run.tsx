import { Loader } from '@mantine/core';
import { DATABASE_KINDS } from '@rowloom/mapping';
import {
  type Icon,
  IconDatabase,
  IconFileImport,
  IconPlayerPlay,
  IconWand,
} from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { refreshAll, trpc } from '../api.ts';
import { openConnectionDialog } from '../connections/connection-dialog.tsx';
import { openNewMappingDialog, openWizard } from '../designer/new-mapping-dialog.tsx';
import { MIGRATION_PATH } from '../migration/importing.ts';
import { OnlyFor, useMay } from '../team/rights.tsx';
import { useConnectionNames, useOverview } from './overview.ts';
import { Page } from './page.tsx';

interface WayProps {
  readonly icon: Icon;
  readonly title: string;
  readonly children: ReactNode;
  readonly isBusy?: boolean;
  onClick(): void;
}

function Way({ icon: Sign, title, children, isBusy, onClick }: WayProps): ReactNode {
  return (
    <button type="button" className="way" disabled={isBusy} onClick={onClick}>
      {isBusy ? <Loader size={24} /> : <Sign size={24} stroke={1.5} />}
      <strong>{title}</strong>
      <span className="hint">{children}</span>
    </button>
  );
}

/** The page of a project that has no mapping. */
export function FirstRun(): ReactNode {
  const { name } = useOverview();
  const [, navigate] = useLocation();
  const isConnected = useConnectionNames([...DATABASE_KINDS, 'file']).length > 0;
  const mayEdit = useMay('designer');
  const demo = useMutation(trpc.demo.add.mutationOptions({ onSuccess: refreshAll }));
  return (
    <Page title={name}>
      <div className="first-run">
        <h2>{mayEdit ? 'Load your first table' : 'This project has no mapping yet'}</h2>
        <div className="ways">
          <OnlyFor least="administrator">
            <Way
              icon={IconDatabase}
              title="Add a connection"
              onClick={() => openConnectionDialog(undefined, openWizard)}
            >
              To a database or a folder. The wizard follows.
            </Way>
          </OnlyFor>
          <OnlyFor least="designer">
            <Way
              icon={IconWand}
              title="Create a mapping"
              onClick={isConnected ? openWizard : openNewMappingDialog}
            >
              A dimension, a fact or a copy from the wizard, or an empty canvas.
            </Way>
          </OnlyFor>
          <OnlyFor least="administrator">
            <Way
              icon={IconFileImport}
              title="Import from PowerCenter"
              onClick={() => navigate(MIGRATION_PATH)}
            >
              Mappings and workflows, from their XML exports.
            </Way>
          </OnlyFor>
          <OnlyFor least="administrator">
            <Way
              icon={IconPlayerPlay}
              title="Try the demo"
              isBusy={demo.isPending}
              onClick={() => demo.mutate()}
            >
              Adds sample databases and loads to this project. Your files stay as they are.
            </Way>
          </OnlyFor>
        </div>
      </div>
    </Page>
  );
}
