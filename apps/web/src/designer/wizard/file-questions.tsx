import { Group, Text } from '@mantine/core';
import type { ProposedLayout } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { type FormatProps, OpenChoice, SpellingChoices } from '../../files/format-choices.tsx';

/** Asks only what a file leaves open. The rest can be corrected on the canvas. */
export function FileQuestions({
  file,
  format,
  onChange,
}: FormatProps & { file: ProposedLayout }): ReactNode {
  const { sheets = [], doubt, settings } = file;
  return (
    <>
      {sheets.length > 1 && (
        <OpenChoice
          label="Sheet"
          values={sheets}
          value={settings.sheet}
          onChange={(sheet) => onChange({ sheet })}
        />
      )}
      {(file.isHeaderAssumed || format.header !== undefined) && (
        <OpenChoice
          label="First line"
          values={['header', 'row']}
          labels={{ header: 'A header', row: 'A row' }}
          value={format.header === undefined ? undefined : format.header ? 'header' : 'row'}
          onChange={(line) => onChange({ header: line && line === 'header' })}
        />
      )}
      {doubt && (
        <Text size="xs" c="var(--danger)">
          {doubt.replace(/ \(--.*/, '.')}
        </Text>
      )}
      {(doubt ?? format.decimal ?? format.dateOrder) && (
        <Group gap="xs" grow>
          <SpellingChoices format={format} onChange={onChange} />
        </Group>
      )}
    </>
  );
}
