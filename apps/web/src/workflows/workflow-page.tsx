import { foldName } from '@rowloom/expression';
import type { ShownParameter } from '@rowloom/mapping';
import { groupBy, isError } from '@rowloom/values';
import { ReactFlowProvider } from '@xyflow/react';
import { type ReactNode, useMemo } from 'react';
import { Workbench } from '../board/workbench.tsx';
import { DocumentBanner } from '../documents/document-banner.tsx';
import { DocumentControls, UnopenedPage } from '../documents/document-controls.tsx';
import { WORKFLOWS } from '../documents/open-documents.ts';
import { useDocument } from '../documents/shelf.ts';
import { RunButton } from '../runs/run-button.tsx';
import { useLatestRun, useRun } from '../runs/use-latest-run.ts';
import { Page } from '../shell/page.tsx';
import { WorkflowAddress } from '../shell/view-addresses.tsx';
import {
  type Outlined,
  OutlinedContext,
  useOutlined,
  useWorkflowView,
  WorkflowEditor,
} from './editor.ts';
import { MonitorPanel } from './monitor-panel.tsx';
import { Settings } from './settings.tsx';
import { useOutline } from './use-outline.ts';
import { TaskPalette, useLayout, WorkflowCanvas } from './workflow-canvas.tsx';

/** Those that a run can give a value: the workflow's own, and those that its mappings use. */
function runParameters({ workflow, tasks }: Outlined): ShownParameter[] {
  const own = (workflow.parameters ?? []).map(({ name, type, value, persistent }) => ({
    name,
    value: value ?? null,
    origin:
      value === undefined
        ? undefined
        : `the workflow${persistent ? ', unless a value is saved' : ''}`,
    use: type,
  }));
  const all = [...own, ...tasks.flatMap(({ facts }) => facts?.parameters ?? [])];
  return [...groupBy(all, ({ name }) => foldName(name)).values()].flatMap(([first, ...others]) => {
    if (first.use === 'fragment') return [];
    const differs = others.some(({ value }) => value !== first.value);
    return differs ? { ...first, value: 'Differs from task to task', origin: 'the tasks' } : first;
  });
}

function Designer({ readError }: { readError: unknown }): ReactNode {
  const outlined = useOutlined();
  const { editor, diagnostics, isCurrent } = outlined;
  const { name, document } = editor;
  const item = { kind: 'workflow', name } as const;
  const latest = useLatestRun(item);
  const earlier = useRun(useWorkflowView((view) => view.runId)).data;
  const run = earlier ?? latest;
  const layout = useLayout();
  const button = (
    <RunButton
      main={item}
      parameters={runParameters(outlined)}
      latest={latest}
      onBlocked={
        isCurrent && diagnostics.some(isError)
          ? () => editor.view.setState({ tab: 'problems' })
          : undefined
      }
      onStarted={() => editor.view.setState({ tab: 'run', runId: undefined })}
    />
  );
  return (
    <Page
      title={name}
      status={<DocumentControls kind="workflow" name={name} document={document} />}
      actions={button}
      palette={<TaskPalette layout={layout} />}
    >
      <DocumentBanner document={document} readError={readError} kind="workflow" name={name} />
      <Workbench
        canvas={<WorkflowCanvas layout={layout} run={run} />}
        below={<MonitorPanel run={run} />}
        settings={<Settings />}
      />
    </Page>
  );
}

function OpenWorkflow({
  editor,
  readError,
}: {
  editor: WorkflowEditor;
  readError: unknown;
}): ReactNode {
  const outlined = useOutline(editor);
  if (!outlined) return <UnopenedPage name={editor.name} error={readError} />;
  return (
    <OutlinedContext value={outlined}>
      <WorkflowAddress editor={editor} />
      <ReactFlowProvider>
        <Designer readError={readError} />
      </ReactFlowProvider>
    </OutlinedContext>
  );
}

export function WorkflowPage({ name }: { name: string }): ReactNode {
  const { document, error } = useDocument(WORKFLOWS, name);
  const editor = useMemo(() => document && new WorkflowEditor(name, document), [name, document]);
  return editor ? (
    <OpenWorkflow editor={editor} readError={error} />
  ) : (
    <UnopenedPage name={name} error={error} />
  );
}
