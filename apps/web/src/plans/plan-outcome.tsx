import { Loader } from '@mantine/core';
import { type PlanReport, tableLabel } from '@rowloom/mapping';
import { countOf, describeDiagnostic } from '@rowloom/values';
import { type ReactNode, useState } from 'react';
import { DriftButton } from '../runs/drift-button.tsx';
import { Rejects } from '../runs/rejects.tsx';
import { progressOf } from '../runs/run-status.tsx';
import { Banner, Placeholder, SmallButton } from '../shell/parts.tsx';
import { PlannedRows } from './planned-rows.tsx';

const MOST_BANNERS = 3;

function Tables({ plan }: { plan: PlanReport }): ReactNode {
  const all = plan.tasks.flatMap((task) =>
    task.tables.map((counts, table) => ({ task, table, counts })),
  );
  const sizes = all.map(
    ({ counts: one }) => one.inserted + one.updated + one.deleted + one.missed + one.rejected,
  );
  const [chosen, choose] = useState(Math.max(0, sizes.findIndex(Boolean)));
  const shown = all[chosen];
  if (!shown) return <Placeholder>No table would be written.</Placeholder>;
  return (
    <div className="plan-tables">
      <nav aria-label="Targets">
        {[...all.entries()].map(([position, { task, counts }]) => (
          <button
            key={position}
            type="button"
            aria-current={position === chosen}
            onClick={() => choose(position)}
          >
            <b className="clipped">{tableLabel(counts)}</b>
            <span className="hint clipped">
              {plan.tasks.length > 1 ? task.name : counts.connection},{' '}
              {sizes[position] ? countOf(sizes[position], 'row') : 'no changes'}
            </span>
          </button>
        ))}
      </nav>
      <div>
        <PlannedRows key={chosen} planId={plan.runId} {...shown} />
      </div>
    </div>
  );
}

function moreOf({ length }: readonly unknown[], noun: string): string {
  return length > MOST_BANNERS ? `And ${countOf(length - MOST_BANNERS, `more ${noun}`)}.` : '';
}

function Remarks({ plan, onForce }: { plan: PlanReport; onForce(): void }): ReactNode {
  const { error, approximate, notUndoable, tasks } = plan;
  const force = tasks.some((task) => task.error?.code === 'guard') && (
    <SmallButton onClick={onForce}>Plan anyway</SmallButton>
  );
  const others = tasks.flatMap(({ warnings, notes = [] }) => [...warnings, ...notes]);
  return (
    <>
      {error && (
        <Banner severity="error" actions={force || <DriftButton tasks={tasks} />}>
          A run would fail. {error}
        </Banner>
      )}
      {approximate.length > 0 && (
        <Banner severity="warning">
          This plan is approximate, so it cannot be applied.{' '}
          {approximate.slice(0, MOST_BANNERS).join(' ')} {moreOf(approximate, 'reason')}
        </Banner>
      )}
      {plan.force && !error && (
        <Banner severity="warning">The guards are off for this plan, and for its Apply.</Banner>
      )}
      {notUndoable && !error && (
        <Banner severity="note">A run could not be undone: {notUndoable}.</Banner>
      )}
      {[...others.slice(0, MOST_BANNERS).entries()].map(([position, one]) => (
        <Banner key={position} severity={one.severity}>
          {describeDiagnostic(one)} {position === MOST_BANNERS - 1 && moreOf(others, 'remark')}
        </Banner>
      ))}
    </>
  );
}

export function PlanOutcome({ plan, onForce }: { plan: PlanReport; onForce(): void }): ReactNode {
  if (plan.status === 'running') {
    const task = plan.tasks.find(progressOf);
    return (
      <div className="placeholder" role="status">
        <Loader size="sm" />
        <p>
          {task
            ? `${task.name}: ${progressOf(task)}`
            : plan.isQueued
              ? 'Queued until another run ends'
              : 'Starting'}
        </p>
      </div>
    );
  }
  const failed = plan.tasks.find(({ error, rejectFile }) => error && rejectFile);
  return (
    <>
      <Remarks plan={plan} onForce={onForce} />
      {failed ? (
        <Rejects runId={plan.runId} task={failed.name} mapping={failed.mapping} />
      ) : (
        <Tables key={plan.runId} plan={plan} />
      )}
    </>
  );
}
