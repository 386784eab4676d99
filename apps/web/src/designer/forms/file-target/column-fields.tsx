import { Select, SimpleGrid } from '@mantine/core';
import {
  ALIGNMENTS,
  alignmentOf,
  fieldSettings,
  isFlat,
  placesOf,
  type TableColumn,
  typeOf,
  writtenColumnsOf,
} from '@rowloom/mapping';
import { familyOf } from '@rowloom/values';
import type { ReactNode } from 'react';
import { Fold, Section } from '../../../fields/section.tsx';
import { SettingInput } from '../../../fields/setting-input.tsx';
import { useEditor } from '../../editor.ts';
import { Choice } from './choice.tsx';
import { DECIMALS, type FormatProps, THOUSANDS } from './flat-fields.tsx';

const ALIGNMENT_LABELS = { left: 'Left', right: 'Right', zeros: 'Zeros' };
const AS_THE_FILE = ['file', 'As the file'] as const;

function useColumnEdit({
  node,
}: FormatProps): (port: string, changed: Partial<TableColumn>) => void {
  const editor = useEditor();
  return (port, changed) =>
    editor.editNode(node, ({ columns }) =>
      Object.assign(columns.find(({ name }) => name === port) ?? {}, changed),
    );
}

export function FixedFields(props: FormatProps): ReactNode {
  const set = useColumnEdit(props);
  const columns = writtenColumnsOf(props.node);
  const places = placesOf(columns);
  return (
    <Section title="Fields">
      <div className="fixed-fields hint">
        <span>Column</span>
        <span>Offset</span>
        <span>Width</span>
        <span>Align</span>
      </div>
      {columns.map((column, at) => {
        const { name } = column;
        return (
          <div key={name} className="fixed-fields">
            <span className="mono clipped" title={name}>
              {name}
            </span>
            <SettingInput
              aria-label={`Offset of ${name}`}
              placeholder={String(places[at]?.offset)}
              read={Number}
              rule={fieldSettings.offset}
              value={column.offset}
              onCommit={(offset) => set(name, { offset })}
            />
            <SettingInput
              aria-label={`Width of ${name}`}
              read={Number}
              rule={fieldSettings.width}
              value={column.width}
              onCommit={(width) => set(name, { width })}
            />
            <Select
              aria-label={`Alignment of ${name}`}
              data={ALIGNMENTS.map((value) => ({ value, label: ALIGNMENT_LABELS[value] }))}
              value={alignmentOf(column)}
              onChange={(align) => align && set(name, { align })}
            />
          </div>
        );
      })}
    </Section>
  );
}

/** The columns that can spell their dates or numbers in another way than their file. */
export function OwnSpellings(props: FormatProps): ReactNode {
  const set = useColumnEdit(props);
  const ofFamily = (family: string): TableColumn[] =>
    writtenColumnsOf(props.node).filter(
      ({ type }) => familyOf(typeOf(type)) === family && type !== 'boolean',
    );
  const [dates, numbers] = [ofFamily('date'), isFlat(props.format.kind) ? ofFamily('number') : []];
  const all = [...dates, ...numbers];
  if (all.length === 0) return null;
  const isSet = all.some((one) => (one.dateFormat ?? one.decimal ?? one.thousands) !== undefined);
  return (
    <Fold title="Formats of single columns" isSet={isSet}>
      {dates.map(({ name, dateFormat }) => (
        <SettingInput
          key={name}
          label={`Date format of ${name}`}
          placeholder="As the file"
          rule={fieldSettings.dateFormat}
          value={dateFormat}
          onCommit={(typed) => set(name, { dateFormat: typed })}
        />
      ))}
      {numbers.map(({ name, decimal, thousands }) => (
        <SimpleGrid key={name} cols={2} spacing="xs">
          <Choice<string>
            label={`Decimal mark of ${name}`}
            choices={[AS_THE_FILE, ...DECIMALS]}
            value={decimal}
            onChange={(mark) => set(name, { decimal: fieldSettings.decimal.parse(mark) })}
          />
          <Choice<string>
            label={`Thousands of ${name}`}
            choices={[AS_THE_FILE, ...THOUSANDS]}
            value={thousands}
            onChange={(mark) => set(name, { thousands: fieldSettings.thousands.parse(mark) })}
          />
        </SimpleGrid>
      ))}
    </Fold>
  );
}
