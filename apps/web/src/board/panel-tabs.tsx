import { Badge, Tabs } from '@mantine/core';
import { type Diagnostic, describeDiagnostic, isError, needsAttention } from '@rowloom/values';
import { IconCircleCheck } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Placeholder, SEVERITIES } from '../shell/parts.tsx';

const MOST_PROBLEMS = 200;

export interface PanelTab<Name> {
  readonly name: Name;
  readonly label: string;
  readonly badge?: ReactNode;
  content(): ReactNode;
}

interface PanelTabsProps<Name> {
  readonly tabs: readonly PanelTab<Name>[];
  readonly shown: Name;
  onShow(name: Name): void;
}

export function PanelTabs<Name extends string>({
  tabs,
  shown,
  onShow,
}: PanelTabsProps<Name>): ReactNode {
  return (
    <Tabs
      className="panel-tabs"
      value={shown}
      onChange={(value) => onShow(tabs.find(({ name }) => name === value)?.name ?? shown)}
    >
      <Tabs.List>
        {tabs.map(({ name, label, badge }) => (
          <Tabs.Tab key={name} value={name} rightSection={badge}>
            {label}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      <Tabs.Panel value={shown}>{tabs.find(({ name }) => name === shown)?.content()}</Tabs.Panel>
    </Tabs>
  );
}

export function problemsTab(
  diagnostics: readonly Diagnostic[],
  onShow: (problem: Diagnostic) => void,
  actionsOf?: (problem: Diagnostic) => ReactNode,
): PanelTab<'problems'> {
  const unlessError = diagnostics.some(needsAttention) ? 'yellow' : 'gray';
  const badge = diagnostics.length > 0 && (
    <Badge size="xs" variant="light" color={diagnostics.some(isError) ? 'red' : unlessError}>
      {diagnostics.length}
    </Badge>
  );
  const row = (problem: Diagnostic, position: number): ReactNode => {
    const { Icon, colour } = SEVERITIES[problem.severity];
    return (
      <li key={position} className="item" style={{ gap: 4 }}>
        <button
          type="button"
          className="item-main"
          style={{ height: 'auto', paddingBlock: 4 }}
          onClick={() => onShow(problem)}
        >
          <Icon size={15} color={colour} title={problem.severity} />
          {describeDiagnostic(problem)}
        </button>
        {actionsOf?.(problem)}
      </li>
    );
  };
  const content = (): ReactNode =>
    diagnostics.length === 0 ? (
      <Placeholder icon={IconCircleCheck}>No problems.</Placeholder>
    ) : (
      <ul aria-label="Problems" style={{ margin: 0, padding: 6, overflow: 'auto' }}>
        {diagnostics
          .toSorted((a, b) => Number(isError(b)) - Number(isError(a)))
          .slice(0, MOST_PROBLEMS)
          .map(row)}
      </ul>
    );
  return { name: 'problems', label: 'Problems', badge, content };
}
