import {
  FORMAT_VERSION,
  type FunctionFile,
  type MappingNode,
  NEXTVAL,
  type OutputSetting,
  occurrencePort,
  type SequenceNode,
} from '@rowloom/mapping';
import { present } from '@rowloom/values';
import type { Conversion } from '../conversion.ts';
import type { Element } from '../element.ts';
import { fileToRead } from '../flat-file.ts';
import { type Converted, has, type Instance, inTwoSteps, portName } from '../instance.ts';
import { folderOf } from '../repository.ts';
import { isNumber, layoutOf, type Placed } from './cobol-layout.ts';
import { sourcesOf } from './source.ts';
import { Unsupported } from './unsupported.ts';

/** The last digit in four runs of ten: without a sign, with a plus, and with a minus in two spellings. */
const LAST_DIGITS = "'0123456789{ABCDEFGHI}JKLMNOPQRpqrstuvwxy'";
const PLACE = `INSTR(${LAST_DIGITS}, SUBSTR(digits, -1))`;

const COBOL_NUMBER: FunctionFile = {
  formatVersion: FORMAT_VERSION,
  description:
    'The whole number in a DISPLAY field of COBOL, whose last character may also be its sign.',
  parameters: [{ name: 'digits', type: 'string' }],
  expression: `IIF(ISNULL(digits) OR LTRIM(digits) = '', NULL,
  IIF(REG_MATCH(digits, ' *[0-9]*[0-9{}A-Rp-y]'),
    TO_DECIMAL(SUBSTR(digits, 1, LENGTH(digits) - 1) || MOD(${PLACE} - 1, 10), 0)
      * IIF(${PLACE} > 20, -1, 1),
    ERROR(digits || ' is not a number of COBOL')))`,
};

/** A port of the Normalizer, and its name in the Expression for each occurrence of its field. */
interface Read {
  readonly port: Element;
  readonly field: Element;
  readonly width: number;
  readonly occurrences: readonly {
    readonly name: string;
    readonly column: string;
    readonly offset: number;
  }[];
}

function fieldFor(
  port: Element,
  normalizer: Instance,
  fields: readonly Element[],
): Element | undefined {
  const wanted = normalizer.feeds.get(port.name)?.port ?? port.get('REF_SOURCE_FIELD');
  return fields.find((one) => one.name === wanted);
}

function readsOf(normalizer: Instance, layout: ReadonlyMap<Element, Placed>): Read[] {
  return normalizer.ports.flatMap((port) => {
    const isGenerated = has(port, 'GENERATED KEY') || has(port, 'GENERATED COLUMN ID');
    const field = isGenerated ? undefined : fieldFor(port, normalizer, [...layout.keys()]);
    if (!field) return [];
    const { width, offsets } = present(layout.get(field));
    const occurrences = offsets.map((offset, at) => {
      const name = portName(offsets.length > 1 ? `${port.name}_${at + 1}` : port.name);
      return { name, column: isNumber(field) ? `${name}_digits` : name, offset };
    });
    return { port, field, width, occurrences };
  });
}

function numbersOf({ port, field, occurrences }: Read, conversion: Conversion): OutputSetting[] {
  if (!isNumber(field)) return [];
  const reader = conversion.setting.harvest.add({
    kind: 'function',
    name: 'cobol_number',
    original: 'cobol_number',
    content: COBOL_NUMBER,
    folder: folderOf(field).name,
  });
  const scale = field.number('SCALE');
  const factor = scale > 0 ? ` * 0.${'1'.padStart(scale, '0')}` : '';
  return occurrences.map(({ name, column }) => ({
    name,
    type: conversion.typeOf(port),
    expression: `:UDF.${reader}(${column})${factor}`,
  }));
}

/** A Sequence Generator for each generated key, which numbers the records. */
function keysOf(
  { ports, linkedOutputs, settings }: Instance,
  conversion: Conversion,
): { port: string; node: SequenceNode }[] {
  return ports
    .filter((port) => has(port, 'GENERATED KEY') && linkedOutputs.has(port.name))
    .map((port) => ({
      port: portName(port.name),
      node: {
        kind: 'sequence',
        name: conversion.nodeName(`seq_${port.name}`),
        start: settings.isOn('Restart') ? 1 : port.number('SEQUENCE_GENERATOR_VALUE') || 1,
        increment: 1,
        reset: settings.isOn('Reset') ?? settings.isOn('Restart'),
      },
    }));
}

/** Adds a Normalizer for the fields that occur several times. */
function withOccurrences(
  records: MappingNode,
  passed: readonly { readonly name: string }[],
  repeated: readonly Read[],
  normalizer: Instance,
): Converted {
  const fields = repeated.map(({ port, occurrences }) => ({
    name: portName(port.name),
    occurrences: occurrences.map(({ name }) => name),
  }));
  const nameOf = (name: string): string => {
    const id = normalizer.ports.find(
      (port) => port.name === name && has(port, 'GENERATED COLUMN ID'),
    );
    const counted = id?.get('REF_SOURCE_FIELD');
    const read =
      repeated.find(({ field }) => [field.name, field.parent?.name].includes(counted)) ??
      repeated[0];
    return id ? occurrencePort(portName(present(read).port.name)) : name;
  };
  return {
    ...inTwoSteps(
      records,
      (inputs) => ({ kind: 'normalizer', ...normalizer.header, fields, inputs }),
      passed,
    ),
    output: (port) => normalizer.end(nameOf(port)),
  };
}

/** The Normalizer of a COBOL file becomes a fixed-width Source, and an Expression that reads its numbers. */
export function cobolSource(normalizer: Instance, conversion: Conversion): Converted {
  const [source] = sourcesOf(normalizer, conversion);
  if (!source?.definition)
    throw new Unsupported('A Normalizer without its COBOL source', 'Put a Source in its place.');
  const { definition } = source;
  const layout = layoutOf(definition);
  const { format, ...file } = fileToRead(source, conversion, {
    role: 'Source',
    usualName: definition.get('DBDNAME'),
    node: normalizer,
  });
  const name = conversion.nodeName(source.element.name);
  const reads = readsOf(normalizer, layout);
  const columns = reads.flatMap(({ width, occurrences }) =>
    occurrences.map(({ column, offset }) => ({
      name: column,
      type: `string(${width})`,
      offset,
      width,
    })),
  );
  const rowLength = [...layout.values()].reduce(
    (most, { width, offsets }) => Math.max(most, (offsets.at(-1) ?? 0) + width),
    1,
  );
  const keys = keysOf(normalizer, conversion);
  const numbered = keys.map(({ port }) => ({ name: port }));
  const repeated = reads.filter(({ occurrences }) => occurrences.length > 1);
  const records: MappingNode = {
    kind: 'expression',
    ...(repeated.length > 0
      ? { name: conversion.nodeName(`${normalizer.name}_records`) }
      : normalizer.header),
    inputs: [...columns.map((column) => ({ name: column.name })), ...numbered],
    outputs: reads.flatMap((read) => numbersOf(read, conversion)),
  };
  const passed = [...reads.flatMap(({ occurrences }) => occurrences), ...numbered];
  const rest: Converted =
    repeated.length > 0
      ? withOccurrences(records, passed, repeated, normalizer)
      : { nodes: [records] };
  return {
    ...rest,
    nodes: [
      {
        kind: 'source',
        name,
        description: definition.description,
        ...file,
        format: { ...format, rowLength },
        columns,
      },
      ...keys.map(({ node }) => node),
      ...rest.nodes,
    ],
    links: [
      ...columns.map((column) => ({
        from: `${name}.${column.name}`,
        to: `${records.name}.${column.name}`,
      })),
      ...keys.map(({ port, node }) => ({
        from: `${node.name}.${NEXTVAL}`,
        to: `${records.name}.${port}`,
      })),
      ...(rest.links ?? []),
    ],
  };
}
