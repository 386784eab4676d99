import type { Schedule } from '@rowloom/mapping';
import type { Element } from '../element.ts';
import type { Draft } from './draft.ts';

const MINUTES_OF_DAY = 1440;

export function minutesOf(span: Element): number {
  return span.number('DAYS') * MINUTES_OF_DAY + span.number('HOURS') * 60 + span.number('MINUTES');
}

/** The minutes and the hours of a cron line. Undefined unless the times are the same on each day. */
function timesOf(info: Element, every: number): string | undefined {
  const [hour = 0, minute = 0] = (info.first('STARTOPTIONS')?.get('STARTTIME') ?? '')
    .split(':')
    .map(Number);
  const from = (start: number, step: number, last: number): string =>
    `${start % step}-${last}/${step}`;
  if (every === MINUTES_OF_DAY) return `${minute} ${hour}`;
  if (every > 0 && every < 60 && 60 % every === 0) return `${from(minute, every, 59)} *`;
  const isHourly = every > 0 && every % 60 === 0 && MINUTES_OF_DAY % every === 0;
  return isHourly ? `${minute} ${from(hour, every / 60, 23)}` : undefined;
}

/** The rest of a cron line. Undefined where days, weeks or months are passed over. */
function daysOf(repeat: Element | undefined): string | undefined {
  if (!repeat) return '* * *';
  const filters = repeat.all('FILTER');
  if (repeat.number('INTERVAL') > 1 || filters.some((one) => one.get('OCCURRENCE') !== ''))
    return undefined;
  const [dates, weekdays] = ['DAYOFMONTH', 'DAY'].map((attribute) =>
    filters.flatMap((one) => one.get(attribute).slice(0, 3) || []).join(),
  );
  if (repeat.get('TYPE') === 'MONTHLY') return dates ? `${dates} * *` : undefined;
  if (repeat.get('TYPE') === 'WEEKLY') return weekdays ? `* * ${weekdays}` : undefined;
  return '* * *';
}

function cronOf(info: Element): string | undefined {
  const [span] = [...info.within('RECURRING'), ...info.within('DAILYFREQUENCY')];
  const times = span && timesOf(info, span.is('RUNONCE') ? MINUTES_OF_DAY : minutesOf(span));
  const days = daysOf(info.within('REPEAT')[0]);
  return times && days && `${times} ${days}`;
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
