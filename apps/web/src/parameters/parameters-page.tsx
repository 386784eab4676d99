import { Button, Stack } from '@mantine/core';
import { sameName } from '@rowloom/expression';
import {
  DATABASE_KINDS,
  environmentLayers,
  environmentParameters,
  FORMAT_VERSION,
  lastRunValues,
  type ParameterSet,
  PROJECT_PARAMETERS,
  projectLayers,
  renameParameter,
  resolveParameters,
  sourceParameters,
} from '@rowloom/mapping';
import { IconVariable } from '@tabler/icons-react';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { useStore } from 'zustand';
import { refreshAll, trpc } from '../api.ts';
import { PanelTabs } from '../board/panel-tabs.tsx';
import type { Document } from '../documents/document.ts';
import { DocumentBanner } from '../documents/document-banner.tsx';
import { DocumentControls, UnopenedPage } from '../documents/document-controls.tsx';
import { PARAMETERS } from '../documents/open-documents.ts';
import { useDocument } from '../documents/shelf.ts';
import { pathOf, useConnectionNames, useOverview } from '../shell/overview.ts';
import { Page } from '../shell/page.tsx';
import { Placeholder } from '../shell/parts.tsx';
import { Declarations } from './declarations.tsx';
import { changeUsed, UsedBy, usesOf } from './uses.tsx';

const TITLE = 'Parameters';
const HERE = 'this page';
const CHECK_USES_EVERY = 5000;

function purposeOf(name: string): string {
  if (name.startsWith(environmentParameters('')))
    return `In ${name.slice(environmentParameters('').length)}, these take the place of the values of the project, its source systems and its mappings. A workflow, a task or a run may give them other values.`;
  return name === PROJECT_PARAMETERS
    ? 'Every mapping and workflow can use these. A source system, a workflow, a task or a run may give them other values.'
    : `Every mapping that reads from ${name.slice(sourceParameters('').length)} can use these. A workflow, a task or a run may give them other values.`;
}

function SetTabs({ name, children }: { name: string; children: ReactNode }): ReactNode {
  const systems = useConnectionNames(DATABASE_KINDS).map((connection) => ({
    name: sourceParameters(connection),
    label: `Source system ${connection}`,
  }));
  const {
    environment: { all },
    parameterSets,
  } = useOverview();
  const environments = all
    .map((one) => ({ name: environmentParameters(one), label: `Environment ${one}` }))
    .filter((set) => all.length > 1 || parameterSets.includes(set.name));
  const sets = [{ name: PROJECT_PARAMETERS, label: 'Project' }, ...environments, ...systems];
  const tabs = sets.map((set) => ({ ...set, content: () => children }));
  return (
    <PanelTabs tabs={tabs} shown={name} onShow={(set) => navigate(pathOf('parameter', set))} />
  );
}

function SetEditor({
  name,
  document,
}: {
  name: string;
  document: Document<ParameterSet>;
}): ReactNode {
  const parameters = useStore(document.store, (state) => state.content.parameters);
  const { scope } = useOverview();
  const timeZone = scope.connections.find((one) => sourceParameters(one.name) === name)?.timeZone;
  const resolved = resolveParameters({
    declared: [],
    layers: [
      ...(name.startsWith(environmentParameters('')) ? [] : environmentLayers(scope)),
      { origin: HERE, parameters: parameters ?? [], from: 'project' },
      ...(name === PROJECT_PARAMETERS ? [] : projectLayers({ parameters: scope.parameters })),
    ],
    supplied: lastRunValues(undefined, { source: timeZone }),
  });
  const { data: users } = useQuery(
    trpc.parameters.users.queryOptions({ name }, { gcTime: 0, refetchInterval: CHECK_USES_EVERY }),
  );
  if (!users) return null;
  // The other values of this set follow a rename, and so are not left behind by it.
  const rename = (from: string, to: string): void =>
    changeUsed('Rename', from, sameName(from, to) ? [] : usesOf(from, users), () =>
      document.edit((set) => renameParameter({ ...set, nodes: [], links: [] }, from, to)),
    );
  return (
    <div className="page-body">
      <Stack maw={720} mx="auto" gap="xs">
        <span className="hint">{purposeOf(name)}</span>
        <Declarations
          parameters={parameters}
          resolved={resolved}
          origin={HERE}
          edit={(change, field) => document.edit(change, field)}
          rename={rename}
          onRemove={(one, remove) =>
            changeUsed('Remove', one, usesOf(one, users, parameters), remove)
          }
          extra={(one) => <UsedBy uses={usesOf(one.name, users, parameters)} />}
        />
        <span className="hint">
          A value may mention other parameters. The type name is for a table, column, file or
          connection, and fragment is for a piece of an expression or of SQL.
        </span>
      </Stack>
    </div>
  );
}

function SavedSet({ name }: { name: string }): ReactNode {
  const { document, error } = useDocument(PARAMETERS, name);
  if (!document) return <UnopenedPage name={TITLE} error={error} />;
  return (
    <Page
      title={TITLE}
      status={<DocumentControls kind="parameter" name={name} document={document} />}
    >
      <DocumentBanner document={document} readError={error} kind="parameter" name={name} />
      <SetTabs name={name}>
        <SetEditor name={name} document={document} />
      </SetTabs>
    </Page>
  );
}

/** The parameters of the project, of each environment and of each source system. A file is made for the first of them. */
export function ParametersPage({ name = PROJECT_PARAMETERS }: { name?: string }): ReactNode {
  const { parameterSets } = useOverview();
  const create = useMutation(trpc.parameters.create.mutationOptions({ onSuccess: refreshAll }));
  if (parameterSets.includes(name)) return <SavedSet name={name} />;
  const content = { formatVersion: FORMAT_VERSION, parameters: [{ name: 'NAME', type: 'string' }] };
  const add = <Button onClick={() => create.mutate({ name, content })}>Add parameter</Button>;
  return (
    <Page title={TITLE}>
      <SetTabs name={name}>
        <Placeholder icon={IconVariable} action={add}>
          {purposeOf(name)}
        </Placeholder>
      </SetTabs>
    </Page>
  );
}
