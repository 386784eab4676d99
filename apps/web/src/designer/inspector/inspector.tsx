import { Button, Textarea } from '@mantine/core';
import {
  edgeId,
  groupKey,
  kindOf,
  type MappingNode,
  removeEdge,
  renameNode,
} from '@rowloom/mapping';
import { IconPuzzle, IconTrash } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { SettingsHead } from '../../board/settings-head.tsx';
import type { Command } from '../../commands/registry.ts';
import { EditButton } from '../../fields/buttons.tsx';
import { Section } from '../../fields/section.tsx';
import { PortLineagePanel } from '../../lineage/port-lineage.tsx';
import { useSelectedPort } from '../../lineage/use-selected-port.ts';
import { IconButton } from '../../shell/parts.tsx';
import { OnlyFor } from '../../team/rights.tsx';
import { useAnalysed, useEditor, useView } from '../editor.ts';
import { formOf } from '../forms/index.ts';
import { LOOKS } from '../kinds.ts';
import { openExtractDialog } from '../mapplet-dialogs.tsx';
import { useRemoving } from '../use-removing.ts';
import { FieldMap, type WireProps } from './field-map.tsx';
import { InputPorts } from './input-ports.tsx';
import { MappingSettings } from './mapping-settings.tsx';
import { NodeProblems } from './node-problems.tsx';
import { useLanding } from './use-landing.ts';
import './inspector.css';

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
        <EditButton large icon={IconTrash} label="Delete the wire" onClick={remove} />
      </div>
      <div className="inspector-body">
        <FieldMap from={from} to={to} node={node} />
      </div>
      <NodeProblems node={node} />
    </>
  );
}

function SeveralNodes({ nodes }: { nodes: readonly string[] }): ReactNode {
  const editor = useEditor();
  const { project } = useAnalysed();
  return (
    <div className="inspector-body">
      <Section title={`${nodes.length} nodes`}>
        <span className="hint">{nodes.join(', ')}</span>
        <OnlyFor least="designer">
          <Button
            variant="default"
            leftSection={<IconPuzzle size={15} />}
            onClick={() => openExtractDialog(editor, nodes, project)}
          >
            Extract as mapplet
          </Button>
        </OnlyFor>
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
