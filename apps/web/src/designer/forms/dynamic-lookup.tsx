import { Button, Checkbox, Select, Switch } from '@mantine/core';
import {
  type Association,
  type DynamicSettings,
  type LookupNode,
  likelyDynamic,
  NEW_LOOKUP_ROW,
  setDynamic,
  typeOf,
  UPDATE_CONDITION,
} from '@rowloom/mapping';
import { familyOf } from '@rowloom/values';
import type { ReactNode } from 'react';
import { Flag } from '../../fields/optional.tsx';
import { Section } from '../../fields/section.tsx';
import { OnlyFor } from '../../team/rights.tsx';
import { useEditor } from '../editor.ts';
import { Formula } from '../inspector/formula.tsx';
import { LongList } from '../inspector/long-list.tsx';
import { namesOf, PortSelect } from '../inspector/port-select.tsx';

const SWITCHES = [
  [
    'insertElseUpdate',
    'Insert else update',
    'A row to insert, or without a flag, updates the cache if its key is there.',
  ],
  [
    'updateElseInsert',
    'Update else insert',
    'A row to update is inserted if its key is not there.',
  ],
  ['oldValues', 'Output old values', 'The columns give their values before the change.'],
] as const;

const IGNORED = [
  ['ignoreNull', 'Ignore NULL', 'A NULL leaves the cached value as it is.'],
  ['ignoreInComparison', 'Ignore in comparison', 'A difference in it alone is no change.'],
] as const;

interface CacheProps {
  readonly node: LookupNode;
  readonly dynamic: DynamicSettings;
  set(changed: Partial<DynamicSettings>, field?: string): void;
}

/** The columns that take no value from a condition. */
function freeColumns({ columns, conditions }: LookupNode): LookupNode['columns'] {
  return columns.filter(({ name }) => !conditions.some(({ column }) => column === name));
}

function Associations({ node, dynamic, set }: CacheProps): ReactNode {
  const { associations, generatedKey } = dynamic;
  const byColumn = new Map(associations.map((one) => [one.column, one]));
  const free = namesOf(freeColumns(node)).filter((name) => name !== generatedKey);
  const put = (changed: Association): void => {
    const all = new Map(byColumn).set(changed.column, changed);
    set({ associations: [...all.values()].filter(({ input }) => input !== '') });
  };
  const matchByName = (): void => {
    const found = likelyDynamic(node).associations.filter(
      ({ column }) => free.includes(column) && !byColumn.has(column),
    );
    set({ associations: [...associations, ...found] });
  };
  const row = (column: string): ReactNode => {
    const association = byColumn.get(column) ?? { column, input: '' };
    return (
      <div key={column} className="association">
        <span className="mono clipped" title={column}>
          {column}
        </span>
        <PortSelect
          label={`Input of ${column}`}
          placeholder="none"
          clearable
          ports={node.inputs}
          value={association.input}
          onChange={(input) => put({ ...association, input })}
        />
        {IGNORED.map(([setting, label, meaning]) => (
          <Checkbox
            key={setting}
            aria-label={`${label}: ${column}`}
            title={meaning}
            disabled={association.input === ''}
            checked={association[setting] ?? false}
            onChange={({ target }) =>
              put({ ...association, [setting]: target.checked || undefined })
            }
          />
        ))}
      </div>
    );
  };
  const match = (
    <OnlyFor least="designer">
      <Button variant="subtle" size="compact-xs" onClick={matchByName}>
        Match by name
      </Button>
    </OnlyFor>
  );
  return (
    <Section title="New values" actions={match}>
      <div className="association hint" aria-hidden>
        <span>Column</span>
        <span>Input</span>
        {IGNORED.map(([setting, label]) => (
          <span key={setting}>{label}</span>
        ))}
      </div>
      <LongList items={[...new Set([...free, ...byColumn.keys()])]} render={row} />
      <span className="hint">
        A column of a condition takes that condition's input. One with no input is NULL in a new
        row.
      </span>
    </Section>
  );
}

function CacheFields(props: CacheProps): ReactNode {
  const { node, dynamic, set } = props;
  const { generatedKey, associations, updateCondition = '' } = dynamic;
  const numbers = freeColumns(node).filter(({ type }) => familyOf(typeOf(type)) === 'number');
  return (
    <>
      <span className="hint">
        <b>{NEW_LOOKUP_ROW}</b> says what a row did to the cache: 1 inserted, 2 updated, 0 nothing.
        The table changes only if you send those rows on to a target.
      </span>
      {SWITCHES.map(([setting, label, description]) => (
        <Flag
          key={setting}
          label={label}
          description={description}
          value={dynamic[setting]}
          onChange={(isOn) => set({ [setting]: isOn })}
        />
      ))}
      <Select
        label="Generated key"
        description="A new row gets the next number above its greatest."
        placeholder="None"
        clearable
        searchable
        data={namesOf(generatedKey ? [...numbers, { name: generatedKey }] : numbers)}
        value={generatedKey ?? null}
        onChange={(key) =>
          set({
            generatedKey: key ?? undefined,
            associations: associations.filter(({ column }) => column !== key),
          })
        }
      />
      <Associations {...props} />
      <Section title="Update only where">
        <Formula
          node={node}
          field={UPDATE_CONDITION}
          label="Update condition"
          placeholder="Any compared column differs"
          value={updateCondition}
          onChange={(text) => set({ updateCondition: text || undefined }, UPDATE_CONDITION)}
        />
        <span className="hint">Here the columns have their values before the change.</span>
      </Section>
    </>
  );
}

export function DynamicFields({ node }: { node: LookupNode }): ReactNode {
  const editor = useEditor();
  const toggle = (isOn: boolean): void =>
    editor.editNode(node, (draft, mapping) => setDynamic(mapping, draft, isOn));
  const set: CacheProps['set'] = (changed, field) =>
    editor.editNode(node, ({ dynamic }) => dynamic && Object.assign(dynamic, changed), field);
  return (
    <>
      <Switch
        label="Dynamic"
        description="Each row changes a cache of the table, which the rows after it see."
        checked={node.dynamic !== undefined}
        onChange={({ target }) => toggle(target.checked)}
      />
      {node.dynamic && <CacheFields node={node} dynamic={node.dynamic} set={set} />}
    </>
  );
}
