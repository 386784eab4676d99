import { Anchor, Button, Code, Group } from '@mantine/core';
import { type Phase, type TaskReport, tableLabel, whereComputed } from '@rowloom/mapping';
import { countOf, describeDiagnostic, formatCount } from '@rowloom/values';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Section } from '../fields/section.tsx';
import { isOfMapplet, ParameterValues, Queries, SavedValues } from '../parameters/shown.tsx';
import { openTableRows } from '../rows/table-rows.tsx';
import { pathOf } from '../shell/overview.ts';
import { Banner } from '../shell/parts.tsx';
import { timesInOrder } from './node-times.ts';
import { openRejects } from './rejects.tsx';
import { formatDuration, PHASES, Writes } from './run-status.tsx';

function Tables({ runId, task }: { runId: string; task: TaskReport }): ReactNode {
  const { name, tables, rejectFile, rejected, committed } = task;
  // They are recorded just before the commit, in case of a crash in it.
  if (task.status === 'running' && !committed) return null;
  return (
    <>
      {[...tables.entries()].map(([table, report]) => (
        <Group key={table} gap="xs">
          <span className="mono">{tableLabel(report)}</span>
          <Writes totals={report} />
          <Button size="compact-xs" variant="subtle" onClick={() => openTableRows(report)}>
            View rows
          </Button>
        </Group>
      ))}
      {rejectFile && (
        <Group gap="xs">
          {committed ? `${countOf(rejected, 'row')} rejected` : 'Its bad rows are kept.'}
          <Button
            size="compact-xs"
            variant="subtle"
            onClick={() => openRejects({ runId, task: name, mapping: task.mapping })}
          >
            View rejects
          </Button>
        </Group>
      )}
    </>
  );
}

function Figures({
  title,
  rows,
}: {
  title: string;
  rows: readonly (readonly [string, string])[];
}): ReactNode {
  if (rows.length === 0) return null;
  return (
    <Section title={title}>
      <ul className="figures">
        {rows.map(([name, figure]) => (
          <li key={name}>
            <span className="hint">{name}</span> {figure}
          </li>
        ))}
      </ul>
    </Section>
  );
}

function remarksOf({
  variant,
  attempt = 1,
  keptFrom,
  remark,
  condition,
  committed,
  status,
}: TaskReport): string {
  return [
    remark,
    variant && `It ran its ${variant} variant.`,
    attempt > 1 && `This was attempt ${attempt}.`,
    keptFrom && `This is from run ${keptFrom}, and was not repeated.`,
    condition !== undefined && `Its condition was ${condition ? 'TRUE' : 'FALSE'}.`,
    committed && status === 'failed' && 'Its load was committed.',
  ]
    .filter(Boolean)
    .join(' ');
}

export function TaskProblems({ task: { error, warnings } }: { task: TaskReport }): ReactNode {
  return (
    <>
      {error && <Banner severity="error">{describeDiagnostic(error)}</Banner>}
      {[...warnings.entries()].map(([position, { message }]) => (
        <Banner key={position} severity="warning">
          {message}
        </Banner>
      ))}
    </>
  );
}

/** All that one task of a run did. */
export function TaskDetail({ runId, task }: { runId: string; task: TaskReport }): ReactNode {
  const { mapping, counts, phaseMilliseconds, assigned = {}, output } = task;
  const phases = Object.entries(PHASES).flatMap(([phase, label]) => {
    const times: Partial<Record<Phase | string, number>> = phaseMilliseconds;
    const took = times[phase];
    return took === undefined ? [] : [[label, formatDuration(took)] as const];
  });
  const nodes = Object.entries(counts).flatMap(([node, count]) =>
    isOfMapplet(node) ? [] : [[node, formatCount(count)] as const],
  );
  const set = Object.entries(assigned).map(([name, value]) => ({
    name: `$$${name}`,
    value,
    origin: task.name,
  }));
  return (
    <div className="task-detail">
      <span className="hint">
        {mapping && (
          <>
            Mapping{' '}
            <Anchor component={Link} href={pathOf('mapping', mapping)} fz={12}>
              {mapping}
            </Anchor>
            {task.queries.length > 0 && `, ${countOf(task.read, 'row')} read`}.{' '}
          </>
        )}
        {whereComputed(task)} {remarksOf(task)}
      </span>
      {[...(task.notes ?? []).entries()].map(([position, note]) => (
        <Banner key={position} severity="note">
          {describeDiagnostic(note)}
        </Banner>
      ))}
      <Tables runId={runId} task={task} />
      <SavedValues state={task.state ?? []} isDone />
      <ParameterValues parameters={task.parameters ?? []} />
      <ParameterValues title="Variables that it set" parameters={set} />
      <Figures title="Rows by node" rows={nodes} />
      <Queries queries={task.queries} />
      {output && (
        <Section title="Output">
          <Code block>{output}</Code>
        </Section>
      )}
      <Figures title="Time" rows={phases} />
      <Figures title="Time by node" rows={timesInOrder(task.nodeMilliseconds)} />
    </div>
  );
}
