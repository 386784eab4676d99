import {
  type ComputedSettings,
  freeName,
  MAIN_GROUP,
  type MappingNode,
  type OutputSetting,
  outputField,
  outputPorts,
  portNames,
  variableField,
} from '@rowloom/mapping';
import { type DataType, formatType } from '@rowloom/values';
import { IconArrowUp } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { EditButton } from '../../fields/buttons.tsx';
import { TypeInput } from '../../fields/type-input.tsx';
import { assignAt, useAnalysed, useEditor } from '../editor.ts';
import type { FormulaList, NamedFormula } from './formula-list.tsx';
import { DefaultButton, PortDefault } from './port-default.tsx';
import { PortName, RemovePort } from './port-lists.tsx';

const ORDER_HINT =
  'Variables are computed from the top down. One that reads itself, or one below it, gets the value from the row before.';

/** The variables and the output ports of a node that computes them. */
export function useComputedLists(
  node: Extract<MappingNode, ComputedSettings>,
): Record<'variables' | 'outputs', FormulaList> {
  const editor = useEditor();
  const { analysis } = useAnalysed();
  const { variables = [], outputs } = node;

  const formulaOf = (
    list: 'variables' | 'outputs',
    index: number,
    port: OutputSetting,
    inferred: DataType | undefined,
    control: ReactNode,
  ): NamedFormula => {
    const { name, type, expression } = port;
    const field = list === 'outputs' ? outputField(name) : variableField(name);
    const set = (settings: Partial<OutputSetting>, typing?: string): void =>
      editor.editNode(node, (draft) => assignAt(draft[list] ?? [], index, settings), typing);
    return {
      field,
      label: `Expression of ${name}`,
      value: expression,
      onChange: (text) => set({ expression: text }, field),
      header: (isNew) => (
        <div className="port-row">
          <PortName node={node} name={name} autoFocus={isNew} />
          <TypeInput
            port={name}
            value={type}
            inferred={inferred ? formatType(inferred) : 'type'}
            onCommit={(typed) => set({ type: typed })}
          />
          {control}
          <RemovePort node={node} name={name} />
        </div>
      ),
    };
  };

  const moveUp = (index: number): void =>
    editor.editNode(node, ({ variables: all = [] }) =>
      all.splice(index - 1, 0, ...all.splice(index, 1)),
    );
  const readable = [...(analysis.nodes.get(node.name)?.reaches.values() ?? [])].findLast(
    ({ outputs: own }) => own,
  )?.ports;
  const variableList: FormulaList = {
    title: 'Variables',
    table: { list: 'variables' },
    addLabel: 'Add variable',
    hint: variables.length > 0 ? ORDER_HINT : undefined,
    formulas: variables.map((variable, index) => {
      const up = (
        <EditButton
          icon={IconArrowUp}
          label={`Move ${variable.name} up`}
          disabled={index === 0}
          onClick={() => moveUp(index)}
        />
      );
      return formulaOf(
        'variables',
        index,
        variable,
        readable?.get(variable.name.toUpperCase())?.type,
        up,
      );
    }),
    onAdd: () =>
      editor.set(node, {
        variables: [...variables, { name: freeName('v_value', portNames(node)), expression: '' }],
      }),
  };

  const computed = outputPorts(analysis, { node: node.name, group: MAIN_GROUP }).slice(
    node.inputs.length,
  );
  const outputList: FormulaList = {
    title: 'Output ports',
    table: { list: 'outputs' },
    addLabel: 'Add output',
    formulas: outputs.map((port, index) => {
      const fallback = { node, port, occasion: 'On an error' };
      const formula = formulaOf(
        'outputs',
        index,
        port,
        computed[index]?.type,
        <DefaultButton {...fallback} />,
      );
      return { ...formula, footer: <PortDefault {...fallback} /> };
    }),
    onAdd: () =>
      editor.set(node, {
        outputs: [...outputs, { name: freeName('output', portNames(node)), expression: '' }],
      }),
  };
  return { variables: variableList, outputs: outputList };
}
