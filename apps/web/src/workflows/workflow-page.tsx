import { Anchor, Group, Paper, Select, Stack, Textarea } from '@mantine/core';
import type { Workflow } from '@rowloom/mapping';
import { describeDiagnostic, isError } from '@rowloom/values';
import { IconArrowDown, IconArrowUp, IconX } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useStore } from 'zustand';
import { trpc } from '../api.ts';
import type { Document } from '../documents/document.ts';
import { DocumentBanner, DocumentControls, UnopenedPage } from '../documents/document-controls.tsx';
import { useDocument, WORKFLOWS } from '../documents/open-documents.ts';
import { RunButton } from '../runs/run-button.tsx';
import { RunDetail } from '../runs/run-detail.tsx';
import { useLatestRun } from '../runs/use-latest-run.ts';
import { pathOf, useOverview } from '../shell/overview.ts';
import { Page } from '../shell/page.tsx';
import { IconButton, SectionTitle } from '../shell/parts.tsx';

function TaskRow({
  document,
  position,
  mapping,
}: {
  document: Document<Workflow>;
  position: number;
  mapping: string;
}): ReactNode {
  const { data } = useQuery(trpc.project.validate.queryOptions({ kind: 'mapping', name: mapping }));
  const problem = data?.[0]?.diagnostics.find(isError);
  const move = (step: number): void =>
    document.edit(({ tasks }) => tasks.splice(position + step, 0, ...tasks.splice(position, 1)));
  const isLast = position === document.content.tasks.length - 1;
  return (
    <Paper component="li" withBorder px="sm" py={8}>
      <Group gap="xs" wrap="nowrap">
        <span className="hint">{position + 1}</span>
        <Anchor component={Link} href={pathOf('mapping', mapping)} fz={13} fw={550}>
          {mapping}
        </Anchor>
        <span className="hint" style={{ flex: 1, color: 'var(--danger)' }}>
          {problem && describeDiagnostic(problem)}
        </span>
        <IconButton
          icon={IconArrowUp}
          label={`Run ${mapping} earlier`}
          disabled={position === 0}
          onClick={() => move(-1)}
        />
        <IconButton
          icon={IconArrowDown}
          label={`Run ${mapping} later`}
          disabled={isLast}
          onClick={() => move(1)}
        />
        <IconButton
          icon={IconX}
          label={`Remove ${mapping}`}
          onClick={() => document.edit(({ tasks }) => tasks.splice(position, 1))}
        />
      </Group>
    </Paper>
  );
}

function WorkflowEditor({
  name,
  document,
  readError,
}: {
  name: string;
  document: Document<Workflow>;
  readError: unknown;
}): ReactNode {
  const { description, tasks } = useStore(document.store, (state) => state.content);
  const { mappings } = useOverview();
  const item = { kind: 'workflow', name } as const;
  const latest = useLatestRun(item);
  const describe = (text: string): void =>
    document.edit(
      (draft) => Object.assign(draft, { description: text || undefined }),
      'description',
    );
  return (
    <Page
      title={name}
      status={<DocumentControls document={document} />}
      actions={<RunButton main={item} latest={latest} />}
    >
      <DocumentBanner document={document} readError={readError} read={() => WORKFLOWS.read(name)} />
      <div className="page-body">
        <Stack maw={720} mx="auto" gap="xs">
          <Textarea
            label="Description"
            autosize
            value={description ?? ''}
            onChange={(event) => describe(event.target.value)}
          />
          <SectionTitle title="Mappings, in order" />
          <Stack
            component="ol"
            gap={6}
            p={0}
            m={0}
            style={{ listStyle: 'none' }}
            aria-label="Mappings, in order"
          >
            {[...tasks.entries()].map(([position, { mapping }]) => (
              <TaskRow key={position} document={document} position={position} mapping={mapping} />
            ))}
          </Stack>
          <Select
            aria-label="Add a mapping"
            placeholder="Add a mapping"
            data={mappings}
            value={null}
            onChange={(mapping) =>
              mapping && document.edit((draft) => draft.tasks.push({ mapping }))
            }
          />
          <span className="hint">
            Each mapping commits by itself. When one fails, those after it are skipped.
          </span>
          {latest && (
            <>
              <SectionTitle title="Last run" />
              <Paper withBorder style={{ overflow: 'hidden' }}>
                <RunDetail run={latest} />
              </Paper>
            </>
          )}
        </Stack>
      </div>
    </Page>
  );
}

export function WorkflowPage({ name }: { name: string }): ReactNode {
  const { document, error } = useDocument(WORKFLOWS, name);
  return document ? (
    <WorkflowEditor name={name} document={document} readError={error} />
  ) : (
    <UnopenedPage name={name} error={error} />
  );
}
