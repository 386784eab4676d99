import { CURRVAL } from '@rowloom/mapping';
import type { Converted, Instance } from '../instance.ts';

/** The usual end of old releases, which is no choice of the author's. */
const ENDLESS = 2 ** 31 - 1;

export function sequence(instance: Instance): Converted {
  const { settings, linkedOutputs, definition } = instance;
  const numberOf = (label: string, usual: number): number => Number(settings.get(label) ?? usual);
  const last = numberOf('End Value', ENDLESS);
  const end = last === ENDLESS || !Number.isSafeInteger(last) ? undefined : last;
  const reset = settings.isOn('Reset');
  const node = {
    kind: 'sequence',
    ...instance.header,
    start: numberOf('Current Value', 1),
    increment: numberOf('Increment By', 1),
    reset,
    shared:
      definition?.is('REUSABLE') && !reset
        ? `${definition.parent?.name}.${definition.name}`
        : undefined,
    end,
    cycleTo: end !== undefined && settings.isOn('Cycle') ? numberOf('Start Value', 0) : undefined,
    currval: linkedOutputs.has(CURRVAL) || undefined,
  } as const;
  return { nodes: [node] };
}
