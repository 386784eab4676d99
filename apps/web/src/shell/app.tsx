import { Button, Loader } from '@mantine/core';
import { NO_ADMINISTRATOR, SIGNED_OUT, UNKNOWN_ENVIRONMENT } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import { IconLock } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useCallback, useEffect, useRef } from 'react';
import { Redirect, Route, Router, Switch } from 'wouter';
import { describeError, problemOf, SET_UP_CODE, tabEnvironment, trpc } from '../api.ts';
import { CommandHost } from '../commands/command-host.tsx';
import { ComparisonPage } from '../comparison/comparison-page.tsx';
import { MappingPage } from '../designer/mapping-page.tsx';
import { UnopenedPage } from '../documents/document-controls.tsx';
import { WriteConfirmation } from '../environments/confirmation.tsx';
import { EnvironmentsPage } from '../environments/environments-page.tsx';
import { ProjectCommands } from '../explorer/project-commands.tsx';
import { FunctionPage } from '../functions/function-page.tsx';
import { IncrementalPage } from '../incremental/incremental-page.tsx';
import { LineagePage } from '../lineage/lineage-page.tsx';
import { MIGRATION_PATH, useDroppedExports } from '../migration/importing.ts';
import { MigrationPage } from '../migration/migration-page.tsx';
import { ParametersPage } from '../parameters/parameters-page.tsx';
import { RunsPage } from '../runs/runs-page.tsx';
import { AuditPage } from '../team/audit-page.tsx';
import { SignInPage } from '../team/sign-in-page.tsx';
import { TokensPage } from '../team/tokens-page.tsx';
import { UsersPage } from '../team/users-page.tsx';
import { WorkflowPage } from '../workflows/workflow-page.tsx';
import { pathIn } from './address.ts';
import { DialogHost } from './dialogs.tsx';
import { FirstRun } from './first-run.tsx';
import { pathOf, useOverview } from './overview.ts';
import { Placeholder } from './parts.tsx';

function Home(): ReactNode {
  const [first] = useOverview().mappings;
  return first ? <Redirect to={pathOf('mapping', first)} replace /> : <FirstRun />;
}

/** What a page holds, such as unsaved edits, is one user's. */
function useOneUser(name: string | undefined): void {
  const first = useRef(name);
  useEffect(() => {
    first.current ??= name;
    if (name !== first.current) location.reload();
  }, [name]);
}

export function App(): ReactNode {
  const {
    data,
    error: latest,
    isPending,
  } = useQuery(trpc.project.overview.queryOptions(undefined, { refetchInterval: 5000 }));
  // A query that has never had an answer forgets its error while it asks again, and a form would lose its text.
  const lastError = useRef(latest);
  if (!isPending) lastError.current = latest;
  const error = lastError.current;
  useEffect(() => tabEnvironment.pin(data?.environment.name), [data]);
  useDroppedExports();
  const environment = data?.scope.environment;
  const hrefs = useCallback((path: string) => pathIn(environment, path), [environment]);
  const code = error && problemOf(error).code;
  const isGone = code === UNKNOWN_ENVIRONMENT;
  useOneUser(data?.me.name);
  if (code === SIGNED_OUT || (code === NO_ADMINISTRATOR && SET_UP_CODE))
    return <SignInPage isFirst={code === NO_ADMINISTRATOR} />;
  const leave = (
    <Button onClick={() => tabEnvironment.reopenIn()}>Open the server's environment</Button>
  );
  if (!data || isGone)
    return (
      <div className="shell">
        {error ? (
          <Placeholder icon={IconLock} action={isGone && leave}>
            {describeError(error)}
          </Placeholder>
        ) : (
          <Loader m="auto" role="status" aria-label="Opening the project" />
        )}
      </div>
    );
  return (
    <Router hrefs={hrefs}>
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
        <Route path="/environments" component={EnvironmentsPage} />
        <Route path="/users" component={UsersPage} />
        <Route path="/tokens" component={TokensPage} />
        <Route path="/audit" component={AuditPage} />
        <Route path="/lineage" component={LineagePage} />
        <Route path="/compare" component={ComparisonPage} />
        <Route path={MIGRATION_PATH} component={MigrationPage} />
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
        <Route path="/">
          <Home />
        </Route>
        <Route>
          <UnopenedPage
            name="Not found"
            error={new RowloomError('not-found', 'No page has this address.')}
          />
        </Route>
      </Switch>
      <DialogHost />
      <WriteConfirmation
        isProtected={data.environment.isProtected}
        first={data.environment.all[0]}
      />
      <CommandHost />
      <ProjectCommands />
    </Router>
  );
}
