import type { RunReport } from '@rowloom/mapping';
import { IconHistory, IconPlayerPlay } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '../api.ts';
import { PanelTabs, problemsTab } from '../board/panel-tabs.tsx';
import { RunDetail } from '../runs/run-detail.tsx';
import { RunTable } from '../runs/run-table.tsx';
import { Trends } from '../runs/trends.tsx';
import { Placeholder } from '../shell/parts.tsx';
import { useOutlined, useWorkflowView } from './editor.ts';

const RUNS_SHOWN = 50;

function History({ shown }: { shown?: string }): ReactNode {
  const { editor } = useOutlined();
  const [task] = useWorkflowView((view) => view.tasks);
  const filter = { workflow: editor.name, limit: RUNS_SHOWN };
  const { data: runs } = useQuery(trpc.runs.list.queryOptions(filter));
  const { data: ofTask = [] } = useQuery(
    trpc.workflows.taskHistory.queryOptions(
      { ...filter, task: task ?? '' },
      { enabled: task !== undefined },
    ),
  );
  if (!runs) return null;
  if (runs.length === 0)
    return <Placeholder icon={IconHistory}>This workflow has not run yet.</Placeholder>;
  const show = (runId: string): void =>
    editor.view.setState({ runId: runId === runs[0]?.runId ? undefined : runId, tab: 'run' });
  return (
    <div style={{ overflow: 'auto' }}>
      <div className="hint" style={{ padding: '8px 12px 0' }}>
        {task
          ? `The task ${task}, run by run.`
          : 'The workflow, run by run. Select a task to see its own trends.'}
      </div>
      <Trends points={task ? ofTask : runs} onShow={show} />
      <RunTable runs={runs} shown={shown} isOfOne onShow={show} />
    </div>
  );
}

export function MonitorPanel({ run }: { run?: RunReport }): ReactNode {
  const { editor, diagnostics } = useOutlined();
  const { tasks, tab, runId } = useWorkflowView((view) => view);
  const detail = (): ReactNode =>
    run ? (
      <RunDetail
        run={run}
        focus={tasks[0]}
        onShow={({ name }) => editor.select(name.split('.', 1))}
        onRestarted={() => editor.view.setState({ runId: undefined })}
      />
    ) : (
      <Placeholder icon={IconPlayerPlay}>This workflow has not run yet.</Placeholder>
    );
  return (
    <PanelTabs
      tabs={[
        { name: 'run', label: runId ? 'Earlier run' : 'Last run', content: detail },
        { name: 'history', label: 'History', content: () => <History shown={run?.runId} /> },
        problemsTab(diagnostics, (problem) => editor.show(problem)),
      ]}
      shown={tab}
      onShow={(name) => editor.view.setState({ tab: name })}
    />
  );
}
