import type { Conversion } from '../conversion.ts';
import type { Converted, Instance } from '../instance.ts';
import { Unsupported } from './unsupported.ts';

export function sequence(instance: Instance, conversion: Conversion): Converted {
  const { settings, linkedOutputs, definition } = instance;
  const numberOf = (label: string, usual: number): number => Number(settings.get(label) ?? usual);
  const end = numberOf('End Value', Number.POSITIVE_INFINITY);
  if (linkedOutputs.has('CURRVAL'))
    throw new Unsupported(
      'The CURRVAL of a sequence',
      'Use a Sequence Generator, and add the increment to NEXTVAL in an Expression.',
    );
  if (settings.isOn('Cycle') && end < 2 ** 31 - 1)
    throw new Unsupported(
      'A sequence that cycles',
      'Use a Sequence Generator, and take the MOD of NEXTVAL in an Expression.',
    );
  if (end < 2 ** 31 - 1)
    conversion.check(instance, 'It had an end value, and now goes on beyond that.', String(end));
  if (definition?.is('REUSABLE'))
    conversion.check(
      instance,
      'It was shared with other mappings. Each now counts for itself, above the keys of the tables that it feeds.',
    );
  const [start, increment] = [numberOf('Current Value', 1), numberOf('Increment By', 1)];
  return {
    nodes: [
      { kind: 'sequence', ...instance.header, start, increment, reset: settings.isOn('Reset') },
    ],
  };
}
