import { Badge, Group, Loader, Menu } from '@mantine/core';
import { hasPassed } from '@rowloom/mapping';
import {
  IconCircleCheck,
  IconCircleDashed,
  IconCircleX,
  IconFlask,
  IconPlus,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useAnalysed, useEditor, useView } from '../designer/editor.ts';
import { ItemMenu } from '../shell/item-menu.tsx';
import { IconButton, Placeholder, SmallButton } from '../shell/parts.tsx';
import { SaveAsTest } from './save-as-test.tsx';
import { TestDetail } from './test-detail.tsx';
import { askToCreate, askToDelete, askToRename } from './test-dialogs.tsx';
import { taskOfTests, useTestRunner, useTestRuns, useTests } from './test-runs.ts';
import './tests.css';

function TestSign({ name }: { name: string }): ReactNode {
  const run = useTestRuns()(name);
  if (!run) return <IconCircleDashed size={15} title="not run" />;
  if (!run.result) return <Loader size={15} />;
  return hasPassed(run.result) ? (
    <IconCircleCheck size={15} color="var(--insert)" title="passed" />
  ) : (
    <IconCircleX size={15} color="var(--danger)" title="failed" />
  );
}

function TestItem({ name, isShown }: { name: string; isShown: boolean }): ReactNode {
  const editor = useEditor();
  return (
    <li className="item">
      <button
        type="button"
        className="item-main"
        aria-current={isShown ? 'page' : undefined}
        onClick={() => editor.view.setState({ test: name })}
      >
        <TestSign name={name} />
        <span className="clipped">{name}</span>
      </button>
      <ItemMenu subject={name}>
        <Menu.Item onClick={() => askToRename(editor, name)}>Rename</Menu.Item>
        <Menu.Item color="red" onClick={() => askToDelete(name)}>
          Delete
        </Menu.Item>
      </ItemMenu>
    </li>
  );
}

/** The number of the mapping's tests or, once some have failed, of those. */
export function TestsBadge(): ReactNode {
  const [tests, runOf] = [useTests(), useTestRuns()];
  const results = tests.flatMap(({ name }) => runOf(name)?.result ?? []);
  const failed = results.filter((result) => !hasPassed(result)).length;
  const unlessFailed = results.length === tests.length ? 'green' : 'gray';
  return (
    tests.length > 0 && (
      <Badge size="xs" variant="light" color={failed > 0 ? 'red' : unlessFailed}>
        {failed || tests.length}
      </Badge>
    )
  );
}

export function TestsPanel(): ReactNode {
  const editor = useEditor();
  const { use } = useAnalysed();
  const names = useTests().map(({ name }) => name);
  const { run, isRunning } = useTestRunner();
  const chosen = useView((view) => view.test);
  const shown = names.find((name) => name === chosen) ?? names[0];
  const create = (): void => askToCreate(editor, taskOfTests(use));
  if (shown === undefined) {
    const actions = (
      <Group gap="xs">
        <SaveAsTest />
        <SmallButton onClick={create}>New test</SmallButton>
      </Group>
    );
    return (
      <Placeholder icon={IconFlask} action={actions}>
        A test runs this mapping on given rows, with no database, and compares its targets with the
        rows that you expect. Save the real rows of the preview as one, or type your own.
      </Placeholder>
    );
  }
  return (
    <div className="tests">
      <div className="test-list">
        <div className="strip">
          <SmallButton disabled={isRunning} onClick={() => run(names)}>
            Run all tests
          </SmallButton>
          <span style={{ flex: 1 }} />
          <IconButton icon={IconPlus} label="New test" onClick={create} />
        </div>
        <ul aria-label="Tests">
          {names.map((name) => (
            <TestItem key={name} name={name} isShown={name === shown} />
          ))}
        </ul>
      </div>
      <div className="test-detail">
        <TestDetail key={shown} name={shown} />
      </div>
    </div>
  );
}
