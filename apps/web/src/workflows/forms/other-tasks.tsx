import { Group, MultiSelect, Select } from '@mantine/core';
import { DATABASE_KINDS, MOST_SECONDS, type TaskOf } from '@rowloom/mapping';
import { IconX } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '../../api.ts';
import { AddButton } from '../../fields/buttons.tsx';
import { Count, Flag, Text } from '../../fields/optional.tsx';
import { Section } from '../../fields/section.tsx';
import { ValueInputs } from '../../parameters/value-input.tsx';
import { IconButton } from '../../shell/parts.tsx';
import { useOutlined, useTaskProblems } from '../editor.ts';
import { CopiedVariables } from './copies.tsx';
import {
  Code,
  ConnectionInput,
  FileSelect,
  NoticeFields,
  useVariables,
  variableChoices,
} from './fields.tsx';

const NO_VARIABLES = 'Click the canvas, and add a parameter to the workflow first.';

export function SqlForm({ task }: { task: TaskOf<'sql'> }): ReactNode {
  const { editor } = useOutlined();
  const { into = [] } = task;
  return (
    <Section title="Runs">
      <ConnectionInput
        label="Connection"
        kinds={DATABASE_KINDS}
        value={task.connection}
        onChange={(connection = '') => editor.setTask(task, { connection }, 'connection')}
      />
      <Code
        label="SQL"
        isSql
        placeholder="Statements, with ; between them"
        value={task.sql}
        onChange={(sql) => editor.setTask(task, { sql }, 'sql')}
      />
      <MultiSelect
        label="Into variables"
        description="They take the values of the last statement's first row, in order."
        nothingFoundMessage={NO_VARIABLES}
        data={variableChoices([...useVariables(), ...into])}
        value={into}
        onChange={(names) => editor.setTask(task, { into: names.length > 0 ? names : undefined })}
      />
    </Section>
  );
}

export function DecisionForm({ task }: { task: TaskOf<'decision'> }): ReactNode {
  const { editor } = useOutlined();
  return (
    <Section title="Condition">
      <Code
        label="Condition"
        placeholder="$load.TgtSuccessRows > 0"
        problems={useTaskProblems(task.name, 'condition')}
        value={task.condition}
        onChange={(condition) => editor.setTask(task, { condition }, 'condition')}
      />
      <span className="hint">Links test the result as {`$${task.name}.Condition`}.</span>
    </Section>
  );
}

export function AssignmentForm({ task }: { task: TaskOf<'assignment'> }): ReactNode {
  const { editor, diagnostics } = useOutlined();
  const variables = useVariables();
  const write = (assignments: typeof task.assignments, field?: string): void =>
    editor.setTask(task, { assignments }, field);
  const add = (): void =>
    write([...task.assignments, { variable: variables[0] ?? '', expression: '' }]);
  return (
    <Section title="Assignments" actions={<AddButton label="Add assignment" onClick={add} />}>
      {[...task.assignments.entries()].map(([index, one]) => {
        const field = `assignments.${index}`;
        return (
          <div key={index} className="formula">
            <Group gap={4} wrap="nowrap">
              <Select
                aria-label="Variable"
                flex={1}
                nothingFoundMessage={NO_VARIABLES}
                data={variableChoices([...variables, one.variable])}
                value={one.variable || null}
                onChange={(variable) =>
                  variable && write(task.assignments.with(index, { ...one, variable }))
                }
              />
              <IconButton
                icon={IconX}
                label="Remove the assignment"
                onClick={() => write(task.assignments.toSpliced(index, 1))}
              />
            </Group>
            <Code
              label={`Expression for $$${one.variable}`}
              problems={diagnostics.filter(
                (problem) => problem.node === task.name && problem.field === field && problem.span,
              )}
              value={one.expression}
              onChange={(expression) =>
                write(task.assignments.with(index, { ...one, expression }), field)
              }
            />
          </div>
        );
      })}
    </Section>
  );
}

export function SubWorkflowForm({ task }: { task: TaskOf<'workflow'> }): ReactNode {
  const { editor } = useOutlined();
  const { workflow: name } = task;
  const { data } = useQuery(trpc.workflows.get.queryOptions({ name }, { enabled: name !== '' }));
  const known = (data?.content.parameters ?? []).map((one) => ({
    name: one.name,
    value: one.value ?? null,
    origin: one.value === undefined ? undefined : name,
  }));
  const variables = (data?.content.parameters ?? []).flatMap((one) =>
    one.type === 'fragment' ? [] : one.name,
  );
  return (
    <Section title="Runs">
      <FileSelect
        kind="workflow"
        label="Workflow"
        value={name}
        onChange={(workflow = '') => editor.setTask(task, { workflow })}
      />
      <ValueInputs
        known={known}
        values={task.parameters}
        onChange={(parameters, field) => editor.setTask(task, { parameters }, field)}
      />
      <CopiedVariables task={task} own={variables} />
    </Section>
  );
}

export function TimerForm({ task }: { task: TaskOf<'timer'> }): ReactNode {
  const { editor } = useOutlined();
  return (
    <Count
      label="Seconds to wait"
      min={0}
      max={MOST_SECONDS}
      value={task.seconds}
      onChange={(seconds = 0) => editor.setTask(task, { seconds }, 'seconds')}
    />
  );
}

export function WaitForFileForm({ task }: { task: TaskOf<'waitForFile'> }): ReactNode {
  const { editor } = useOutlined();
  return (
    <Section title="Waits for">
      <ConnectionInput
        label="Folder"
        placeholder="A folder connection"
        kinds={['file']}
        value={task.connection}
        onChange={(connection = '') => editor.setTask(task, { connection }, 'connection')}
      />
      <Text
        label="File"
        value={task.file}
        onChange={(file = '') => editor.setTask(task, { file }, 'file')}
      />
      <Flag
        label="Remove it"
        description="So that the next run waits for a new one."
        value={task.remove}
        onChange={(remove) => editor.setTask(task, { remove })}
      />
    </Section>
  );
}

export function CommandForm({ task }: { task: TaskOf<'command'> }): ReactNode {
  const { editor } = useOutlined();
  return (
    <Text
      label="Command"
      description="It runs in the project's folder. A $$NAME in it stays one value."
      isCode
      value={task.command}
      onChange={(command = '') => editor.setTask(task, { command }, 'command')}
    />
  );
}

export function NotificationForm({ task }: { task: TaskOf<'notification'> }): ReactNode {
  const { editor } = useOutlined();
  return (
    <Section title="Notice">
      <NoticeFields
        notice={task.notice}
        onChange={(notice, field) => editor.setTask(task, { notice }, field)}
      />
    </Section>
  );
}
