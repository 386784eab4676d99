import { SegmentedControl, TagsInput } from '@mantine/core';
import { type MappingTask, MOST_ERRORS, nameSchema } from '@rowloom/mapping';
import { type ReactNode, useState } from 'react';
import { Count, Flag, Text } from '../../fields/optional.tsx';
import { Fold } from '../../fields/section.tsx';
import { withEntry } from '../../parameters/value-input.tsx';
import { EngineSelect } from '../../runs/engine-select.tsx';
import { Banner } from '../../shell/parts.tsx';
import { type OutlinedTask, useOutlined } from '../editor.ts';
import { CopiedVariables } from './copies.tsx';
import { ConnectionInput, FileSelect } from './fields.tsx';
import { VariantFields } from './variant.tsx';

type SetTask = (changed: Partial<MappingTask>, field?: string) => void;

interface PartProps {
  readonly task: MappingTask;
  readonly facts: NonNullable<OutlinedTask['facts']>;
  readonly set: SetTask;
}

function Connections({ task: { connections }, facts, set }: PartProps): ReactNode {
  const given = new Map(Object.entries(connections ?? {}));
  return (
    <Fold title="Connections" isSet={connections !== undefined}>
      {[...new Set([...facts.connections, ...given.keys()])].map((name) => (
        <ConnectionInput
          key={name}
          label={`In place of ${name}`}
          placeholder={name}
          value={given.get(name)}
          onChange={(other) =>
            set({ connections: withEntry(connections, name, other) }, `connections.${name}`)
          }
        />
      ))}
    </Fold>
  );
}

function Extras({ task, set }: Omit<PartProps, 'facts'>): ReactNode {
  const { watermarks: shared } = useOutlined();
  const { parameterFile, watermarks, commandBefore, commandAfter } = task;
  const wait = (names: string[]): void => {
    const valid = names.filter((name) => nameSchema.safeParse(name).success);
    set({ watermarks: valid.length > 0 ? valid : undefined });
  };
  return (
    <>
      <Fold
        title="Parameter file and watermarks"
        isSet={(parameterFile ?? watermarks) !== undefined}
      >
        <Text
          label="Parameter file"
          placeholder="A path from the project's folder"
          value={parameterFile}
          onChange={(path) => set({ parameterFile: path }, 'parameterFile')}
        />
        <TagsInput
          size="xs"
          label="Shared watermarks that wait for this task"
          data={[...shared]}
          value={watermarks ?? []}
          onChange={wait}
        />
      </Fold>
      <Fold title="Commands" isSet={(commandBefore ?? commandAfter) !== undefined}>
        <Text
          label="Before it"
          isCode
          value={commandBefore}
          onChange={(text) => set({ commandBefore: text }, 'commandBefore')}
        />
        <Text
          label="After it has succeeded"
          isCode
          value={commandAfter}
          onChange={(text) => set({ commandAfter: text }, 'commandAfter')}
        />
      </Fold>
    </>
  );
}

function StateNote({ task, owner }: { task: MappingTask; owner: string }): ReactNode {
  const { editor } = useOutlined();
  if (owner.startsWith(`${editor.name}.`))
    return (
      <Banner severity="note">
        This task has saved state of its own, as {owner}. Its watermarks, variables and refresh date
        start afresh, apart from the mapping's, and do so again if you rename it.
      </Banner>
    );
  return (
    <span className="hint">
      It shares the saved state of {owner}. Its own filter, connection or parameter value, or a
      second task for {task.mapping}, gives it state of its own, which starts afresh.
    </span>
  );
}

export function MappingTaskForm({ task }: { task: MappingTask }): ReactNode {
  const { editor, tasks } = useOutlined();
  const { facts, fullFacts, owner } = tasks.find((one) => one.task.name === task.name) ?? {};
  const [chosen, choose] = useState('Incremental');
  const set: SetTask = (changed, field) => editor.setTask(task, changed, field);
  const full = chosen === 'Full' ? task.full : undefined;
  const setFull = (isOn: boolean | undefined): void => {
    set({ full: isOn ? {} : undefined });
    choose('Full');
  };
  // Filters and options name the nodes of the mapping that they were made for.
  const unfitted = { filters: undefined, targets: undefined };
  const setMapping = (mapping = ''): void => {
    const follows = task.full && task.full.mapping === undefined;
    set({ mapping, ...unfitted, full: follows ? { ...task.full, ...unfitted } : task.full });
  };
  return (
    <>
      <div className="inspector-section">
        <FileSelect kind="mapping" label="Mapping" value={task.mapping} onChange={setMapping} />
        {facts && (
          <span className="hint">
            Reads {facts.reads.join(', ')}. Writes {facts.writes.join(', ')}.
          </span>
        )}
        {owner && <StateNote task={task} owner={owner} />}
        <Count
          label="Error limit"
          description="So many bad rows are left out and kept as rejects. One more fails the task."
          placeholder="0"
          min={0}
          max={MOST_ERRORS}
          value={task.errorLimit}
          onChange={(errorLimit) => set({ errorLimit }, 'errorLimit')}
        />
        <EngineSelect value={task.engine} onChange={(engine) => set({ engine }, 'engine')} />
        <Flag
          label="Has a full variant"
          description="It runs while the task has no refresh date, and for a full load."
          value={task.full !== undefined}
          onChange={setFull}
        />
        {task.full && (
          <SegmentedControl
            aria-label="Variant"
            data={['Incremental', 'Full']}
            value={chosen}
            onChange={choose}
          />
        )}
        {full && (
          <FileSelect
            kind="mapping"
            label="Mapping of the full load"
            placeholder="The same"
            clearable
            value={full.mapping}
            onChange={(mapping) => set({ full: { ...full, mapping, ...unfitted } })}
          />
        )}
      </div>
      {facts && (
        <>
          {full ? (
            <VariantFields
              key="full"
              variant={full}
              usual={task}
              facts={fullFacts ?? facts}
              set={(changed, field) =>
                set({ full: { ...full, ...changed } }, field && `full.${field}`)
              }
            />
          ) : (
            <VariantFields variant={task} facts={facts} set={set} />
          )}
          <Connections task={task} facts={facts} set={set} />
          <CopiedVariables
            task={task}
            own={facts.parameters.flatMap(({ name, use }) =>
              use === 'fragment' || name.includes('.') ? [] : name,
            )}
          />
        </>
      )}
      <Extras task={task} set={set} />
    </>
  );
}
