import {
  callableOf,
  freeName,
  groupKey,
  type InputList,
  type InputSetting,
  inputListsOf,
  inputPorts,
  inputsIn,
  kindOf,
  MAIN_GROUP,
  type MappingNode,
  outputPorts,
  portNames,
} from '@rowloom/mapping';
import { formatType, groupBy } from '@rowloom/values';
import type { ReactNode } from 'react';
import { AddButton } from '../../fields/buttons.tsx';
import { Section } from '../../fields/section.tsx';
import { TypeInput } from '../../fields/type-input.tsx';
import { assignAt, useAnalysed, useEditor } from '../editor.ts';
import { DefaultButton, PortDefault } from './port-default.tsx';
import { PortName, portLabel, RemovePort } from './port-lists.tsx';
import { PortTable } from './port-table.tsx';

interface PortsOfGroupProps {
  readonly node: MappingNode;
  readonly list: InputList;
  /** Several groups have these ports, which so have the type that they come out with. */
  readonly isShared: boolean;
}

function PortsOfGroup({ node, list, isShared }: PortsOfGroupProps): ReactNode {
  const { name: group, inputs } = list;
  const editor = useEditor();
  const { analysis } = useAnalysed();
  const linked = isShared
    ? outputPorts(analysis, { node: node.name, group: MAIN_GROUP })
    : inputPorts(analysis, groupKey({ node: node.name, group }));
  const called = callableOf(node)?.inputs;
  // A default is known by its port's name alone.
  const hasDefaults = !called && !kindOf(node).groupsHaveOwnNames;
  const edit = (change: (ports: InputSetting[]) => unknown): void =>
    editor.editNode(node, (draft) => change(inputsIn(draft, group) ?? []));
  const row = (port: InputSetting, index: number): ReactNode => {
    const arriving = (called ?? linked)[index]?.type;
    const named = { node, name: port.name, group };
    const fallback = { node, port, occasion: 'If NULL' };
    return (
      <div key={index}>
        <div className="port-row">
          <PortName {...named} />
          <TypeInput
            port={portLabel(named)}
            value={port.type}
            inferred={arriving ? formatType(arriving) : ''}
            onCommit={(type) => edit((ports) => assignAt(ports, index, { type }))}
          />
          {hasDefaults && <DefaultButton {...fallback} />}
          <RemovePort {...named} />
        </div>
        {hasDefaults && <PortDefault {...fallback} />}
      </div>
    );
  };
  const add = (): void =>
    edit((ports) => ports.push({ name: freeName('argument', portNames(node)) }));
  const title = isShared || group === MAIN_GROUP ? 'Input ports' : `Ports of ${group}`;
  return (
    <Section
      title={called ? 'Arguments, in order' : title}
      actions={called && <AddButton label="Add argument" onClick={add} />}
    >
      {inputs.length === 0 && !called && (
        <span className="hint">
          Drag a wire from another node to this one, and its ports come along.
        </span>
      )}
      <PortTable node={node} table={{ list: 'inputs', group }} items={inputs} render={row} />
    </Section>
  );
}

/** The input ports that the user has added to a node of any kind. */
export function InputPorts({ node }: { node: MappingNode }): ReactNode {
  const alike = groupBy(inputListsOf(node), ({ inputs }) => inputs);
  return [...alike.values()].map(([list, ...others]) => (
    <PortsOfGroup key={list.name} node={node} list={list} isShared={others.length > 0} />
  ));
}
