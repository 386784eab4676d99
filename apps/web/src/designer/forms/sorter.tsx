import { SegmentedControl } from '@mantine/core';
import type { SorterNode } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { Section } from '../../fields/section.tsx';
import { useEditor } from '../editor.ts';
import { ItemRows, type SetItem } from '../inspector/item-rows.tsx';
import { PortSelect } from '../inspector/port-select.tsx';
import { Option } from './option.tsx';

type Key = SorterNode['keys'][number];

export function SorterForm({ node }: { node: SorterNode }): ReactNode {
  const editor = useEditor();
  const { keys, inputs } = node;
  const chosen = new Set(keys.map(({ port }) => port));
  const row = ({ port, descending }: Key, set: SetItem<Key>, which: string): ReactNode => (
    <>
      <PortSelect
        label={`Port of ${which}`}
        ports={inputs.filter(({ name }) => name === port || !chosen.has(name))}
        value={port}
        onChange={(name) => set({ port: name })}
      />
      <SegmentedControl
        aria-label={`Direction of ${which}`}
        data={['Asc', 'Desc']}
        value={descending ? 'Desc' : 'Asc'}
        onChange={(direction) => set({ descending: direction === 'Desc' || undefined })}
      />
    </>
  );
  return (
    <>
      <Section title="Sort by">
        <ItemRows
          noun="key"
          columns="1fr auto"
          isOrdered
          items={keys}
          render={row}
          onChange={(changed) => editor.set(node, { keys: changed })}
        />
        <PortSelect
          label="Add a key"
          placeholder={keys.length === 0 ? 'Choose a port' : 'then by…'}
          ports={inputs.filter(({ name }) => !chosen.has(name))}
          onChange={(port) => editor.set(node, { keys: [...keys, { port }] })}
        />
        <span className="hint">Rows with equal keys keep their order.</span>
      </Section>
      <Option
        node={node}
        setting="distinct"
        label="Distinct"
        description="Of rows that are equal in every port, only the first stays. The other ports become ascending keys."
      />
      <Option
        node={node}
        setting="ignoreCase"
        label="Ignore case"
        description="'Smith' and 'SMITH' count as equal."
      />
      <Option
        node={node}
        setting="nullsLow"
        label="NULL is lowest"
        description="It comes first in ascending order. Otherwise it is highest, and comes last."
      />
    </>
  );
}
