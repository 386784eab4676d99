import { Anchor, Select, Table } from '@mantine/core';
import type { LoadSetting } from '@rowloom/mapping';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { type Outputs, refreshAll } from '../api.ts';
import { MAPPINGS } from '../documents/open-documents.ts';
import { DraftText, useDraft } from '../fields/draft.tsx';
import { pathOf } from '../shell/overview.ts';
import { useMay } from '../team/rights.tsx';
import { CONDITION_OF, changedLoad, LOAD_CHOICES } from './load-types.ts';

type Entity = Outputs['state']['entities'][number];

/** Through the mapping's document, so that it can be undone there and no open edit is lost. */
async function changeLoad({ mapping, node }: Entity, changed: Partial<LoadSetting>): Promise<void> {
  const saved = await MAPPINGS.files.read(mapping);
  const document = MAPPINGS.open(mapping, saved);
  document.offer(saved, Date.now());
  document.edit(({ nodes }) => {
    const source = nodes.find(({ name }) => name === node);
    if (source?.kind === 'source') source.load = changedLoad(source.load, changed);
  });
  if (!(await document.flush()))
    throw new Error(`Your edits of ${mapping} are not saved. Open it to see why.`);
  await refreshAll();
}

export function EntityRow({
  entity,
  children,
}: {
  entity: Entity;
  children: ReactNode;
}): ReactNode {
  const { mapping, connection, table, filters, filteredBy, cursors, problem } = entity;
  const {
    mutate: set,
    variables,
    isPending,
  } = useMutation({
    mutationFn: (changed: Partial<LoadSetting>) => changeLoad(entity, changed),
  });
  const load = isPending ? changedLoad(entity.load, variables) : entity.load;
  const field = CONDITION_OF[load?.type ?? 'full'];
  const condition = useDraft(
    (field && load?.[field]) ?? '',
    () => undefined,
    (text) => field && set({ [field]: text || undefined }),
  );
  const subject = `${table} in ${mapping}`;
  const isFiltered = filteredBy.length > 0;
  const choices = LOAD_CHOICES.map((one) =>
    isFiltered && one.value === 'full' ? { ...one, label: 'Filtered' } : one,
  );
  const mayEdit = useMay('designer');
  return (
    <Table.Tr>
      <Table.Td>
        <b>{table}</b> <span className="hint">{connection}</span>
        <Anchor component={Link} href={pathOf('mapping', mapping)} fz={12} display="block">
          {mapping}
        </Anchor>
      </Table.Td>
      <Table.Td>
        <Select
          aria-label={`Load type of ${subject}`}
          readOnly={!mayEdit}
          data={choices}
          value={load?.type ?? 'full'}
          onChange={(type) => type && set({ type })}
        />
        {isFiltered && (
          <div className="hint">
            {field ? 'also filtered by' : 'by'} {filteredBy.join(', ')}
          </div>
        )}
      </Table.Td>
      <Table.Td>
        <Select
          aria-label={`Date column of ${subject}`}
          readOnly={!mayEdit}
          placeholder="None"
          searchable
          data={cursors}
          value={load?.changedAt ?? null}
          onChange={(changedAt) => changedAt && set({ changedAt })}
        />
      </Table.Td>
      <Table.Td>
        {field && (
          <DraftText
            draft={condition}
            aria-label={`Condition of ${subject}`}
            classNames={{ input: 'mono' }}
            placeholder={field === 'condition' ? 'The rows to read' : 'None beside the watermark'}
          />
        )}
        {[...filters.entries()].map(([position, { text, task }]) => (
          <div key={position} className="hint clipped" title={text}>
            {task ? `Filter of the task ${task}` : 'Filter'}: {text}
          </div>
        ))}
        {problem && (
          <div className="hint" role="alert" style={{ color: 'var(--danger)' }}>
            {problem}
          </div>
        )}
      </Table.Td>
      <Table.Td>{children}</Table.Td>
    </Table.Tr>
  );
}
