import { useDebouncedValue } from '@mantine/hooks';
import {
  type Analysis,
  type Graph,
  type GroupRef,
  groupKey,
  kindOf,
  type Preview,
  previewableGroups,
  type Sought,
  upstreamOf,
} from '@rowloom/mapping';
import { type Diagnostic, isError } from '@rowloom/values';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { useStore } from 'zustand';
import { client, problemOf, queryClient } from '../api.ts';
import { useOverview } from '../shell/overview.ts';
import type { Editor, Selection } from './editor.ts';
import type { TaskContext } from './task-context.tsx';

const AFTER_TYPING = 250;
/** Going back to a node shows its last rows at once, while they are read again. */
const KEPT_FOR = 30_000;

export interface PreviewState {
  /** The group to show. Absent if the selection has no rows. */
  readonly group?: GroupRef;
  /** That of a mapplet names the mapping whose rows it shows. */
  readonly preview?: Preview & { readonly host?: string; readonly seek?: Sought };
  /** Why there is nothing to show. */
  readonly problem?: Diagnostic;
  readonly isFetching: boolean;
  refresh(): void;
}

/** The selected group, the start of the selected edge or, with nothing selected, the first source. */
function groupOf({ nodes }: Analysis, selection: Selection): GroupRef | undefined {
  const groupsOf = (name: string | undefined): GroupRef[] => {
    const resolved = nodes.get(name ?? '');
    return resolved ? previewableGroups(resolved) : [];
  };
  const { edge } = selection;
  if (edge)
    return [
      ...groupsOf(edge.from.node).filter(({ group }) => group === edge.from.group),
      ...groupsOf(edge.to.node),
    ][0];
  const selected = selection.nodes.find((name) => nodes.has(name));
  const groups = groupsOf(
    selected ?? [...nodes.values()].find(({ node }) => kindOf(node).role === 'origin')?.node.name,
  );
  return groups.find(({ group }) => group === selection.group) ?? groups[0];
}

export function usePreview(
  editor: Editor,
  { use, isKnown }: TaskContext,
  graph: Graph,
  analysis: Analysis,
  selection: Selection,
  sample: number,
): PreviewState {
  const { kind, name } = editor;
  const seek = useStore(editor.view, (view) => view.seek);
  const withSql = useStore(editor.view, (view) => view.tab === 'sql');
  const [settled] = useDebouncedValue(graph, AFTER_TYPING);
  const group = groupOf(analysis, selection);
  const upstream = upstreamOf(analysis.nodes, group ? [group.node] : []);
  const blocker = analysis.diagnostics.find((one) => isError(one) && upstream.has(one.node ?? ''));
  const isReady = group !== undefined && !blocker;
  // The query's key is hashed in every render, which a text is quicker at than a large graph.
  const { scope } = useOverview();
  const fingerprint = useMemo(() => JSON.stringify([settled, scope, use]), [settled, scope, use]);
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ['preview', kind, name, fingerprint, group, sample, seek, withSql],
    queryFn: async ({ signal }): Promise<PreviewState['preview']> => ({
      seek,
      ...(await client[`${kind}s`].preview.query(
        { name, mapping: settled, as: use, groups: group ? [group] : [], sample, seek, withSql },
        { signal },
      )),
    }),
    enabled: isReady && isKnown && settled === graph,
    placeholderData: keepPreviousData,
    structuralSharing: false,
    refetchOnWindowFocus: !seek,
    gcTime: KEPT_FOR,
  });
  const problem = blocker ?? (error && isReady ? problemOf(error) : undefined);
  return {
    group,
    preview: isReady && !problem ? data : undefined,
    problem,
    isFetching: isReady && (isFetching || settled !== graph),
    refresh() {
      void refetch();
      void queryClient.invalidateQueries({ queryKey: ['sample', name] });
    },
  };
}

export function rowsOf({ group, preview }: PreviewState): Preview['nodes'][number] | undefined {
  return group && preview?.nodes.find(({ node }) => node === groupKey(group));
}
