import { Button, Group } from '@mantine/core';
import type { Task, TaskLink } from '@rowloom/mapping';
import { IconTrash } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Section } from '../../fields/section.tsx';
import { IconButton } from '../../shell/parts.tsx';
import { isSameLink, type Outline, useOutlined, useTaskProblems } from '../editor.ts';
import { Code } from './fields.tsx';

function usualConditions({ name, kind }: Task): [string, string][] {
  const own: Partial<Record<Task['kind'], [string, string][]>> = {
    mapping: [['Wrote rows', `$${name}.Status = SUCCEEDED AND $${name}.TgtSuccessRows > 0`]],
    decision: [
      ['True', `$${name}.Condition = TRUE`],
      ['False', `$${name}.Condition = FALSE`],
    ],
  };
  return [
    ['Succeeded', ''],
    ...(own[kind] ?? []),
    ['Failed', `$${name}.Status = FAILED`],
    ['Either way', `$${name}.Status != NOTSTARTED`],
  ];
}

function Condition({ link }: { link: TaskLink }): ReactNode {
  const { editor, tasks } = useOutlined();
  const from = tasks.find(({ task }) => task.name === link.from)?.task;
  const write = (text: string, field?: string): void =>
    editor.document.edit(
      ({ links }) =>
        Object.assign(links.find((one) => isSameLink(one, link)) ?? {}, {
          condition: text || undefined,
        }),
      field,
    );
  return (
    <Section title="Condition">
      <Code
        label="Condition of the link"
        placeholder={`${link.from} has succeeded`}
        problems={useTaskProblems(link.to, `links.${link.from}`)}
        value={link.condition ?? ''}
        onChange={(text) => write(text, 'link')}
      />
      <Group gap={4}>
        {(from ? usualConditions(from) : []).map(([label, text]) => (
          <Button
            key={label}
            size="compact-xs"
            variant={text === (link.condition ?? '') ? 'light' : 'default'}
            onClick={() => write(text)}
          >
            {label}
          </Button>
        ))}
      </Group>
      <span className="hint">
        After a failure, a link holds only if its condition asks for the Status, ErrorCode or
        ErrorMsg of the task.
      </span>
    </Section>
  );
}

export function LinkSettings({ link }: { link: Outline['links'][number] }): ReactNode {
  const { editor, workflow } = useOutlined();
  const isOwn = workflow.links.some((one) => isSameLink(one, link));
  const remove = (): void =>
    editor.set({ links: workflow.links.filter((one) => !isSameLink(one, link)) });
  const reason = link.tables
    ? `Rowloom made this link, since both tasks use ${link.tables.join(' and ')}. A link that you draw goes before it.`
    : 'This link comes with a subject area.';
  return (
    <>
      <div className="inspector-head">
        <b className="clipped" style={{ flex: 1 }}>
          {link.from} → {link.to}
        </b>
        {isOwn && <IconButton large icon={IconTrash} label="Delete the link" onClick={remove} />}
      </div>
      <div className="inspector-body">
        {isOwn ? <Condition link={link} /> : <span className="hint">{reason}</span>}
      </div>
    </>
  );
}
