import { Tabs } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { edgesOf, type Graph, groupKey, prefixOf, type Trace } from '@rowloom/mapping';
import { IconRouteSquare, IconX } from '@tabler/icons-react';
import { keepPreviousData, skipToken, useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { trpc } from '../api.ts';
import { useCommands } from '../commands/registry.ts';
import { type Editor, type Highlight, useAnalysed, useEditor } from '../designer/editor.ts';
import { IconButton, Placeholder } from '../shell/parts.tsx';
import { ask, bringInFront, type Inquiry, stopAsking, useInquiry } from './inquiry.ts';
import { KeyForm } from './key-form.tsx';
import { useListedTrace } from './listed-trace.tsx';
import { type TraceAnswer, TraceView } from './trace-view.tsx';

const AFTER_TYPING = 400;

/** A step within a mapplet is at the node that uses it. */
function ownerOf(node: string, { nodes }: Graph): string | undefined {
  return nodes.find(({ name }) => name === node || node.startsWith(prefixOf(name)))?.name;
}

function highlightOf({ steps }: Trace, graph: Graph): Highlight {
  const nodes = new Set(steps.flatMap(({ node }) => ownerOf(node, graph) ?? []));
  const groups = new Set(
    steps.flatMap(({ node, groups: own }) => own.map((group) => groupKey({ node, group }))),
  );
  const sequences = graph.nodes.flatMap(({ kind, name }) => (kind === 'sequence' ? name : []));
  const edges = edgesOf(graph.links).filter(
    ({ from, to }) =>
      nodes.has(to.node) && (groups.has(groupKey(from)) || sequences.includes(from.node)),
  );
  return {
    nodes: new Set([...nodes, ...edges.map(({ from }) => from.node)]),
    edges: new Set(edges.map(({ id }) => id)),
  };
}

/** It follows the edits of the mapping, and lights the way on the canvas. */
function useTrace(editor: Editor, asked: Inquiry['asked']): TraceAnswer {
  const { graph, use } = useAnalysed();
  const [mapping] = useDebouncedValue(graph, AFTER_TYPING);
  const listed = asked && 'runId' in asked ? asked : undefined;
  const { kind, name } = editor;
  const own = useQuery(
    trpc.mappings.trace.queryOptions(
      asked && !listed ? { kind, name, mapping, as: use, question: asked.question } : skipToken,
      {
        placeholderData: keepPreviousData,
        gcTime: 0,
        trpc: { abortOnUnmount: true },
      },
    ),
  );
  const ofList = useListedTrace(listed);
  const answer = listed ? ofList : own;
  const trace = asked && !answer.error ? answer.data : undefined;
  useEffect(() => {
    editor.view.setState({ traced: trace?.steps.length ? highlightOf(trace, graph) : undefined });
    return () => editor.view.setState({ traced: undefined });
  }, [editor, trace, graph]);
  return answer;
}

function TracePanel({ inquiry, settings }: { inquiry: Inquiry; settings: ReactNode }): ReactNode {
  const editor = useEditor();
  const { graph } = useAnalysed();
  const { asked, isInFront } = inquiry;
  const answer = useTrace(editor, asked);
  useEffect(
    () =>
      editor.view.subscribe(
        (now, before) =>
          now.selection !== before.selection &&
          now.selection.nodes.length > 0 &&
          bringInFront(false),
      ),
    [editor],
  );
  return (
    <Tabs
      className="panel-tabs"
      value={isInFront ? 'trace' : 'settings'}
      onChange={(tab) => bringInFront(tab === 'trace')}
    >
      <div className="side-head">
        <Tabs.List flex={1}>
          <Tabs.Tab value="settings">Settings</Tabs.Tab>
          <Tabs.Tab value="trace">Why this row?</Tabs.Tab>
        </Tabs.List>
        <IconButton large icon={IconX} label="Stop following the row" onClick={stopAsking} />
      </div>
      <Tabs.Panel value={isInFront ? 'trace' : 'settings'}>
        {isInFront ? (
          <>
            <KeyForm onAsk={(question) => ask(editor.name, { question })} />
            {asked ? (
              <TraceView
                answer={answer}
                onShow={(node) => editor.show({ node: ownerOf(node, graph) })}
              />
            ) : (
              <Placeholder icon={IconRouteSquare}>
                Type the key of a source row, or click a row of the preview. Its way then lights up
                on the canvas.
              </Placeholder>
            )}
          </>
        ) : (
          settings
        )}
      </Tabs.Panel>
    </Tabs>
  );
}

export function askForKey(mapping: string): void {
  ask(mapping);
  requestAnimationFrame(() =>
    document.querySelector<HTMLElement>('.trace-key [data-first]')?.focus(),
  );
}

/** The settings and, while a row is being followed, its way. */
export function SidePanel({ children }: { children: ReactNode }): ReactNode {
  const { name } = useEditor();
  const inquiry = useInquiry((state) =>
    state.inquiry?.mapping === name ? state.inquiry : undefined,
  );
  useCommands([
    {
      group: 'Rows',
      label: 'Why this row?',
      icon: IconRouteSquare,
      keys: ['W'],
      menus: ['node', 'canvas'],
      run: () => askForKey(name),
    },
    {
      group: 'Rows',
      label: 'Stop following the row',
      keys: ['shift+W'],
      isAvailable: () => inquiry !== undefined,
      run: stopAsking,
    },
  ]);
  return inquiry ? <TracePanel inquiry={inquiry} settings={children} /> : children;
}
