import {
  blankTask,
  type Progress,
  type RunStatus,
  type TaskReport,
  type Workflow,
} from '@rowloom/mapping';

/** Runs one mapping. It reports failure in its result, and does not throw. */
export type RunTask = (
  mapping: string,
  onProgress: (progress: Progress) => void,
) => Promise<TaskReport>;

export function waitingTasks({ tasks }: Workflow): TaskReport[] {
  return tasks.map(({ mapping }) => blankTask(mapping, 'waiting'));
}

/** Runs the tasks in order. A failure skips those after it; those before it stay committed. */
export async function runWorkflow(
  workflow: Workflow,
  runTask: RunTask,
  onChange: (tasks: readonly TaskReport[]) => void,
): Promise<readonly TaskReport[]> {
  let tasks = waitingTasks(workflow);
  for (const [index, { mapping }] of workflow.tasks.entries()) {
    const update = (task: TaskReport): void => {
      tasks = tasks.with(index, task);
      onChange(tasks);
    };
    if (statusOf(tasks) === 'failed') {
      update(blankTask(mapping, 'skipped'));
      continue;
    }
    const running = blankTask(mapping, 'running');
    update(running);
    update(
      await runTask(mapping, (progress) =>
        update({ ...running, progress, counts: progress.counts }),
      ),
    );
  }
  return tasks;
}

/** The status of a run whose tasks have ended like this. */
export function statusOf(tasks: readonly TaskReport[]): RunStatus {
  if (tasks.some(({ status }) => status === 'failed')) return 'failed';
  return tasks.some(({ status }) => status === 'warning') ? 'warning' : 'succeeded';
}
