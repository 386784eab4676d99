import {
  isTableNode,
  type RunReport,
  removeBrokenLinks,
  storedFormOf,
  type TableNode,
} from '@rowloom/mapping';
import type { Diagnostic } from '@rowloom/values';
import { IconPlayerPlay, IconTable } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { type PanelTab, PanelTabs, problemsTab } from '../../board/panel-tabs.tsx';
import { useCommands } from '../../commands/registry.ts';
import { TableRows } from '../../rows/table-rows.tsx';
import { RunDetail } from '../../runs/run-detail.tsx';
import { Placeholder, SmallButton } from '../../shell/parts.tsx';
import { may, OnlyFor } from '../../team/rights.tsx';
import { TestsBadge, TestsPanel } from '../../tests/tests-panel.tsx';
import { FixButtons } from '../code/fix-buttons.tsx';
import { type DataTab, useAnalysed, useEditor, useFix, useView } from '../editor.ts';
import { NodeSql } from './node-sql.tsx';
import { PreviewRows, type PreviewRowsProps } from './preview-rows.tsx';

function ProblemActions({ problem }: { problem: Diagnostic }): ReactNode {
  const editor = useEditor();
  const { project } = useAnalysed();
  const mend = (): void => editor.edit((mapping) => removeBrokenLinks(mapping, project));
  return (
    <>
      <FixButtons problem={problem} onFix={useFix()} />
      {problem.code === 'dangling-link' && (
        <OnlyFor least="designer">
          <SmallButton onClick={mend}>Remove broken links</SmallButton>
        </OnlyFor>
      )}
    </>
  );
}

/** The table of the selected node or, failing that, of the first target. */
function ShownTable(): ReactNode {
  const { nodes, edge } = useView((view) => view.selection);
  const { analysis } = useAnalysed();
  const tables = [...analysis.nodes.values()]
    .map(({ bound }) => bound)
    .filter(isTableNode)
    .filter((node) => node.connection && node.table && !('sql' in node && node.sql !== undefined));
  const shown: TableNode | undefined =
    tables.find(({ name }) => name === (nodes[0] ?? edge?.to.node)) ??
    tables.find(({ kind }) => kind === 'target');
  return shown ? (
    <TableRows
      key={shown.name}
      connection={shown.connection}
      schema={shown.schema}
      table={shown.table}
      {...(analysis.nodes.get(shown.name)?.connection?.kind === 'file' && storedFormOf(shown))}
    />
  ) : (
    <Placeholder icon={IconTable}>
      Select a source, a lookup or a target to see what its table holds.
    </Placeholder>
  );
}

export function DataPanel({
  latest,
  ...previewProps
}: PreviewRowsProps & { latest?: RunReport }): ReactNode {
  const editor = useEditor();
  const { diagnostics } = useAnalysed();
  const show = (place: Diagnostic): void => editor.show(place);
  const lastRun = (): ReactNode =>
    latest ? (
      <RunDetail
        run={latest}
        focus={latest.tasks.findLast(({ mapping }) => mapping === editor.name)?.name}
        onShow={(task) => task.mapping === editor.name && task.error && show(task.error)}
      />
    ) : (
      <Placeholder icon={IconPlayerPlay}>This mapping has not run yet.</Placeholder>
    );
  const table = { name: 'table', label: 'Table rows', content: () => <ShownTable /> } as const;
  const tabs: PanelTab<DataTab>[] = [
    { name: 'preview', label: 'Preview', content: () => <PreviewRows {...previewProps} /> },
    ...(may('designer') ? [table] : []),
    { name: 'sql', label: 'SQL', content: () => <NodeSql state={previewProps.preview} /> },
    problemsTab(diagnostics, show, (problem) => <ProblemActions problem={problem} />),
  ];
  if (editor.kind === 'mapping')
    tabs.push(
      { name: 'tests', label: 'Tests', badge: <TestsBadge />, content: () => <TestsPanel /> },
      { name: 'run', label: 'Last run', content: lastRun },
    );
  useCommands([
    ...tabs.map(({ name: tab, label }, at) => ({
      group: 'Rows',
      label: `Show ${label}`,
      keys: [`alt+${at + 1}`],
      whileTyping: true,
      run: () => editor.view.setState({ tab }),
    })),
    { group: 'Rows', label: 'Preview again', keys: ['alt+0'], run: previewProps.preview.refresh },
  ]);
  return (
    <PanelTabs
      tabs={tabs}
      shown={useView((view) => view.tab)}
      onShow={(tab) => editor.view.setState({ tab })}
    />
  );
}
