import {
  FORMAT_VERSION,
  type FunctionFile,
  type MappingNode,
  NEXTVAL,
  type OutputSetting,
} from '@rowloom/mapping';
import type { Conversion } from '../conversion.ts';
import type { Element } from '../element.ts';
import { fileToRead } from '../flat-file.ts';
import { type Converted, has, type Instance, portName } from '../instance.ts';
import { folderOf } from '../repository.ts';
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

function isNumber(field: Element): boolean {
  return field.get('DATATYPE') === 'number';
}

function refuseLayouts(fields: readonly Element[]): void {
  const isPacked = (field: Element): boolean => !['DISPLAY', ''].includes(field.get('USAGE'));
  if (fields.some(isPacked))
    throw new Unsupported(
      'A COBOL file with packed or binary numbers',
      'Have it unloaded as text, and read that with a Source.',
    );
  if (fields.some((field) => field.number('OCCURS') > 1))
    throw new Unsupported(
      'A COBOL file with OCCURS',
      'Read it with a fixed-width Source that has a column for each occurrence, and add a Normalizer.',
    );
  const hasOtherSign = (field: Element): boolean =>
    /INCLUDED|SEPARATE|LEADING|REAL/.test(field.get('USAGE_FLAGS')) ||
    /[^S9V()\d]/i.test(field.get('PICTURETEXT'));
  if (fields.filter(isNumber).some(hasOtherSign))
    throw new Unsupported(
      'A COBOL file with edited numbers or separate signs',
      'Read it with a fixed-width Source.',
    );
}

/** The Normalizer of a COBOL file becomes a fixed-width Source, and an Expression that reads its numbers. */
export function cobolSource(normalizer: Instance, conversion: Conversion): Converted {
  const [source] = sourcesOf(normalizer, conversion);
  if (!source?.definition)
    throw new Unsupported('A Normalizer without its COBOL source', 'Put a Source in its place.');
  const { definition } = source;
  const fields = definition.within('SOURCEFIELD');
  refuseLayouts(fields);
  const { format, ...file } = fileToRead(source, conversion, {
    role: 'Source',
    usualName: definition.get('DBDNAME'),
    node: normalizer,
  });
  const name = conversion.nodeName(source.element.name);
  const reads = normalizer.ports.flatMap((port) => {
    const wanted = normalizer.feeds.get(port.name)?.port ?? port.get('REF_SOURCE_FIELD');
    const field = has(port, 'GENERATED KEY')
      ? undefined
      : fields.find((one) => one.name === wanted);
    return field
      ? { port, field, column: portName(isNumber(field) ? `${port.name}_digits` : port.name) }
      : [];
  });
  const columns = reads.map(({ field, column }) => {
    const width = field.number('PHYSICALLENGTH');
    return {
      name: column,
      type: `string(${width})`,
      offset: field.number('PHYSICALOFFSET'),
      width,
    };
  });
  const outputs = reads
    .filter(({ field }) => isNumber(field))
    .map(({ port, field, column }): OutputSetting => {
      const reader = conversion.setting.harvest.add({
        kind: 'function',
        name: 'cobol_number',
        original: 'cobol_number',
        content: COBOL_NUMBER,
        folder: folderOf(definition).name,
      });
      const scale = field.number('SCALE');
      const factor = scale > 0 ? ` * 0.${'1'.padStart(scale, '0')}` : '';
      return {
        name: portName(port.name),
        type: conversion.typeOf(port),
        expression: `:UDF.${reader}(${column})${factor}`,
      };
    });
  const keys = normalizer.ports.filter(
    (port) => has(port, 'GENERATED KEY') && normalizer.linkedOutputs.has(port.name),
  );
  const sequences = keys.map((port) => ({ port, node: conversion.nodeName(`seq_${port.name}`) }));
  const rowLength = Math.max(
    1,
    ...fields.map((field) => field.number('PHYSICALOFFSET') + field.number('PHYSICALLENGTH')),
  );
  const inputs = [...columns, ...keys].map((one) => ({ name: portName(one.name) }));
  return {
    nodes: [
      {
        kind: 'source',
        name,
        description: definition.description,
        ...file,
        format: { ...format, rowLength },
        columns,
      },
      ...sequences.map(
        ({ port, node }): MappingNode => ({
          kind: 'sequence',
          name: node,
          start: normalizer.settings.isOn('Restart')
            ? 1
            : port.number('SEQUENCE_GENERATOR_VALUE') || 1,
          increment: 1,
          reset: normalizer.settings.isOn('Reset') ?? normalizer.settings.isOn('Restart'),
        }),
      ),
      { kind: 'expression', ...normalizer.header, inputs, outputs },
    ],
    links: [
      ...columns.map((column) => ({
        from: `${name}.${column.name}`,
        to: normalizer.end(column.name),
      })),
      ...sequences.map(({ port, node }) => ({
        from: `${node}.${NEXTVAL}`,
        to: normalizer.end(port.name),
      })),
    ],
  };
}
