import { Group, Select } from '@mantine/core';
import type { TaskOf } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { Fold } from '../../fields/section.tsx';
import { withEntry } from '../../parameters/value-input.tsx';
import { useOutlined } from '../editor.ts';
import { useVariables, variableChoices } from './fields.tsx';

interface CopiesProps {
  readonly title: string;
  /** Each of these can take the value of one of `from`. */
  readonly to: readonly string[];
  readonly from: readonly string[];
  readonly copies: Record<string, string> | undefined;
  onChange(copies: Record<string, string> | undefined): void;
}

function Copies({ title, to, from, copies = {}, onChange }: CopiesProps): ReactNode {
  const given = new Map(Object.entries(copies));
  return (
    <fieldset className="formula" aria-label={title} style={{ margin: 0 }}>
      <span className="hint">{title}</span>
      {[...new Set([...to, ...given.keys()])].map((name) => (
        <Group key={name} gap={6} wrap="nowrap" justify="space-between">
          <span className="mono clipped">{`$$${name} =`}</span>
          <Select
            aria-label={`Copy into $$${name}`}
            w={150}
            flex="none"
            placeholder="Nothing"
            clearable
            data={variableChoices([...from, given.get(name) ?? ''])}
            value={given.get(name) ?? null}
            onChange={(source) => onChange(withEntry(copies, name, source ?? undefined))}
          />
        </Group>
      ))}
    </fieldset>
  );
}

/** @param own the parameters of what the task runs */
export function CopiedVariables({
  task,
  own,
}: {
  task: TaskOf<'mapping' | 'workflow'>;
  own: readonly string[];
}): ReactNode {
  const { editor } = useOutlined();
  const { copyIn, copyOut } = task;
  const variables = useVariables();
  const isSet = copyIn !== undefined || copyOut !== undefined;
  return (
    <Fold title="Workflow variables" isSet={isSet}>
      {isSet || (variables.length > 0 && own.length > 0) ? (
        <>
          <Copies
            title="Before it runs, from the workflow"
            to={own}
            from={variables}
            copies={copyIn}
            onChange={(copies) => editor.setTask(task, { copyIn: copies })}
          />
          <Copies
            title="When it has succeeded, to the workflow"
            to={variables}
            from={own}
            copies={copyOut}
            onChange={(copies) => editor.setTask(task, { copyOut: copies })}
          />
        </>
      ) : (
        <span className="hint">
          Values can be copied once both the workflow and what the task runs have parameters.
        </span>
      )}
    </Fold>
  );
}
