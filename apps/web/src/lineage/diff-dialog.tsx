import { Loader, Modal, Table } from '@mantine/core';
import {
  diffGraphs,
  emptyMapping,
  groupKey,
  hasChanges,
  type Mapping,
  type SettingChange,
} from '@rowloom/mapping';
import { IconGitCompare } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { describeError, trpc } from '../api.ts';
import type { Editor } from '../designer/editor.ts';
import { Placeholder } from '../shell/parts.tsx';
import { DiffGraph, SIGNS } from './diff-graph.tsx';
import './lineage.css';

function Changes({
  title,
  changes,
}: {
  title: string;
  changes: readonly SettingChange[];
}): ReactNode {
  const body = changes.map(({ setting, before = '—', after = '—' }) => [setting, before, after]);
  return (
    <section aria-label={title} className="diff-changes">
      <b>{title}</b>
      {body.length > 0 && (
        <Table fz="xs" layout="fixed" data={{ head: ['What', 'In the commit', 'Now'], body }} />
      )}
    </section>
  );
}

function Comparison({ before, after }: { before: Mapping; after: Mapping }): ReactNode {
  const diff = diffGraphs(before, after);
  if (!hasChanges(diff))
    return (
      <Placeholder icon={IconGitCompare}>
        Nothing has changed. Moved nodes and notes do not count.
      </Placeholder>
    );
  return (
    <>
      <DiffGraph diff={diff} layout={{ ...before.layout, ...after.layout }} />
      {diff.settings.length > 0 && (
        <Changes title="Description and parameters" changes={diff.settings} />
      )}
      {diff.nodes.map(
        ({ name, state, changes }) =>
          state !== 'same' && (
            <Changes key={name} title={`${SIGNS[state]} ${name}: ${state}`} changes={changes} />
          ),
      )}
      {diff.wires.map(
        ({ id, from, to, state, added, removed }) =>
          state !== 'same' && (
            <Changes
              key={id}
              title={`${SIGNS[state]} ${groupKey(from)} → ${groupKey(to)}: ${state}`}
              changes={[...new Set([...removed, ...added].map((link) => link.to))].map((end) => ({
                setting: `link to ${end}`,
                before: removed.find((link) => link.to === end)?.from,
                after: added.find((link) => link.to === end)?.from,
              }))}
            />
          ),
      )}
    </>
  );
}

export function DiffDialog({ editor, onClose }: { editor: Editor; onClose(): void }): ReactNode {
  const { kind, name, document } = editor;
  const { data, error } = useQuery(
    trpc.lineage.committed.queryOptions({ kind, name }, { gcTime: 0 }),
  );
  return (
    <Modal
      opened
      size="min(1100px, 92vw)"
      title={`Changes to ${name} since the last commit`}
      onClose={onClose}
    >
      {error && <Placeholder icon={IconGitCompare}>{describeError(error)}</Placeholder>}
      {!data && !error && <Loader size="sm" role="img" aria-label="Loading" />}
      {data && (
        <>
          <p className="hint">
            {data.content ? 'Compared with' : `This ${kind} is new since`} {data.commit}
          </p>
          <Comparison before={data.content ?? emptyMapping()} after={document.content} />
        </>
      )}
    </Modal>
  );
}
