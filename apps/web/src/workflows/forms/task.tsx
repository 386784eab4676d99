import { Group, Textarea } from '@mantine/core';
import {
  MOST_RETRIES,
  MOST_SECONDS,
  RETRY_DELAY_SECONDS,
  removeTask,
  renameTask,
  TASK_KINDS,
  type Task,
  type TaskKind,
  type TaskOf,
} from '@rowloom/mapping';
import { IconTrash } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { SettingsHead } from '../../board/settings-head.tsx';
import { Count, Flag } from '../../fields/optional.tsx';
import { Fold } from '../../fields/section.tsx';
import { IconButton } from '../../shell/parts.tsx';
import { useOutlined } from '../editor.ts';
import { TASK_LOOKS } from '../task-looks.ts';
import { OptionalNotice } from './fields.tsx';
import { MappingTaskForm } from './mapping-task.tsx';
import {
  AssignmentForm,
  CommandForm,
  DecisionForm,
  NotificationForm,
  SqlForm,
  SubWorkflowForm,
  TimerForm,
  WaitForFileForm,
} from './other-tasks.tsx';

interface Entry<Own> {
  Form(props: { task: Own }): ReactNode;
}

const FORMS: { readonly [Kind in TaskKind]: Entry<TaskOf<Kind>> } = {
  mapping: { Form: MappingTaskForm },
  sql: { Form: SqlForm },
  decision: { Form: DecisionForm },
  assignment: { Form: AssignmentForm },
  workflow: { Form: SubWorkflowForm },
  timer: { Form: TimerForm },
  waitForFile: { Form: WaitForFileForm },
  command: { Form: CommandForm },
  notification: { Form: NotificationForm },
};

function Timeout({
  task,
}: {
  task: TaskOf<Exclude<TaskKind, 'decision' | 'assignment' | 'timer'>>;
}): ReactNode {
  const { editor } = useOutlined();
  return (
    <Count
      label="Time-out, s"
      placeholder="None"
      min={1}
      max={MOST_SECONDS}
      value={task.timeoutSeconds}
      onChange={(timeoutSeconds) => editor.setTask(task, { timeoutSeconds }, 'timeout')}
    />
  );
}

function Attempts({ task }: { task: Task }): ReactNode {
  const { editor } = useOutlined();
  if (task.kind === 'decision' || task.kind === 'assignment' || task.kind === 'timer') return null;
  if (task.kind === 'workflow') return <Timeout task={task} />;
  const { retries, retryDelaySeconds, timeoutSeconds, onSuccess, onFailure } = task;
  return (
    <>
      <Fold title="Retries and time-out" isSet={(retries ?? timeoutSeconds) !== undefined}>
        <Group gap="xs" grow>
          <Count
            label="Retries"
            placeholder="0"
            min={1}
            max={MOST_RETRIES}
            value={retries}
            onChange={(count) => editor.setTask(task, { retries: count }, 'retries')}
          />
          <Count
            label="Pause, s"
            placeholder={String(RETRY_DELAY_SECONDS)}
            min={0}
            max={MOST_SECONDS}
            value={retryDelaySeconds}
            onChange={(seconds) => editor.setTask(task, { retryDelaySeconds: seconds }, 'pause')}
          />
          <Timeout task={task} />
        </Group>
      </Fold>
      <Fold title="Notices" isSet={(onSuccess ?? onFailure) !== undefined}>
        <OptionalNotice
          label="When it has succeeded"
          notice={onSuccess}
          onChange={(notice, field) => editor.setTask(task, { onSuccess: notice }, field)}
        />
        <OptionalNotice
          label="When it has failed"
          notice={onFailure}
          onChange={(notice, field) => editor.setTask(task, { onFailure: notice }, field)}
        />
      </Fold>
    </>
  );
}

export function TaskSettings({ task }: { task: Task }): ReactNode {
  const { editor, tasks } = useOutlined();
  const { name, kind, anyLink, mayFail, mustRun, disabled } = task;
  const { Form }: Entry<Task> = FORMS[kind];
  const rename = (to: string): void => {
    editor.document.edit((workflow) => renameTask(workflow, name, to));
    if (editor.view.getState().tasks[0] === name) editor.select([to]);
  };
  const others = tasks.map((one) => one.task.name).filter((one) => one !== name);
  return (
    <>
      <SettingsHead
        what="task"
        look={TASK_LOOKS[kind]}
        kind={`${TASK_KINDS[kind].label} task`}
        name={name}
        others={others}
        onRename={rename}
      >
        <IconButton
          large
          icon={IconTrash}
          label="Delete the task"
          onClick={() => editor.document.edit((workflow) => removeTask(workflow, name))}
        />
      </SettingsHead>
      <div className="inspector-body">
        <Form task={task} />
        <Attempts task={task} />
        <Fold
          title="In the workflow"
          isSet={(anyLink ?? mayFail ?? mustRun ?? disabled) !== undefined}
        >
          <Flag
            label="Any link starts it"
            description="Otherwise all links to it must hold."
            value={anyLink}
            onChange={(isOn) => editor.setTask(task, { anyLink: isOn })}
          />
          <Flag
            label="It may fail"
            description="Its failure makes the run a warning."
            value={mayFail}
            onChange={(isOn) => editor.setTask(task, { mayFail: isOn })}
          />
          <Flag
            label="It must run"
            description="The run fails if the links keep it from running."
            value={mustRun}
            onChange={(isOn) => editor.setTask(task, { mustRun: isOn })}
          />
          <Flag
            label="Disabled"
            description="It does nothing, and what follows it goes on."
            value={disabled}
            onChange={(isOn) => editor.setTask(task, { disabled: isOn })}
          />
        </Fold>
        <Textarea
          label="Description"
          autosize
          value={task.description ?? ''}
          onChange={(event) =>
            editor.setTask(task, { description: event.target.value || undefined }, 'description')
          }
        />
      </div>
    </>
  );
}
