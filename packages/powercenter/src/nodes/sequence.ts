import { CURRVAL } from '@rowloom/mapping';
import type { Conversion } from '../conversion.ts';
import type { Converted, Instance } from '../instance.ts';

/** The usual end of old releases, which is no choice of the author's. */
const ENDLESS = 2 ** 31 - 1;

export function sequence(instance: Instance, conversion: Conversion): Converted {
  const { settings, linkedOutputs, definition } = instance;
  const numberOf = (label: string, usual: number): number => Number(settings.get(label) ?? usual);
  const last = numberOf('End Value', ENDLESS);
  const end = last === ENDLESS || !Number.isSafeInteger(last) ? undefined : last;
  if (definition?.is('REUSABLE'))
    conversion.check(
      instance,
      'It was shared with other mappings. Each now counts for itself, above the keys of the tables that it feeds.',
    );
  const node = {
    kind: 'sequence',
    ...instance.header,
    start: numberOf('Current Value', 1),
    increment: numberOf('Increment By', 1),
    reset: settings.isOn('Reset'),
    end,
    cycleTo: end !== undefined && settings.isOn('Cycle') ? numberOf('Start Value', 0) : undefined,
    currval: linkedOutputs.has(CURRVAL) || undefined,
  } as const;
  return { nodes: [node] };
}
