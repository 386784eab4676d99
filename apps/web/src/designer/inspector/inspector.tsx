import { Button, Text, Textarea } from '@mantine/core';
import {
  edgeId,
  groupKey,
  kindOf,
  type MappingNode,
  removeEdge,
  renameNode,
} from '@rowloom/mapping';
import { type Diagnostic, groupBy, isError } from '@rowloom/values';
import { IconPuzzle, IconTrash } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { SettingsHead } from '../../board/settings-head.tsx';
import type { Command } from '../../commands/registry.ts';
import { Section } from '../../fields/section.tsx';
import { PortLineagePanel } from '../../lineage/port-lineage.tsx';
import { useSelectedPort } from '../../lineage/use-selected-port.ts';
import { useOverview } from '../../shell/overview.ts';
import { Banner, IconButton } from '../../shell/parts.tsx';
import { FixButtons } from '../code/fix-buttons.tsx';
import { useAnalysed, useEditor, useFix, useView } from '../editor.ts';
import { formOf } from '../forms/index.ts';
import { LOOKS } from '../kinds.ts';
import { openExtractDialog } from '../mapplet-dialogs.tsx';
import { useRemoving } from '../use-removing.ts';
import { FieldMap, type WireProps } from './field-map.tsx';
import { InputPorts } from './input-ports.tsx';
import { Parameters } from './parameters.tsx';
import { RunSettings } from './run-settings.tsx';
import { useLanding } from './use-landing.ts';
import './inspector.css';

const INLINE_FIELDS = [
  'connection',
  'table',
  'sql',
  'query',
  'filter',
  'condition',
  'incrementalCondition',
  'updateOverride',
  'procedure',
  'arguments',
  'joins',
];

/** A mistake in an expression, or in the choice of a table, shows beside its input. */
function showsInline({ span, field = '' }: Diagnostic): boolean {
  return span !== undefined || INLINE_FIELDS.includes(field);
}

/** Errors come first. What is wrong with several ports in the same way is said once. */
function summaryOf(problems: readonly Diagnostic[]): Diagnostic[] {
  const ranked = problems.toSorted((a, b) => Number(isError(b)) - Number(isError(a)));
  const alike = groupBy(ranked, (one) => (one.port && !one.fixes ? one.message : one));
  return [...alike.values()].map(([first, ...others]) =>
    others.length > 0 ? { ...first, port: `${first.port} and ${others.length} more` } : first,
  );
}

/** These stand below the form, which so stays still as they come and go. */
function NodeProblems({ node }: { node: MappingNode }): ReactNode {
  const problems = useAnalysed().diagnostics.filter(
    (one) => one.node === node.name && !showsInline(one),
  );
  const fix = useFix();
  return [...summaryOf(problems).slice(0, 3).entries()].map(([position, problem]) => (
    <Banner key={position} severity={problem.severity}>
      <div className="code-problem" style={{ margin: 0 }}>
        <span>
          {problem.port && <b>{problem.port}: </b>}
          {problem.message}
        </span>
        <FixButtons problem={problem} onFix={fix} />
      </div>
    </Banner>
  ));
}

function NodeSettings({ node }: { node: MappingNode }): ReactNode {
  const editor = useEditor();
  const { graph, project } = useAnalysed();
  const others = graph.nodes.filter((one) => one !== node).map(({ name }) => name);
  const Form = formOf(node);
  const remove = useRemoving();
  const rename = (name: string): void => {
    editor.edit((mapping) => renameNode(mapping, node.name, name));
    if (editor.view.getState().selection.nodes[0] === node.name) editor.select({ nodes: [name] });
  };
  return (
    <>
      <SettingsHead
        what="node"
        look={LOOKS[node.kind]}
        kind={kindOf(node).label}
        name={node.name}
        others={others}
        onRename={rename}
      >
        {kindOf(node).onlyIn === undefined && (
          <IconButton
            large
            icon={IconPuzzle}
            label="Extract as mapplet"
            onClick={() => openExtractDialog(editor, [node.name], project)}
          />
        )}
        <IconButton
          large
          icon={IconTrash}
          label="Delete the node"
          onClick={() => editor.edit((mapping) => remove(mapping, [node.name]))}
        />
      </SettingsHead>
      <div className="inspector-body">
        <Form node={node} />
        <InputPorts node={node} />
        <Textarea
          label="Description"
          autosize
          value={node.description ?? ''}
          onChange={(event) =>
            editor.set(node, { description: event.target.value || undefined }, 'description')
          }
        />
      </div>
      <NodeProblems node={node} />
    </>
  );
}

function EdgeSettings({ from, to, node }: WireProps): ReactNode {
  const editor = useEditor();
  const remove = (): void => {
    editor.edit((mapping) => removeEdge(mapping, from, to));
    editor.select({});
  };
  return (
    <>
      <div className="inspector-head">
        <b className="clipped" style={{ flex: 1 }}>
          {groupKey(from)} → {groupKey(to)}
        </b>
        <IconButton large icon={IconTrash} label="Delete the wire" onClick={remove} />
      </div>
      <div className="inspector-body">
        <FieldMap from={from} to={to} node={node} />
      </div>
      <NodeProblems node={node} />
    </>
  );
}

function MappingSettings({ commands }: { commands: readonly Command[] }): ReactNode {
  const editor = useEditor();
  const description = useStore(editor.document.store, (state) => state.content.description);
  const describe = (text: string): void =>
    editor.edit(
      (mapping) => Object.assign(mapping, { description: text || undefined }),
      'description',
    );
  return (
    <div className="inspector-body">
      <Textarea
        label={`Description of the ${editor.kind}`}
        autosize
        minRows={2}
        value={description ?? ''}
        onChange={(event) => describe(event.target.value)}
      />
      <Parameters />
      <Section title="Understand">
        {commands.map(
          ({ label, icon: Sign, isAvailable, run }) =>
            (isAvailable?.() ?? true) && (
              <Button
                key={label}
                variant="default"
                justify="start"
                leftSection={Sign && <Sign size={15} />}
                onClick={() => run()}
              >
                {label}
              </Button>
            ),
        )}
      </Section>
      {useOverview().demoDay !== undefined && /^emp_type[12]$/.test(editor.name) && (
        <Section title="Try the demo">
          <Text component="ol" size="xs" lh={1.7} m={0} pl={18}>
            <li>
              Press <b>Run</b> to load the dimension.
            </li>
            <li>
              Press <b>Next day</b> to change the source.
            </li>
            <li>The preview now flags what would change.</li>
            <li>
              Press <b>Run</b> again, then open <b>Table rows</b>.
            </li>
          </Text>
        </Section>
      )}
      {editor.kind === 'mapping' && <RunSettings />}
      <Section title="On the canvas">
        <Text component="ul" size="xs" c="dimmed" lh={1.7} m={0} pl={18}>
          <li>Click a node or a router group to see its rows.</li>
          <li>Drag from a node's right-hand dot to wire it.</li>
          <li>Click a wire to map its ports.</li>
          <li>Drag with Shift to select several nodes.</li>
          <li>Press Delete to remove what is selected.</li>
        </Text>
      </Section>
    </div>
  );
}

function SeveralNodes({ nodes }: { nodes: readonly string[] }): ReactNode {
  const editor = useEditor();
  const { project } = useAnalysed();
  return (
    <div className="inspector-body">
      <Section title={`${nodes.length} nodes`}>
        <span className="hint">{nodes.join(', ')}</span>
        <Button
          variant="default"
          leftSection={<IconPuzzle size={15} />}
          onClick={() => openExtractDialog(editor, nodes, project)}
        >
          Extract as mapplet
        </Button>
      </Section>
    </div>
  );
}

function Settings({ commands }: { commands: readonly Command[] }): ReactNode {
  const { nodes, edge } = useView((view) => view.selection);
  const resolved = useAnalysed().analysis.nodes;
  const node = resolved.get(edge?.to.node ?? nodes[0] ?? '')?.node;
  if (nodes.length > 1) return <SeveralNodes nodes={nodes} />;
  if (node && !edge) return <NodeSettings key={node.name} node={node} />;
  if (!node || !edge || !resolved.has(edge.from.node))
    return <MappingSettings commands={commands} />;
  const { from, to } = edge;
  return <EdgeSettings key={edgeId(from, to)} from={from} to={to} node={node} />;
}

export function Inspector({ commands }: { commands: readonly Command[] }): ReactNode {
  const port = useSelectedPort();
  useLanding();
  return (
    <>
      <Settings commands={commands} />
      {port && <PortLineagePanel port={port} />}
    </>
  );
}
