import { byFoldedName, type ParameterValue } from '@rowloom/expression';
import {
  DATE,
  formatInstant,
  localInstant,
  parseInstant,
  STRING,
  TIMESTAMP,
} from '@rowloom/values';

export const LAST_RUN_NAMES = ['$LastRunTime', '$LastRunDate', '$SourceRefreshDate'] as const;

/**
 * What the start of the last successful run gives.
 * @param zones that of `$LastRunTime` and `$LastRunDate`, and that of the source
 */
export function lastRunValues(
  lastRun: string | undefined,
  zones: { readonly shown?: string; readonly source?: string },
): Map<string, ParameterValue> {
  const instant = parseInstant(lastRun ?? '') ?? 0n;
  const [shown = '', source = ''] = [zones.shown, zones.source].map((zone) =>
    formatInstant(localInstant(instant, zone)),
  );
  const [time, date, refresh] = LAST_RUN_NAMES;
  const when = 'When the last successful run started; at first, 1970.';
  return byFoldedName<ParameterValue>([
    { name: time, type: TIMESTAMP, value: shown, inText: shown.slice(0, 19), summary: when },
    { name: date, type: DATE, value: shown.slice(0, 10), summary: `The day of ${time}.` },
    {
      name: refresh,
      type: STRING,
      value: monthFirst(source),
      summary: `${time} in the time zone of the source, as MM/DD/YYYY HH24:MI:SS.`,
    },
  ]);
}

/** An exact time as MM/DD/YYYY HH24:MI:SS. */
export function monthFirst(time: string): string {
  return time.replace(/^(\d+)-(\d+)-(\d+)( [\d:]+).*/, '$2/$3/$1$4');
}
