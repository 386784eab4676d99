import { Button, Group } from '@mantine/core';
import { IconLock, IconRoute } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Redirect, Route, Switch } from 'wouter';
import { describeError, trpc } from '../api.ts';
import { CommandHost } from '../commands/command-host.tsx';
import { openConnectionDialog } from '../connections/connection-dialog.tsx';
import { MappingPage } from '../designer/mapping-page.tsx';
import { openNewMappingDialog } from '../designer/new-mapping-dialog.tsx';
import { FunctionPage } from '../functions/function-page.tsx';
import { IncrementalPage } from '../incremental/incremental-page.tsx';
import { LineagePage } from '../lineage/lineage-page.tsx';
import { ParametersPage } from '../parameters/parameters-page.tsx';
import { RunsPage } from '../runs/runs-page.tsx';
import { WorkflowPage } from '../workflows/workflow-page.tsx';
import { DialogHost } from './dialogs.tsx';
import { pathOf, useOverview } from './overview.ts';
import { Page } from './page.tsx';
import { Placeholder } from './parts.tsx';

function Home(): ReactNode {
  const { mappings, scope, name } = useOverview();
  if (mappings[0]) return <Redirect to={pathOf('mapping', mappings[0])} replace />;
  const isConnected = scope.connections.length > 0;
  const actions = (
    <Group gap="xs">
      <Button variant={isConnected ? 'default' : 'filled'} onClick={() => openConnectionDialog()}>
        Add a connection
      </Button>
      <Button variant={isConnected ? 'filled' : 'default'} onClick={openNewMappingDialog}>
        Create a mapping
      </Button>
    </Group>
  );
  return (
    <Page title={name}>
      <Placeholder icon={IconRoute} action={actions}>
        This project has no mapping yet. Connect to a database, then draw how its rows get to a
        target.
      </Placeholder>
    </Page>
  );
}

export function App(): ReactNode {
  const { data, error } = useQuery(
    trpc.project.overview.queryOptions(undefined, { refetchInterval: 5000 }),
  );
  if (!data)
    return (
      <div className="shell">
        {error && <Placeholder icon={IconLock}>{describeError(error)}</Placeholder>}
      </div>
    );
  return (
    <>
      <Switch>
        <Route path="/mappings/:name">
          {({ name }) => <MappingPage key={name} kind="mapping" name={name} />}
        </Route>
        <Route path="/mapplets/:name">
          {({ name }) => <MappingPage key={`mapplet ${name}`} kind="mapplet" name={name} />}
        </Route>
        <Route path="/parameters/:name?">
          {({ name }) => <ParametersPage key={name} name={name} />}
        </Route>
        <Route path="/lineage" component={LineagePage} />
        <Route path="/incremental">
          <IncrementalPage />
        </Route>
        <Route path="/workflows/:name">
          {({ name }) => <WorkflowPage key={name} name={name} />}
        </Route>
        <Route path="/functions/:name">
          {({ name }) => <FunctionPage key={name} name={name} />}
        </Route>
        <Route path="/runs/:runId?">{({ runId }) => <RunsPage runId={runId} />}</Route>
        <Route>
          <Home />
        </Route>
      </Switch>
      <DialogHost />
      <CommandHost />
    </>
  );
}
