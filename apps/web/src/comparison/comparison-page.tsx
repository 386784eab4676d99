import { Button, Group, MultiSelect, Stack, Switch } from '@mantine/core';
import { isFlat, sentencesOf } from '@rowloom/mapping';
import { IconEqual } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { describeError, queryClient, trpc } from '../api.ts';
import { FileQuestions } from '../designer/wizard/file-questions.tsx';
import {
  NO_TABLE,
  TableFields,
  type TableText,
  useChosenTable,
} from '../designer/wizard/table-choice.tsx';
import { Page } from '../shell/page.tsx';
import { Placeholder } from '../shell/parts.tsx';
import { ComparedRows } from './compared-rows.tsx';
import './comparison.css';

const SHOWN_ROWS = 1000;

interface Question {
  readonly new: TableText;
  readonly old: TableText;
  readonly key: string[];
  readonly ignore: string[];
  readonly isEmptyNull: boolean;
}

const BLANK: Question = { new: NO_TABLE, old: NO_TABLE, key: [], ignore: [], isEmptyNull: false };

function Side({
  name,
  value,
  isText,
  onChange,
}: {
  name: string;
  /** Its values are compared as they are spelled. */
  isText: boolean;
  value: TableText;
  onChange(value: TableText): void;
}): ReactNode {
  const { file } = useChosenTable(value, true).shape ?? {};
  const { format = {} } = value;
  return (
    <Stack gap="xs">
      <TableFields
        name={name}
        takesFolders
        value={value}
        onChange={(chosen) => onChange({ ...chosen, format: undefined })}
      />
      {file && (
        <FileQuestions
          file={isText ? { ...file, doubt: undefined } : file}
          format={format}
          onChange={(changed) => onChange({ ...value, format: { ...format, ...changed } })}
        />
      )}
    </Stack>
  );
}

export function ComparisonPage(): ReactNode {
  const [question, setQuestion] = useState(BLANK);
  const [fresh, old] = [useChosenTable(question.new, true), useChosenTable(question.old, true)];
  const isText = [fresh, old].every(({ shape }) => shape?.file && isFlat(shape.file.settings.kind));
  const names = [
    ...new Set([...fresh.columns, ...old.columns, ...question.key, ...question.ignore]),
  ];
  const { mutate, reset, data, error, isPending } = useMutation({
    mutationFn: () =>
      queryClient.fetchQuery(
        trpc.catalogue.compare.queryOptions(
          {
            ...question,
            new: { ...fresh.address, format: question.new.format },
            old: { ...old.address, format: question.old.format },
            key: question.key.length > 0 ? question.key : undefined,
            limit: SHOWN_ROWS,
          },
          { staleTime: 0, gcTime: 0 },
        ),
      ),
  });
  /** A verdict must not stay beside another question. */
  const change = (changed: Partial<Question>): void => {
    setQuestion({ ...question, ...changed });
    reset();
  };
  return (
    <Page title="Compare">
      <div className="comparison-form">
        <Side
          isText={isText}
          name="New"
          value={question.new}
          onChange={(value) => change({ new: value })}
        />
        <Side
          isText={isText}
          name="Old"
          value={question.old}
          onChange={(value) => change({ old: value })}
        />
        <MultiSelect
          label="Key"
          placeholder={question.key.length > 0 ? undefined : 'A primary key, or else whole rows'}
          searchable
          data={names}
          value={question.key}
          onChange={(key) => change({ key })}
        />
        <MultiSelect
          label="Ignore"
          searchable
          data={names}
          value={question.ignore}
          onChange={(ignore) => change({ ignore })}
        />
        <Group>
          <Button
            loading={isPending}
            disabled={!question.new.text || !question.old.text}
            onClick={() => mutate()}
          >
            Compare
          </Button>
          <Switch
            label="Take empty text for NULL"
            checked={question.isEmptyNull}
            onChange={(event) => change({ isEmptyNull: event.target.checked })}
          />
        </Group>
      </div>
      <output className="comparison-verdict" aria-label="Verdict">
        {data && sentencesOf(data).join(' ')}
      </output>
      {data && data.rows.length > 0 && <ComparedRows comparison={data} />}
      {!data && (
        <Placeholder icon={IconEqual}>
          {error
            ? describeError(error).replace(/ \(--.*?\)/g, '')
            : 'Choose a table or a file, and one that it should equal. Both are only read.'}
        </Placeholder>
      )}
    </Page>
  );
}
