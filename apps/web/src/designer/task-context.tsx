import { Select } from '@mantine/core';
import { analyse, NO_VALUE } from '@rowloom/mapping';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { type Outputs, trpc } from '../api.ts';
import { useOverview } from '../shell/overview.ts';
import type { Editor } from './editor.ts';

export type MappingUse = Outputs['mappings']['uses'][number];

const ALONE = '';
const NO_USES: readonly MappingUse[] = [];

/** The task whose parameters, connections, filter and saved values a mapping is shown with. */
export interface TaskContext {
  readonly uses: readonly MappingUse[];
  readonly use?: MappingUse;
  readonly isKnown: boolean;
  choose(key: string): void;
}

export function taskKey({ workflow, task }: Pick<MappingUse, 'workflow' | 'task'>): string {
  return `${workflow} › ${task}`;
}

/** At first, the workflow of this mapping alone, or any task if the mapping leaves values to its tasks. */
export function useTaskContext({ kind, name, document }: Editor): TaskContext {
  const { scope } = useOverview();
  const { data: uses = NO_USES, isLoading } = useQuery(
    trpc.mappings.uses.queryOptions({ name }, { enabled: kind === 'mapping', gcTime: 0 }),
  );
  const [lacksValues] = useState(() =>
    analyse(document.content, scope).diagnostics.some(({ code }) => code === NO_VALUE),
  );
  const [chosen, choose] = useState<string>();
  const first = uses.find(({ tasks }) => tasks === 1) ?? (lacksValues ? uses[0] : undefined);
  const use = chosen === undefined ? first : uses.find((one) => taskKey(one) === chosen);
  return { uses, use, isKnown: !isLoading, choose };
}

export function TaskChoice({ uses, use, choose }: TaskContext): ReactNode {
  if (uses.every(({ isPlain }) => isPlain)) return null;
  const tasks = uses.map((one) => ({ value: taskKey(one), label: `As ${taskKey(one)}` }));
  return (
    <Select
      aria-label="Whose settings to use"
      w={230}
      comboboxProps={{ width: 'max-content', position: 'bottom-start', keepMounted: false }}
      data={[{ value: ALONE, label: 'By itself' }, ...tasks]}
      value={use ? taskKey(use) : ALONE}
      onChange={(key) => choose(key ?? ALONE)}
    />
  );
}
