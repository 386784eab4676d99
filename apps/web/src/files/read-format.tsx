import { Button, Select, SimpleGrid, Switch } from '@mantine/core';
import {
  ENCODINGS,
  FORMAT_KINDS,
  FORMAT_LABELS,
  type FormatKind,
  fileFormatSchema,
  hasHeader,
  QUOTED_EMPTIES,
} from '@rowloom/mapping';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '../api.ts';
import { useProblems } from '../designer/editor.ts';
import { DraftAutocomplete, Fold, Section, useDraft } from '../designer/inspector/inputs.tsx';
import { FileColumns, FileNameSwitch } from './file-columns.tsx';
import { OpenChoice, SpellingChoices } from './format-choices.tsx';
import { SettingInput } from './setting-inputs.tsx';
import { type FormatEdits, type ReadNode, useFileFormat } from './use-file-format.ts';

const { shape: RULES } = fileFormatSchema;
const DELIMITERS = { Comma: ',', Semicolon: ';', Tab: '\t', Bar: '|', Blank: ' ' };
const QUOTES = { Double: '"', Single: "'", None: '' };

interface SignProps {
  readonly label: string;
  readonly setting: 'delimiter' | 'quote';
  readonly usual: Readonly<Record<string, string>>;
  readonly edits: FormatEdits;
}

/** One of the usual signs by its name, or any other as it is typed. The first is the default. */
function SignField({ label, setting, usual, edits }: SignProps): ReactNode {
  const signs = new Map(Object.entries(usual));
  const value = edits.format[setting] ?? Object.values(usual)[0] ?? '';
  const draft = useDraft(
    [...signs].find(([, sign]) => sign === value)?.[0] ?? value,
    (text) => RULES[setting].safeParse(signs.get(text) ?? text).error?.issues[0]?.message,
    (text) => edits.reshape({ [setting]: signs.get(text) ?? text }),
  );
  return (
    <DraftAutocomplete
      label={label}
      data={[...signs.keys()]}
      filter={({ options }) => options}
      draft={draft}
      error={draft.problem}
    />
  );
}

function SheetField({
  node: { connection, table },
  edits,
}: {
  node: ReadNode;
  edits: FormatEdits;
}): ReactNode {
  const { list, sheet } = edits.format;
  const { data } = useQuery(
    trpc.catalogue.describe.queryOptions({ connection, table, format: { kind: 'excel', list } }),
  );
  const sheets = new Set([...(data?.file?.sheets ?? []), ...(sheet ? [sheet] : [])]);
  return (
    <OpenChoice
      label="Sheet"
      values={[...sheets]}
      value={sheet}
      onChange={(chosen) => edits.reshape({ sheet: chosen })}
    />
  );
}

const ROW_SWITCHES: readonly {
  readonly setting: 'padShortRows' | 'cutLongRows' | 'keepEmptyRows' | 'exactEncoding';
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
];

function RareSettings({ node, edits }: { node: ReadNode; edits: FormatEdits }): ReactNode {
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
          <Switch
            key={setting}
            label={label}
            description={description}
            checked={format[setting] === true}
            onChange={(event) => set({ [setting]: event.target.checked || undefined })}
          />
        ),
      )}
      {kind !== 'fixed' && kind !== 'parquet' && (
        <Switch
          label="Numbers may start with zeros"
          description="007 is the number 7. Otherwise it is a bad row in a port of numbers."
          checked={format.leadingZeros === true}
          onChange={(event) => set({ leadingZeros: event.target.checked || undefined })}
        />
      )}
      <Switch
        label="File list"
        description="The file names the files to read, one on each line."
        checked={list === true}
        onChange={(event) => reshape({ list: event.target.checked || undefined })}
      />
      {list && (
        <Switch
          label="Ignore the folders in the list"
          description="Each file is looked for by its name alone."
          checked={format.listedByName === true}
          onChange={(event) => reshape({ listedByName: event.target.checked || undefined })}
        />
      )}
      <FileNameSwitch node={node} />
    </Fold>
  );
}

/** How a source or a lookup reads its file. The preview below shows what comes of it. */
export function ReadFormat({ node }: { node: ReadNode }): ReactNode {
  const edits = useFileFormat(node);
  const { format, set, reshape } = edits;
  const { kind } = format;
  const again = (
    <Button variant="subtle" size="compact-xs" onClick={edits.proposeAgain}>
      Propose the columns again
    </Button>
  );
  return (
    <Section title="Format" actions={again}>
      <Select
        label="Kind of file"
        data={FORMAT_KINDS.map((value) => ({ value, label: FORMAT_LABELS[value] }))}
        value={kind}
        error={useProblems(node, 'format')[0]?.message}
        onChange={(chosen) => reshape({ kind: FORMAT_KINDS.find((one) => one === chosen) ?? kind })}
      />
      {kind === 'excel' && <SheetField node={node} edits={edits} />}
      {kind !== 'parquet' && (
        <SimpleGrid cols={2} spacing="xs" verticalSpacing="xs">
          {kind === 'delimited' && (
            <>
              <SignField label="Delimiter" setting="delimiter" usual={DELIMITERS} edits={edits} />
              <SignField label="Quote" setting="quote" usual={QUOTES} edits={edits} />
            </>
          )}
          <SpellingChoices format={format} onChange={set} />
        </SimpleGrid>
      )}
      {(kind === 'delimited' || kind === 'fixed' || kind === 'excel') && (
        <Switch
          label="A header has the names of the columns"
          checked={hasHeader(format)}
          onChange={(event) => reshape({ header: event.target.checked })}
        />
      )}
      <RareSettings node={node} edits={edits} />
      <FileColumns node={node} isFixed={kind === 'fixed'} />
    </Section>
  );
}
