import type { Schedule } from '@rowloom/mapping';
import type { Element } from '../element.ts';
import type { Draft } from './draft.ts';

/** Undefined unless the times are the same on each day. */
function cronOf(info: Element): string | undefined {
  const [every] = info.within('RECURRING');
  const [hour = 0, minute = 0] = (info.first('STARTOPTIONS')?.get('STARTTIME') ?? '')
    .split(':')
    .map(Number);
  const minutes = every
    ? every.number('DAYS') * 1440 + every.number('HOURS') * 60 + every.number('MINUTES')
    : 0;
  const from = (start: number, step: number, last: number): string =>
    `${start % step}-${last}/${step}`;
  if (minutes === 1440) return `${minute} ${hour} * * *`;
  if (minutes > 0 && 60 % minutes === 0 && minutes < 60)
    return `${from(minute, minutes, 59)} * * * *`;
  return minutes > 0 && minutes % 60 === 0 && 1440 % minutes === 0
    ? `${minute} ${from(hour, minutes / 60, 23)} * * *`
    : undefined;
}

/** It arrives paused, since the old system is still running and an export has no time zone. */
export function scheduleOf(draft: Draft): Schedule | undefined {
  const { definition } = draft;
  const info = draft
    .find('SCHEDULER', definition.get('SCHEDULERNAME'), definition.is('REUSABLE_SCHEDULER'))
    ?.first('SCHEDULEINFO');
  if (!info || info.get('SCHEDULETYPE') === 'ONDEMAND') return undefined;
  const cron = cronOf(info);
  draft.check(
    '',
    cron
      ? 'Its schedule is paused. Choose its time zone, and resume it.'
      : 'Its schedule is left out. Write it as a cron line.',
  );
  return cron ? { cron, timeZone: 'UTC', paused: true } : undefined;
}
