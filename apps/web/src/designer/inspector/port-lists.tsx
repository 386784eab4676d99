import {
  freeName,
  MAIN_GROUP,
  type MappingNode,
  nameProblem,
  portNameSchema,
  portNames,
  removePorts,
  renamePort,
  shareNames,
  takenPortNames,
} from '@rowloom/mapping';
import { IconX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { AddButton, EditButton } from '../../fields/buttons.tsx';
import { NameInput } from '../../fields/name-input.tsx';
import { Section } from '../../fields/section.tsx';
import { TypeInput } from '../../fields/type-input.tsx';
import { assignAt, useEditor } from '../editor.ts';
import { PortTable } from './port-table.tsx';

interface PortProps {
  readonly node: MappingNode;
  readonly name: string;
  /** That of an input port, on a node with several. */
  readonly group?: string;
}

/** With its group, where another port of the node may have its name. */
export function portLabel({ node, name, group = MAIN_GROUP }: PortProps): string {
  return shareNames(node, group, MAIN_GROUP) ? name : `${group}.${name}`;
}

export function PortName({ autoFocus, ...port }: PortProps & { autoFocus?: boolean }): ReactNode {
  const { node, name, group } = port;
  const editor = useEditor();
  const rename = (to: string): void => {
    editor.editNode(node, (draft, mapping) => renamePort(mapping, draft, name, to, group));
  };
  const check = (to: string): string | undefined =>
    nameProblem(
      portNameSchema,
      to,
      takenPortNames(node, group).filter((one) => one !== name),
    );
  return (
    <NameInput
      label={`Name of ${portLabel(port)}`}
      value={name}
      check={check}
      onCommit={rename}
      autoFocus={autoFocus}
    />
  );
}

export function RemovePort(port: PortProps): ReactNode {
  const { node, name, group } = port;
  const editor = useEditor();
  const remove = (): void =>
    editor.editNode(node, (draft, mapping) => removePorts(mapping, draft, [name], group));
  return <EditButton icon={IconX} label={`Remove ${portLabel(port)}`} onClick={remove} />;
}

/** Output ports that are nothing but a name and a type. */
export function DeclaredPorts({
  node,
  title,
}: {
  node: Extract<MappingNode, { ports: unknown }>;
  title: string;
}): ReactNode {
  const editor = useEditor();
  const add = (): void =>
    editor.editNode(node, ({ ports }) =>
      ports.push({ name: freeName('port', portNames(node)), type: 'string' }),
    );
  const row = ({ name, type }: (typeof node.ports)[number], index: number): ReactNode => (
    <div key={index} className="port-row">
      <PortName node={node} name={name} />
      <TypeInput
        port={name}
        value={type}
        onCommit={(typed) =>
          typed && editor.editNode(node, ({ ports }) => assignAt(ports, index, { type: typed }))
        }
      />
      <RemovePort node={node} name={name} />
    </div>
  );
  return (
    <Section title={title} actions={<AddButton label="Add port" onClick={add} />}>
      <PortTable node={node} table={{ list: 'ports' }} items={node.ports} render={row} />
    </Section>
  );
}
