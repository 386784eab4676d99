import { Select, Switch } from '@mantine/core';
import {
  freeName,
  LOOKUP_OPERATORS,
  type LookupCondition,
  type LookupNode,
  parseEnd,
  portNames,
  setConditions,
  setUnconnected,
} from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { AddButton } from '../../fields/buttons.tsx';
import { Section } from '../../fields/section.tsx';
import { openDialog } from '../../shell/dialogs.tsx';
import { Confirm } from '../../shell/parts.tsx';
import { useAnalysed, useEditor } from '../editor.ts';
import { Columns } from '../inspector/columns.tsx';
import { ItemRows, type SetItem } from '../inspector/item-rows.tsx';
import { COMPACT, namesOf, PortSelect } from '../inspector/port-select.tsx';
import { FilterField, ReadFields } from '../inspector/read-fields.tsx';
import { DynamicFields } from './dynamic-lookup.tsx';
import { Option } from './option.tsx';

const POLICIES: { value: LookupNode['onMultiple']; label: string }[] = [
  { value: 'error', label: 'Report an error' },
  { value: 'first', label: 'Use the first' },
  { value: 'last', label: 'Use the last' },
  { value: 'any', label: 'Use any' },
  { value: 'all', label: 'Return all matches' },
];

function isOrdered(policy: LookupNode['onMultiple']): boolean {
  return policy !== 'error' && policy !== 'any';
}

function Conditions({ node }: { node: LookupNode }): ReactNode {
  const editor = useEditor();
  const row = (
    condition: LookupCondition,
    set: SetItem<LookupCondition>,
    which: string,
  ): ReactNode => (
    <>
      <PortSelect
        label={`Column of ${which}`}
        placeholder="column"
        ports={node.columns}
        value={condition.column}
        onChange={(column) => set({ column })}
      />
      <Select
        {...COMPACT}
        comboboxProps={{ ...COMPACT.comboboxProps, width: 60 }}
        aria-label={`Operator of ${which}`}
        data={LOOKUP_OPERATORS}
        value={condition.operator}
        onChange={(operator) => operator && set({ operator })}
      />
      <PortSelect
        label={`Input of ${which}`}
        placeholder="input"
        ports={node.inputs}
        value={condition.input}
        onChange={(input) => set({ input })}
      />
    </>
  );
  return (
    <ItemRows
      noun="condition"
      columns="1fr 38px 1fr"
      items={node.conditions}
      render={row}
      onChange={(conditions) => editor.editNode(node, (draft) => setConditions(draft, conditions))}
    />
  );
}

function CallFields({ node }: { node: LookupNode }): ReactNode {
  const editor = useEditor();
  const { returns } = node;
  const isWired = useAnalysed().graph.links.some(({ from, to }) =>
    [from, to].some((end) => parseEnd(end).node === node.name),
  );
  const set = (unconnected: boolean): void =>
    editor.editNode(node, (draft, mapping) => setUnconnected(mapping, draft, unconnected));
  const confirm = (): void =>
    openDialog((close) => (
      <Confirm
        title={`Make ${node.name} unconnected`}
        verb="Remove its wires"
        onConfirm={() => set(true)}
        onClose={close}
      >
        Its wires go, and so do the inputs that no condition uses. Undo brings them back.
      </Confirm>
    ));
  return (
    <>
      <Switch
        label="Unconnected"
        description={`It has no wires. Expressions call it as :LKP.${node.name}(…).`}
        checked={returns !== undefined}
        onChange={({ target }) => (target.checked && isWired ? confirm() : set(target.checked))}
      />
      {returns !== undefined && (
        <Select
          label="A call returns"
          searchable
          data={namesOf(node.columns)}
          value={returns || null}
          onChange={(column) => column && editor.set(node, { returns: column })}
        />
      )}
    </>
  );
}

export function LookupForm({ node }: { node: LookupNode }): ReactNode {
  const editor = useEditor();
  const add = (): void =>
    editor.editNode(node, ({ conditions, inputs, returns }) => {
      // No wire brings inputs to an unconnected lookup, so each condition comes with an argument.
      const input = returns === undefined ? '' : freeName('argument', portNames(node));
      if (input) inputs.push({ name: input });
      conditions.push({ column: '', operator: '=', input });
    });
  const givesOneRow = node.returns !== undefined || node.dynamic !== undefined;
  return (
    <>
      <ReadFields node={node} />
      <CallFields node={node} />
      <Section title="Conditions" actions={<AddButton label="Add condition" onClick={add} />}>
        <Conditions node={node} />
        <Select
          label="When several rows match"
          description={
            node.onMultiple === 'all' &&
            'One row comes out for each match, and one with NULLs or defaults if there is none.'
          }
          inputWrapperOrder={['label', 'input', 'description']}
          data={POLICIES.map((one) => ({ ...one, disabled: one.value === 'all' && givesOneRow }))}
          value={node.onMultiple}
          onChange={(onMultiple) =>
            onMultiple &&
            editor.set(node, {
              onMultiple,
              orderBy: isOrdered(onMultiple) ? node.orderBy : undefined,
            })
          }
        />
        {isOrdered(node.onMultiple) && (
          <Select
            label="In ascending order of"
            placeholder="The condition columns, then the others"
            clearable
            searchable
            data={namesOf(node.columns)}
            value={node.orderBy ?? null}
            onChange={(column) => editor.set(node, { orderBy: column ?? undefined })}
          />
        )}
        <Option
          node={node}
          setting="ignoreCase"
          label="Ignore case"
          description="Text is compared as if it were in capitals. The whole table is read."
        />
        {(!givesOneRow || node.fitColumns) && (
          <Option
            node={node}
            setting="fitColumns"
            label="Convert the columns"
            description="To the types of their inputs, before they are compared. This may round them."
          />
        )}
      </Section>
      {node.returns === undefined && <DynamicFields node={node} />}
      <FilterField node={node} />
      <Columns node={node} />
    </>
  );
}
