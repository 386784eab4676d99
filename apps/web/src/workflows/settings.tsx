import { Button } from '@mantine/core';
import { countOf } from '@rowloom/values';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Section } from '../fields/section.tsx';
import { ParameterValues } from '../parameters/shown.tsx';
import { pathOf } from '../shell/overview.ts';
import { Banner } from '../shell/parts.tsx';
import { isSameLink, type OutlinedTask, useOutlined, useWorkflowView } from './editor.ts';
import { LinkSettings } from './forms/link.tsx';
import { TaskSettings } from './forms/task.tsx';
import { WorkflowSettings } from './forms/workflow.tsx';

const MOST_PROBLEMS = 3;

/** A plan shows the task of a subject area, which is edited there. */
function AreaTask({ task, facts, area }: Omit<OutlinedTask, 'area'> & { area: string }): ReactNode {
  return (
    <div className="inspector-body">
      <Section title={task.name}>
        {facts && (
          <span>
            Reads {facts.reads.join(', ')}. Writes {facts.writes.join(', ')}.
          </span>
        )}
        <Button component={Link} href={pathOf('workflow', area)} variant="default">
          Edit it in {area}
        </Button>
      </Section>
      <ParameterValues
        parameters={facts?.parameters.map((one) => ({ ...one, name: `$$${one.name}` })) ?? []}
      />
    </div>
  );
}

/** The canvas cannot show a link to a task that is gone, as from a subject area of a plan. */
function DanglingLinks(): ReactNode {
  const { editor, workflow, tasks, diagnostics } = useOutlined();
  const names = new Set(
    [...workflow.tasks, ...tasks.map(({ task }) => task)].map(({ name }) => name),
  );
  const kept = workflow.links.filter(({ from, to }) => names.has(from) && names.has(to));
  const count = workflow.links.length - kept.length;
  if (count === 0 || !diagnostics.some(({ code }) => code === 'dangling-link')) return null;
  return (
    <Button variant="default" m="xs" flex="none" onClick={() => editor.set({ links: kept })}>
      Delete {countOf(count, 'link')} to missing tasks
    </Button>
  );
}

export function Settings(): ReactNode {
  const { tasks, links, diagnostics } = useOutlined();
  const view = useWorkflowView((whole) => whole);
  const link = links.find((one) => isSameLink(one, view.link));
  if (link) return <LinkSettings key={`${link.from} ${link.to}`} link={link} />;
  const shown =
    view.tasks.length === 1 ? tasks.find(({ task }) => task.name === view.tasks[0]) : undefined;
  // What has a place in some code shows beside its editor.
  const problems = diagnostics.filter(
    ({ node, span, field }) =>
      node === shown?.task.name && !span && field !== 'condition' && field !== 'schedule',
  );
  return (
    <>
      {!shown && <WorkflowSettings />}
      {!shown && <DanglingLinks />}
      {shown?.area && <AreaTask {...shown} area={shown.area.name} />}
      {shown && !shown.area && <TaskSettings key={shown.task.name} task={shown.task} />}
      {[...problems.slice(0, MOST_PROBLEMS).entries()].map(([position, { severity, message }]) => (
        <Banner key={position} severity={severity}>
          {message}
        </Banner>
      ))}
    </>
  );
}
