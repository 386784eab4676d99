import { SimpleGrid, Switch } from '@mantine/core';
import {
  ENCODINGS,
  type FileFormat,
  fileFormatSchema,
  hasByteOrderMark,
  hasHeader,
  type TargetNode,
} from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { Flag } from '../../../fields/optional.tsx';
import { Fold } from '../../../fields/section.tsx';
import { SettingInput } from '../../../fields/setting-input.tsx';
import { useEditor } from '../../editor.ts';
import { Option } from '../option.tsx';
import { Choice } from './choice.tsx';
import { useFormatEdit } from './format-edits.ts';

const { shape } = fileFormatSchema;

const DELIMITERS = [
  [',', 'Comma'],
  [';', 'Semicolon'],
  ['\t', 'Tab'],
  ['|', 'Bar'],
  [' ', 'Blank'],
] as const;
const QUOTES = [
  ['"', 'Double'],
  ["'", 'Single'],
  ['', 'None'],
] as const;
const QUOTINGS = [
  ['needed', 'Where needed'],
  ['text', 'All text'],
  ['all', 'All values'],
] as const;
const LINE_ENDS = [
  ['lf', 'LF (Unix)'],
  ['crlf', 'CRLF (Windows)'],
  ['none', 'None'],
] as const;
export const DECIMALS = [
  ['.', 'Point: 0.5'],
  [',', 'Comma: 0,5'],
] as const;
export const THOUSANDS = [
  ['', 'None: 1000'],
  [',', 'Comma: 1,000'],
  ['.', 'Point: 1.000'],
  [' ', 'Blank: 1 000'],
  ["'", "Apostrophe: 1'000"],
] as const;

export interface FormatProps {
  readonly node: TargetNode;
  readonly format: FileFormat;
}

export function DateFormatField({ node, format }: FormatProps): ReactNode {
  const set = useFormatEdit(node);
  return (
    <SettingInput
      label="Date format"
      placeholder="ISO 8601"
      rule={shape.dateFormat}
      value={format.dateFormat}
      onCommit={(dateFormat) => set({ dateFormat })}
    />
  );
}

/** The usual settings of a delimited or fixed-width file. */
export function FlatFields({ node, format }: FormatProps): ReactNode {
  const set = useFormatEdit(node);
  const isDelimited = format.kind === 'delimited';
  return (
    <SimpleGrid cols={2} spacing="xs" verticalSpacing={6}>
      {isDelimited && (
        <>
          <Choice<string>
            label="Delimiter"
            choices={DELIMITERS}
            value={format.delimiter}
            onChange={(delimiter) => set({ delimiter })}
          />
          <Choice<string>
            label="Quote"
            choices={QUOTES}
            value={format.quote}
            onChange={(quote) => set({ quote })}
          />
        </>
      )}
      <Choice
        label="Encoding"
        choices={ENCODINGS.map((name) => [name, name] as const)}
        value={format.encoding}
        onChange={(encoding) => set({ encoding })}
      />
      <Choice
        label="Line ends"
        choices={isDelimited ? LINE_ENDS.slice(0, 2) : LINE_ENDS}
        value={format.lineEnd}
        onChange={(lineEnd) => set({ lineEnd })}
      />
      <Choice
        label="Decimal mark"
        choices={DECIMALS}
        value={format.decimal}
        onChange={(decimal) => set({ decimal })}
      />
      <DateFormatField node={node} format={format} />
    </SimpleGrid>
  );
}

export function RareFlatFields({ node, format }: FormatProps): ReactNode {
  const editor = useEditor();
  const set = useFormatEdit(node);
  const {
    encoding = 'utf-8',
    escape: escaper,
    nullText,
    thousands,
    recordGap,
    byteOrderMark,
    delimiter = ',',
  } = format;
  const own = DELIMITERS.some(([one]) => one === delimiter) ? undefined : delimiter;
  const rare = [
    own,
    escaper,
    nullText,
    thousands,
    recordGap,
    byteOrderMark,
    node.quoting,
    node.hashHeader,
  ];
  return (
    <Fold title="More of the format" isSet={rare.some((one) => one !== undefined)}>
      <SimpleGrid cols={2} spacing="xs" verticalSpacing={6}>
        {format.kind === 'delimited' && (
          <>
            <SettingInput
              label="Another delimiter"
              placeholder="Such as ||"
              rule={shape.delimiter}
              value={own}
              onCommit={(typed) => set({ delimiter: typed })}
            />
            <SettingInput
              label="Escape character"
              placeholder="None"
              rule={shape.escape}
              value={escaper}
              onCommit={(typed) => set({ escape: typed })}
            />
            <Choice
              label="Quotes around"
              choices={QUOTINGS}
              value={node.quoting}
              onChange={(quoting) => editor.set(node, { quoting })}
            />
          </>
        )}
        {format.lineEnd === 'none' && (
          <SettingInput
            label="Blanks after a record"
            placeholder="0"
            read={Number}
            rule={shape.recordGap}
            value={recordGap}
            onCommit={(typed) => set({ recordGap: typed })}
          />
        )}
        <SettingInput
          label="Text for NULL"
          placeholder="Nothing"
          rule={shape.nullText}
          value={nullText}
          onCommit={(typed) => set({ nullText: typed })}
        />
        <Choice
          label="Thousands"
          choices={THOUSANDS}
          value={thousands}
          onChange={(chosen) => set({ thousands: chosen })}
        />
      </SimpleGrid>
      {format.kind === 'fixed' && nullText !== undefined && (
        <Flag
          label="Write the text for NULL once"
          description="Otherwise it is repeated to fill the field."
          value={format.nullOnce}
          onChange={(isOn) => set({ nullOnce: isOn })}
        />
      )}
      {encoding.startsWith('utf') && (
        <Switch
          label="Byte-order mark"
          description="Excel needs it to open UTF-8."
          checked={hasByteOrderMark(format)}
          onChange={(event) => set({ byteOrderMark: event.target.checked })}
        />
      )}
      {hasHeader(format) && (
        <Option
          node={node}
          setting="hashHeader"
          label="Start the header with #"
          description="As PowerCenter does."
        />
      )}
    </Fold>
  );
}
