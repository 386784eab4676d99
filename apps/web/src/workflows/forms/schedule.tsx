import { Group, MultiSelect, Select } from '@mantine/core';
import type { Schedule } from '@rowloom/mapping';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import cronstrue from 'cronstrue';
import type { ReactNode } from 'react';
import { trpc } from '../../api.ts';
import { DraftText, useDraft } from '../../fields/draft.tsx';
import { Flag } from '../../fields/optional.tsx';
import { Section } from '../../fields/section.tsx';
import { useOverview } from '../../shell/overview.ts';
import { Banner } from '../../shell/parts.tsx';
import { TimeZoneSelect } from '../../shell/time-zone-select.tsx';
import { useOutlined } from '../editor.ts';

const MISSED = [
  { value: 'once', label: 'One run makes up for them' },
  { value: 'skip', label: 'Are skipped' },
];

function ScheduleFields({ schedule }: { schedule: Schedule }): ReactNode {
  const { editor } = useOutlined();
  const { all, served } = useOverview().environment;
  const { timeZone, skipMissed, paused, environments = all.slice(0, 1) } = schedule;
  const strays = environments.filter((name) => !all.includes(name));
  const set = (changed: Partial<Schedule>): void =>
    editor.set({ schedule: { ...schedule, ...changed } });
  // The scheduler follows the file, and a line that is half typed may well be a valid one.
  const draft = useDraft(
    schedule.cron,
    () => undefined,
    (text) => set({ cron: text }),
  );
  const cron = draft.text;
  const { data } = useQuery(
    trpc.workflows.nextTimes.queryOptions(
      { cron, timeZone },
      { placeholderData: keepPreviousData, refetchInterval: 30_000 },
    ),
  );
  const clock = new Intl.DateTimeFormat(undefined, {
    timeZone,
    weekday: 'short',
    year: 'numeric',
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
    timeZoneName: 'shortOffset',
  });
  return (
    <>
      <Group gap="xs" grow align="flex-start">
        <DraftText
          draft={draft}
          label="Cron"
          classNames={{ input: 'mono' }}
          maxLength={200}
          error={data?.problem !== undefined}
          description={cron.trim() !== schedule.cron && 'Press Enter to use it.'}
          inputWrapperOrder={['label', 'input', 'description']}
        />
        <TimeZoneSelect value={timeZone} onChange={(zone) => zone && set({ timeZone: zone })} />
      </Group>
      {data?.problem ? (
        <span className="hint" style={{ color: 'var(--danger)' }}>
          {data.problem}
        </span>
      ) : (
        <div className="formula" style={{ fontSize: 12 }}>
          {cronstrue.toString(cron, {
            use24HourTimeFormat: true,
            throwExceptionOnParseError: false,
          })}
          <ol className="parameter-values hint" aria-label="Next times" style={{ gap: 0 }}>
            {data?.times.map((time) => (
              <li key={time}>{clock.format(new Date(time))}</li>
            ))}
          </ol>
        </div>
      )}
      <Select
        label="Missed times"
        description="Those that pass while no server runs, or while the last run goes on."
        data={MISSED}
        value={skipMissed ? 'skip' : 'once'}
        onChange={(rule) => set({ skipMissed: rule === 'skip' || undefined })}
      />
      {(all.length > 1 || schedule.environments) && (
        <MultiSelect
          label="Environments"
          description={`A server follows the schedules of the environment that it was started in. This one follows ${served}.`}
          data={[...new Set([...all, ...environments])]}
          value={environments}
          onChange={(chosen) => chosen.length > 0 && set({ environments: chosen })}
        />
      )}
      {strays.length > 0 && (
        <Banner severity="error">The project has no environment {strays.join(' or ')}.</Banner>
      )}
      {!environments.includes(served) && (
        <Banner severity="warning">
          This server will not run it, since it was started in {served}. Start one with:{' '}
          <div className="mono">rowloom start --env {environments[0]}</div>
        </Banner>
      )}
      <Flag label="Paused" value={paused} onChange={(isOn) => set({ paused: isOn })} />
    </>
  );
}

export function ScheduleSection(): ReactNode {
  const { editor, workflow } = useOutlined();
  const { name, all } = useOverview().environment;
  const first = {
    cron: '0 2 * * *',
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    environments: name === all[0] ? undefined : [name],
  };
  return (
    <Section title="Schedule">
      <Flag
        label="Run on a schedule"
        value={workflow.schedule !== undefined}
        onChange={(isOn) => editor.set({ schedule: isOn ? first : undefined })}
      />
      {workflow.schedule && <ScheduleFields schedule={workflow.schedule} />}
    </Section>
  );
}
