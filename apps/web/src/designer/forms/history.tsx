import { Button, Input, Switch, TextInput } from '@mantine/core';
import {
  CURRENT_VALUE,
  HISTORY_PORTS,
  type HistoryPort,
  type HistorySetting,
  isSameTable,
  type TargetNode,
} from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { Fold } from '../../fields/section.tsx';
import { useAnalysed, useEditor } from '../editor.ts';
import { PortPicker, PortSelect } from '../inspector/port-select.tsx';
import { Option } from './option.tsx';

const LABELS: Record<HistoryPort, string> = {
  surrogateKey: 'Surrogate key',
  validFrom: 'Valid from',
  validTo: 'Valid to',
  currentFlag: 'Current flag',
  version: 'Version number',
};

/** The values that go with a column, and mean nothing without it. */
const VALUES: Partial<
  Record<HistoryPort, { setting: 'openEnd' | 'currentValue'; label: string; usual: string }>
> = {
  validTo: { setting: 'openEnd', label: 'End of a current version', usual: 'NULL' },
  currentFlag: {
    setting: 'currentValue',
    label: 'Flag of a current version',
    usual: CURRENT_VALUE,
  },
};

interface ColumnsProps {
  readonly node: TargetNode;
  readonly history: HistorySetting;
}

function RoleFields({ node, history, use }: ColumnsProps & { use: HistoryPort }): ReactNode {
  const editor = useEditor();
  const value = VALUES[use];
  const set = (changed: Partial<HistorySetting>, field?: string): void =>
    editor.set(node, { history: { ...history, ...changed } }, field);
  const choose = (port: string): void =>
    set({ [use]: port || undefined, ...(value && !port && { [value.setting]: undefined }) });
  return (
    <>
      <Input.Wrapper label={LABELS[use]} labelElement="div" size="xs">
        <PortSelect
          label={LABELS[use]}
          placeholder="None"
          clearable
          ports={node.columns}
          value={history[use] ?? ''}
          onChange={choose}
        />
      </Input.Wrapper>
      {value && (history[use] ?? history[value.setting]) !== undefined && (
        <TextInput
          label={value.label}
          placeholder={value.usual}
          value={history[value.setting] ?? ''}
          onChange={({ target }) =>
            set({ [value.setting]: target.value || undefined }, value.setting)
          }
        />
      )}
    </>
  );
}

function HistoryColumns({ node, history }: ColumnsProps): ReactNode {
  const editor = useEditor();
  return (
    <>
      <Input.Wrapper label="Business key" labelElement="div" size="xs">
        <PortPicker
          label="Business key"
          placeholder="Choose its columns"
          ports={node.columns}
          value={history.key}
          onChange={(key) => editor.set(node, { history: { ...history, key } })}
        />
      </Input.Wrapper>
      {HISTORY_PORTS.map((use) => (
        <RoleFields key={use} node={node} history={history} use={use} />
      ))}
    </>
  );
}

export function HistoryFields({ node }: { node: TargetNode }): ReactNode {
  const editor = useEditor();
  const { history, retires } = node;
  const keeper = useAnalysed().graph.nodes.find(
    (one) => one.kind === 'target' && one.history && isSameTable(one, node),
  );
  return (
    <Fold title="History" isSet={history !== undefined || retires === true}>
      {keeper && !history ? (
        <Button variant="default" size="xs" onClick={() => editor.select({ nodes: [keeper.name] })}>
          Checked as {keeper.name} says
        </Button>
      ) : (
        <Switch
          label="Check before commit"
          description="One current row for each key, no overlapping or negative ranges, and unique surrogate keys."
          checked={history !== undefined}
          onChange={({ target }) =>
            editor.set(node, { history: target.checked ? { key: [] } : undefined })
          }
        />
      )}
      {history && <HistoryColumns node={node} history={history} />}
      <Option
        node={node}
        setting="retires"
        label="Retires keys"
        description="Its updates close keys that have left the source, so the guard counts them as deletes."
      />
    </Fold>
  );
}
