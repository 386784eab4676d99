import { generatedKeyPort, occurrencePort } from '@rowloom/mapping';
import { groupBy } from '@rowloom/values';
import type { Conversion } from '../conversion.ts';
import type { Element } from '../element.ts';
import { type Converted, has, type Instance, portName } from '../instance.ts';
import { cobolSource } from './cobol.ts';
import { Unsupported } from './unsupported.ts';

function fieldOf(port: Element): string {
  return portName(port.get('REF_SOURCE_FIELD'));
}

function isRepeated(field: Element): boolean {
  return field.number('OCCURS') > 1;
}

export function normalizer(instance: Instance, conversion: Conversion): Converted {
  const { ports, settings, definition } = instance;
  if (definition?.is('ISVSAM_NORMALIZER')) return cobolSource(instance, conversion);
  if (
    definition
      ?.within('SOURCEFIELD')
      .some((field) => isRepeated(field) && field.within('SOURCEFIELD').some(isRepeated))
  )
    throw new Unsupported(
      'A Normalizer with OCCURS within OCCURS',
      'Use a Normalizer for each level.',
    );
  const given = ports.filter((port) => has(port, 'INPUT'));
  const fields = [...groupBy(given, fieldOf)]
    .filter(([, occurrences]) => occurrences.length > 1)
    .map(([name, occurrences]) => ({
      name,
      occurrences: occurrences.map((port) => portName(port.name)),
    }));
  const isTurned = (port: Element): boolean => fields.some(({ name }) => name === fieldOf(port));
  const first = fields[0]?.name ?? '';
  /** A field that occurs once has one port here, which goes by the field's name. */
  const nameOf = (port: Element): string => {
    if (has(port, 'GENERATED KEY')) return generatedKeyPort(first);
    if (has(port, 'GENERATED COLUMN ID'))
      return occurrencePort(isTurned(port) ? fieldOf(port) : first);
    return has(port, 'INPUT') && isTurned(port) ? portName(port.name) : fieldOf(port);
  };
  const reset = settings.isOn('Reset') ?? settings.isOn('Restart');
  const key = ports.find(
    (port) => has(port, 'GENERATED KEY') && instance.linkedOutputs.has(port.name),
  );
  const stood = key && !settings.isOn('Restart') ? key.number('SEQUENCE_GENERATOR_VALUE') : 1;
  const start = stood > 1 ? stood : undefined;
  const inputs = given.map((port) => ({ ...conversion.inputOf(port), name: nameOf(port) }));
  const names = new Map(ports.map((port) => [port.name, nameOf(port)]));
  const endOf = (port: string): string => instance.end(names.get(port) ?? port);
  return {
    nodes: [
      fields.length > 0
        ? { kind: 'normalizer', ...instance.header, fields, start, reset, inputs }
        : { kind: 'expression', ...instance.header, inputs, outputs: [] },
    ],
    input: endOf,
    output: endOf,
  };
}
