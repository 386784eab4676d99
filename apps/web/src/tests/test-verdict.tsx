import { Loader } from '@mantine/core';
import { hasPassed, type MappingTest, quotedCell, type TestResult } from '@rowloom/mapping';
import { IconCircleCheck, IconFlask } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Banner, Placeholder, SmallButton } from '../shell/parts.tsx';
import { DifferenceGrid } from './difference-grid.tsx';
import { useTestRunner, useTestRuns } from './test-runs.ts';

/** What a test says beside its rows. */
function settingsOf(test: MappingTest): string[] {
  const values = (record: MappingTest['state'] = {}, before = ''): string[] =>
    Object.entries(record).map(([name, value]) => `${before}${name} = ${quotedCell(value)}`);
  return [
    test.as && `as ${test.as.workflow} › ${test.as.task}`,
    test.clock && `clock ${test.clock}`,
    ...values(test.parameters, '$$'),
    ...values(test.state, 'saved '),
    ...values(test.expectedState, 'then saved '),
    test.expectedFailure && `fails with ${quotedCell(test.expectedFailure)}`,
  ].filter((one) => one !== undefined);
}

function Findings({ result }: { result: TestResult }): ReactNode {
  const { status, problems, differences, notes } = result;
  const remarks = notes.map((note) => (
    <Banner key={note} severity="note">
      {note}
    </Banner>
  ));
  if (hasPassed(result))
    return (
      <>
        {remarks}
        <Placeholder icon={IconCircleCheck}>
          {status === 'updated' ? 'The test now expects the actual rows.' : 'The test passed.'}
        </Placeholder>
      </>
    );
  return (
    <>
      {problems.map((problem) => (
        <Banner key={problem} severity="error">
          {problem}
        </Banner>
      ))}
      {differences.map((one) => (
        <DifferenceGrid key={`${one.of} ${one.table}`} differences={one} />
      ))}
      {remarks}
    </>
  );
}

export function TestVerdict({ name, test }: { name: string; test: MappingTest }): ReactNode {
  const latest = useTestRuns()(name);
  const { run } = useTestRunner();
  const settings = settingsOf(test);
  const start = <SmallButton onClick={() => run([name])}>Run it now</SmallButton>;
  return (
    <>
      <div className="test-verdict">
        {latest?.result ? (
          <Findings result={latest.result} />
        ) : latest ? (
          <div className="placeholder">
            <Loader size="sm" role="img" aria-label={`Running ${name}`} />
          </div>
        ) : (
          <Placeholder icon={IconFlask} action={start}>
            {test.description ?? 'It has not run on the mapping as that is now.'}
          </Placeholder>
        )}
      </div>
      {settings.length > 0 && (
        <div className="strip test-foot hint" title={settings.join('\n')}>
          <span className="clipped">{settings.join(' · ')}</span>
        </div>
      )}
    </>
  );
}
