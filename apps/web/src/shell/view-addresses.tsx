import { edgeId, parseGroup } from '@rowloom/mapping';
import { type ReactNode, useMemo } from 'react';
import type { DataTab, Editor, View } from '../designer/editor.ts';
import type { WorkflowEditor, WorkflowView } from '../workflows/editor.ts';
import { type Addressing, reportMissing, useAddress } from './address.ts';

/** That of a run is left out, since a run has an address of its own. */
const TABS: readonly DataTab[] = ['table', 'sql', 'problems', 'tests'];

function ofMapping({ name, view, document }: Editor): Addressing<View> {
  return {
    view,
    partsOf: ({ selection: { nodes, group, edge }, tab }) => ({
      node: nodes.length === 1 ? nodes[0] : undefined,
      group,
      edge: edge && edgeId(edge.from, edge.to),
      tab: TABS.find((one) => one === tab),
    }),
    show(query) {
      const node = query.get('node');
      const [from, to] = query.get('edge')?.split('>').map(parseGroup) ?? [];
      const missing = [node, from?.node, to?.node].find(
        (one) => one && !document.content.nodes.some((held) => held.name === one),
      );
      if (missing) reportMissing(name, `node ${missing}`);
      const selection = {
        nodes: node ? [node] : [],
        group: query.get('group') ?? undefined,
        edge: from && to && { from, to },
      };
      const tab = TABS.find((one) => one === query.get('tab')) ?? 'preview';
      view.setState({ selection: missing ? { nodes: [] } : selection, tab });
    },
  };
}

function ofWorkflow(editor: WorkflowEditor): Addressing<WorkflowView> {
  return {
    view: editor.view,
    partsOf: ({ tasks }) => ({ task: tasks.length === 1 ? tasks[0] : undefined }),
    show(query) {
      const task = query.get('task');
      const isThere = editor.document.content.tasks.some(({ name }) => name === task);
      // The tasks of a subject area are known only by their paths.
      if (task && !isThere && !editor.document.content.role)
        reportMissing(editor.name, `task ${task}`);
      editor.select(task ? [task] : []);
    },
  };
}

export function MappingAddress({ editor }: { editor: Editor }): ReactNode {
  useAddress(useMemo(() => ofMapping(editor), [editor]));
  return null;
}

export function WorkflowAddress({ editor }: { editor: WorkflowEditor }): ReactNode {
  useAddress(useMemo(() => ofWorkflow(editor), [editor]));
  return null;
}
