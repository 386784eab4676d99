import { SimpleGrid } from '@mantine/core';
import {
  ENCODINGS,
  FORMAT_KINDS,
  type FormatKind,
  fileFormatSchema,
  QUOTED_EMPTIES,
} from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { Flag } from '../fields/optional.tsx';
import { Fold } from '../fields/section.tsx';
import { SettingInput } from '../fields/setting-input.tsx';
import { FileNameSwitch } from './file-columns.tsx';
import { OpenChoice } from './format-choices.tsx';
import type { FormatEdits, ReadNode } from './use-file-format.ts';

const { shape: RULES } = fileFormatSchema;

const ROW_SWITCHES: readonly {
  readonly setting:
    | 'padShortRows'
    | 'cutLongRows'
    | 'keepEmptyRows'
    | 'exactEncoding'
    | 'leadingZeros';
  readonly kinds: readonly FormatKind[];
  readonly label: string;
  readonly description: string;
}[] = [
  {
    setting: 'padShortRows',
    kinds: ['delimited', 'fixed'],
    label: 'Pad short rows',
    description: 'What a row lacks is NULL, and the row is not bad.',
  },
  {
    setting: 'cutLongRows',
    kinds: ['delimited', 'fixed'],
    label: 'Cut long rows',
    description: 'What a row has too much is dropped, and the run counts such rows.',
  },
  {
    setting: 'keepEmptyRows',
    kinds: ['delimited'],
    label: 'Keep empty rows',
    description: 'A line of delimiters alone is a row of NULLs.',
  },
  {
    setting: 'exactEncoding',
    kinds: ['delimited', 'fixed'],
    label: 'Hold to the encoding',
    description: 'Even where the file looks like UTF-8.',
  },
  {
    setting: 'leadingZeros',
    kinds: FORMAT_KINDS.filter((kind) => kind !== 'fixed' && kind !== 'parquet'),
    label: 'Numbers may start with zeros',
    description: '007 is the number 7. Otherwise it is a bad row in a port of numbers.',
  },
];

export function RareSettings({ node, edits }: { node: ReadNode; edits: FormatEdits }): ReactNode {
  const { format, set, reshape } = edits;
  const { kind, encoding, skipRows, skipLastRows, nullText, list } = format;
  const switches = ROW_SWITCHES.map(({ setting }) => format[setting]);
  const isSet = [encoding, skipRows, skipLastRows, nullText, list, ...switches].some(Boolean);
  return (
    <Fold title="More about the file" isSet={isSet}>
      <SimpleGrid cols={2} spacing="xs" verticalSpacing="xs">
        {kind !== 'parquet' && kind !== 'json' && (
          <SettingInput
            label="Skip at the start"
            placeholder="Lines"
            rule={RULES.skipRows}
            read={Number}
            value={skipRows}
            onCommit={(count) => reshape({ skipRows: count })}
          />
        )}
        <SettingInput
          label="Skip at the end"
          placeholder="Rows"
          rule={RULES.skipLastRows}
          read={Number}
          value={skipLastRows}
          onCommit={(count) => set({ skipLastRows: count })}
        />
        <SettingInput
          label="Text for NULL"
          rule={RULES.nullText}
          value={nullText}
          onCommit={(text) => reshape({ nullText: text })}
        />
        {kind !== 'parquet' && kind !== 'excel' && (
          <OpenChoice
            label="Encoding"
            values={ENCODINGS}
            value={encoding}
            onChange={(chosen) => reshape({ encoding: chosen })}
          />
        )}
        {kind === 'delimited' && (
          <OpenChoice
            label="Empty quotes are"
            values={QUOTED_EMPTIES}
            labels={{ text: 'Empty text', null: 'NULL' }}
            value={format.quotedEmpty}
            onChange={(quotedEmpty) => reshape({ quotedEmpty })}
          />
        )}
        {kind === 'json' && (
          <SettingInput
            label="Key of the rows"
            rule={RULES.rowsAt}
            value={format.rowsAt}
            onCommit={(rowsAt) => reshape({ rowsAt })}
          />
        )}
      </SimpleGrid>
      {ROW_SWITCHES.filter(({ kinds }) => kinds.includes(kind)).map(
        ({ setting, label, description }) => (
          <Flag
            key={setting}
            label={label}
            description={description}
            value={format[setting]}
            onChange={(isOn) => set({ [setting]: isOn })}
          />
        ),
      )}
      <Flag
        label="File list"
        description="The file names the files to read, one on each line."
        value={list}
        onChange={(isOn) => reshape({ list: isOn })}
      />
      {list && (
        <Flag
          label="Ignore the folders in the list"
          description="Each file is looked for by its name alone."
          value={format.listedByName}
          onChange={(isOn) => reshape({ listedByName: isOn })}
        />
      )}
      <FileNameSwitch node={node} />
    </Fold>
  );
}
