import { Select } from '@mantine/core';
import type { ExpectedRows } from '@rowloom/mapping';
import { IconAlertCircle, IconTrash } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { describeError } from '../api.ts';
import { DocumentBanner } from '../documents/document-banner.tsx';
import { IconButton, Placeholder, SmallButton } from '../shell/parts.tsx';
import { type RowSet, rowSetsOf } from './row-sets.ts';
import { RowsEditor } from './rows-editor.tsx';
import { useTestRunner, useTestRuns } from './test-runs.ts';
import { TestVerdict } from './test-verdict.tsx';
import { useTestFile } from './use-test-file.ts';

const RESULT = 'Result';

export function TestDetail({ name }: { name: string }): ReactNode {
  const { test, document, error, tables, edit } = useTestFile(name);
  const { run, isRunning } = useTestRunner();
  const result = useTestRuns()(name)?.result;
  const [chosen, choose] = useState(RESULT);
  if (!test)
    return error ? <Placeholder icon={IconAlertCircle}>{describeError(error)}</Placeholder> : null;

  const sets = rowSetsOf(test, tables);
  const shown = sets.find(({ label }) => label === chosen);
  const options = sets.map(({ label, rows, isWritten }) => ({
    value: label,
    label: isWritten ? `${label} (${rows.rows.length})` : label,
  }));
  const start = (update: boolean): void => {
    choose(RESULT);
    run([name], update);
  };
  const write = ({ part, name: table }: RowSet, rows: ExpectedRows | undefined): void =>
    edit((draft) => {
      const { [table]: _, ...others } = draft[part] ?? {};
      draft[part] = rows ? { ...draft[part], [table]: rows } : others;
    });
  return (
    <>
      {document && (
        <DocumentBanner document={document} readError={undefined} kind="test" name={name} />
      )}
      <div className="strip">
        <Select
          aria-label="Part of the test"
          w={260}
          comboboxProps={{ width: 'max-content', position: 'bottom-start' }}
          data={[{ value: RESULT, label: RESULT }, ...options]}
          value={shown?.label ?? RESULT}
          onChange={(label) => choose(label ?? RESULT)}
        />
        {shown?.isWritten && (
          <IconButton
            icon={IconTrash}
            label="Leave this table out"
            onClick={() => write(shown, undefined)}
          />
        )}
        <span style={{ flex: 1 }} />
        {result?.canAccept && (
          <SmallButton onClick={() => start(true)}>Accept actual rows</SmallButton>
        )}
        <SmallButton disabled={isRunning} onClick={() => start(false)}>
          Run test
        </SmallButton>
      </div>
      {shown ? (
        <RowsEditor
          key={shown.label}
          label={shown.label}
          value={shown.rows}
          table={shown.table}
          isExpected={shown.part !== 'given'}
          onChange={(rows) => write(shown, rows)}
        />
      ) : (
        <TestVerdict name={name} test={test} />
      )}
    </>
  );
}
