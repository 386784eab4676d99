import { Tooltip } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { CAPTURE_LIMITS } from '@rowloom/mapping';
import { countOf, formatCount } from '@rowloom/values';
import { IconFlask } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { client } from '../api.ts';
import { useAnalysed, useEditor } from '../designer/editor.ts';
import { SmallButton } from '../shell/parts.tsx';
import { OnlyFor } from '../team/rights.tsx';
import { refreshTests, taskOfTests, useTestRunner } from './test-runs.ts';
import './tests.css';

const { source, table } = CAPTURE_LIMITS;
const EXPLANATION = `Saves this preview as a test. That copies real rows into a project file: the first ${source} of each source, and up to ${formatCount(table)} of each lookup and target.`;

export function SaveAsTest(): ReactNode {
  const editor = useEditor();
  const { graph, use } = useAnalysed();
  const { run } = useTestRunner();
  const as = taskOfTests(use);
  const { mutate, isPending } = useMutation({
    mutationFn: () => client.tests.capture.mutate({ name: editor.name, mapping: graph, as }),
    async onSuccess({ name, rows, notes }) {
      const warning = `It holds ${countOf(rows, 'real row')}. Look at them before you commit the file.`;
      const message = [warning, ...notes].join(' ');
      notifications.show({ title: `Saved tests/${name}.json`, message, autoClose: 12_000 });
      await refreshTests();
      editor.view.setState({ tab: 'tests', test: name });
      run([name]);
    },
  });
  return (
    <OnlyFor least="designer">
      <Tooltip label={EXPLANATION} multiline w={280}>
        <SmallButton
          className="save-as-test"
          aria-label="Save as test"
          leftSection={<IconFlask size={13} />}
          loading={isPending}
          onClick={() => mutate()}
        >
          Save as test
        </SmallButton>
      </Tooltip>
    </OnlyFor>
  );
}
