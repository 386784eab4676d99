import { Button, Select, SimpleGrid, Switch } from '@mantine/core';
import { FORMAT_KINDS, FORMAT_LABELS, fileFormatSchema, hasHeader } from '@rowloom/mapping';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '../api.ts';
import { useProblems } from '../designer/editor.ts';
import { DraftAutocomplete, useDraft } from '../fields/draft.tsx';
import { Section } from '../fields/section.tsx';
import { OnlyFor } from '../team/rights.tsx';
import { FileColumns } from './file-columns.tsx';
import { OpenChoice, SpellingChoices } from './format-choices.tsx';
import { RareSettings } from './rare-settings.tsx';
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

/** How a source or a lookup reads its file. The preview below shows what comes of it. */
export function ReadFormat({ node }: { node: ReadNode }): ReactNode {
  const edits = useFileFormat(node);
  const { format, set, reshape } = edits;
  const { kind } = format;
  const again = (
    <OnlyFor least="designer">
      <Button variant="subtle" size="compact-xs" onClick={edits.proposeAgain}>
        Propose the columns again
      </Button>
    </OnlyFor>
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
