import { Select } from '@mantine/core';
import {
  addJoin,
  columnsBefore,
  columnsOfTable,
  type Join,
  joinName,
  nameProblem,
  nameSchema,
  newJoin,
  removeJoin,
  renameJoin,
  type SourceNode,
  TABLE_JOIN_TYPES,
  type TableColumn,
  tableLabel,
} from '@rowloom/mapping';
import { IconX } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { AddButton, EditButton } from '../../fields/buttons.tsx';
import { NameInput } from '../../fields/name-input.tsx';
import { Section } from '../../fields/section.tsx';
import { OnlyFor } from '../../team/rights.tsx';
import { assignAt, useEditor, useProblems } from '../editor.ts';
import { useNameParameters, useTableChoices } from '../inspector/table-fields.tsx';
import { useShapes } from '../inspector/use-read-columns.ts';

const PAIR = {
  display: 'grid',
  gridTemplateColumns: '1fr 10px 1fr 22px',
  gap: 4,
  alignItems: 'center',
};

interface ColumnPickerProps {
  readonly label: string;
  readonly columns: readonly TableColumn[];
  readonly value: string;
  onChange(port: string): void;
}

function ColumnPicker({ label, columns, value, onChange }: ColumnPickerProps): ReactNode {
  return (
    <Select
      aria-label={label}
      classNames={{ input: 'mono', option: 'mono' }}
      comboboxProps={{ width: 200, position: 'bottom-start', keepMounted: false }}
      rightSection={null}
      searchable
      placeholder="column"
      data={[...new Set(columns.map(({ name }) => name))]}
      value={value || null}
      onChange={(port) => port && onChange(port)}
    />
  );
}

function JoinFields({
  node,
  join,
  index,
}: {
  node: SourceNode;
  join: Join;
  index: number;
}): ReactNode {
  const editor = useEditor();
  const name = joinName(join);
  const others = [node.table, ...(node.joins ?? []).toSpliced(index, 1).map(joinName)];
  const set = (changed: Partial<Join>): void =>
    editor.editNode(node, ({ joins = [] }) => assignAt(joins, index, changed));
  const kept: Record<Join['type'], string> = {
    inner: `Only rows with a match in ${name}`,
    left: `Also rows with no match in ${name}`,
  };
  return (
    <fieldset className="formula" aria-label={`Join of ${name}`} style={{ margin: 0, minWidth: 0 }}>
      <div style={{ ...PAIR, gridTemplateColumns: 'minmax(0, auto) auto minmax(90px, 1fr) 22px' }}>
        <span className="mono clipped" title={tableLabel(join)}>
          {tableLabel(join)}
        </span>
        <span className="hint">as</span>
        <NameInput
          label={`Name of the table ${name}`}
          value={name}
          check={(typed) => nameProblem(nameSchema, typed, others)}
          onCommit={(typed) => editor.editNode(node, (draft) => renameJoin(draft, index, typed))}
        />
        <EditButton
          icon={IconX}
          label={`Remove the table ${name}`}
          onClick={() =>
            editor.editNode(node, (draft, mapping) => removeJoin(mapping, draft, index))
          }
        />
      </div>
      <Select
        aria-label={`Rows kept by ${name}`}
        data={TABLE_JOIN_TYPES.map((value) => ({ value, label: kept[value] }))}
        value={join.type}
        onChange={(type) => type && set({ type })}
      />
      {[...join.on.entries()].map(([at, pair]) => (
        <div key={at} style={PAIR}>
          <ColumnPicker
            label={`Earlier column ${at + 1} for ${name}`}
            columns={columnsBefore(node, index)}
            value={pair.left}
            onChange={(left) => set({ on: join.on.with(at, { ...pair, left }) })}
          />
          =
          <ColumnPicker
            label={`Column ${at + 1} of ${name}`}
            columns={columnsOfTable(node.columns, name)}
            value={pair.right}
            onChange={(right) => set({ on: join.on.with(at, { ...pair, right }) })}
          />
          <EditButton
            icon={IconX}
            label={`Remove pair ${at + 1} of ${name}`}
            onClick={() => set({ on: join.on.toSpliced(at, 1) })}
          />
        </div>
      ))}
      <div>
        <AddButton
          label="Add pair"
          onClick={() => set({ on: [...join.on, { left: '', right: '' }] })}
        />
      </div>
    </fieldset>
  );
}

export function JoinedTables({ node }: { node: SourceNode }): ReactNode {
  const editor = useEditor();
  const shapesOf = useShapes();
  const { labels, addressOf } = useTableChoices(node);
  const { joins = [] } = node;
  const adding = useMutation({
    async mutationFn(text: string) {
      const join = newJoin(node, addressOf(text));
      const shapes = await shapesOf({ ...node, joins: [...joins, join] });
      editor.editNode(node, (draft, mapping) => addJoin(mapping, draft, join, shapes));
    },
  });
  const parameters = useNameParameters();
  const [problem] = useProblems(node, 'joins');
  return (
    <Section title="Joined tables">
      {[...joins.entries()].map(([index, join]) => (
        <JoinFields key={index} node={node} join={join} index={index} />
      ))}
      {problem && (
        <span
          className="hint"
          role="alert"
          style={{ color: `var(--${problem.severity === 'error' ? 'danger' : 'caution'})` }}
        >
          {problem.message}
        </span>
      )}
      <OnlyFor least="designer">
        <Select
          aria-label="Join a table"
          placeholder="Join a table of this connection"
          searchable
          disabled={node.table === '' || node.sql !== undefined || adding.isPending}
          limit={100}
          data={[...new Set([...labels, ...parameters])]}
          value={null}
          onChange={(table) => table && adding.mutate(table)}
        />
      </OnlyFor>
    </Section>
  );
}
