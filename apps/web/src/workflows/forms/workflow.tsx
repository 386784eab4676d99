import { MultiSelect, Select, Textarea } from '@mantine/core';
import {
  addTask,
  DEFAULT_CONCURRENCY,
  MAX_CONCURRENCY,
  removeTask,
  renameWorkflowParameter,
} from '@rowloom/mapping';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '../../api.ts';
import { Count, Flag, Text } from '../../fields/optional.tsx';
import { Fold, Section } from '../../fields/section.tsx';
import { Declarations } from '../../parameters/declarations.tsx';
import { useOverview } from '../../shell/overview.ts';
import { useOutlined } from '../editor.ts';
import { ROLES, summaryOf } from '../roles.ts';
import { OptionalNotice, useWorkflowParameters, WORKFLOW_ORIGIN } from './fields.tsx';
import { ScheduleSection } from './schedule.tsx';

/** The mappings of a subject area, or the subject areas of a plan. */
function Members({ kind }: { kind: 'mapping' | 'workflow' }): ReactNode {
  const { editor, workflow } = useOutlined();
  const { mappings } = useOverview();
  const { data: areas = [] } = useQuery(trpc.workflows.subjectAreas.queryOptions());
  const offered = kind === 'mapping' ? mappings : areas;
  const members = workflow.tasks.flatMap((task) => {
    const subject =
      (task.kind === 'mapping' && task.mapping) ||
      (task.kind === 'workflow' && task.workflow) ||
      '';
    return task.kind === kind && offered.includes(subject) ? { name: task.name, subject } : [];
  });
  const subjects = [...new Set(members.map(({ subject }) => subject))];
  const choose = (chosen: string[]): void =>
    editor.document.edit((draft) => {
      for (const { name, subject } of members)
        if (!chosen.includes(subject)) removeTask(draft, name);
      for (const subject of chosen)
        if (!subjects.includes(subject)) addTask(draft, kind, undefined, subject);
      draft.layout = {};
    });
  return (
    <MultiSelect
      label={kind === 'mapping' ? 'Mappings' : 'Subject areas'}
      searchable
      data={offered}
      value={subjects}
      onChange={choose}
    />
  );
}

export function WorkflowSettings(): ReactNode {
  const { editor, workflow } = useOutlined();
  const { description = '', role, parameters, concurrency, parameterFile, onFailure } = workflow;
  return (
    <div className="inspector-body">
      <Textarea
        label="Description of the workflow"
        autosize
        minRows={2}
        value={description}
        onChange={(event) =>
          editor.set({ description: event.target.value || undefined }, 'description')
        }
      />
      <Section title="Order">
        <Select
          aria-label="Kind of workflow"
          data={ROLES}
          value={role ?? ''}
          onChange={(value) => editor.set({ role: value || undefined })}
        />
        <span className="hint">{summaryOf(role)}</span>
        {role && <Members kind={role === 'subjectArea' ? 'mapping' : 'workflow'} />}
      </Section>
      <ScheduleSection />
      <Declarations
        title="Variables"
        addLabel="Add variable"
        parameters={parameters}
        resolved={useWorkflowParameters()}
        origin={WORKFLOW_ORIGIN}
        edit={(change, field) => editor.document.edit(change, field)}
        rename={(from, to) =>
          editor.document.edit((draft) => renameWorkflowParameter(draft, from, to))
        }
        extra={({ persistent }, set) => (
          <Flag
            label="Saved from run to run"
            value={persistent}
            onChange={(isOn) => set({ persistent: isOn })}
          />
        )}
      />
      <Fold title="More" isSet={(concurrency ?? parameterFile ?? onFailure) !== undefined}>
        <Count
          label="Tasks at once"
          placeholder={String(DEFAULT_CONCURRENCY)}
          min={1}
          max={MAX_CONCURRENCY}
          value={concurrency}
          onChange={(count) => editor.set({ concurrency: count }, 'concurrency')}
        />
        <Text
          label="Parameter file"
          placeholder="A path from the project's folder"
          value={parameterFile}
          onChange={(path) => editor.set({ parameterFile: path }, 'parameterFile')}
        />
        <OptionalNotice
          label="Notice when a run fails"
          notice={onFailure}
          onChange={(notice, field) => editor.set({ onFailure: notice }, field)}
        />
      </Fold>
    </div>
  );
}
