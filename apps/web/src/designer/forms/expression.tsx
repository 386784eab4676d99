import {
  type ExpressionNode,
  freeName,
  MAIN_GROUP,
  type OutputSetting,
  outputField,
  outputPorts,
  portNames,
} from '@rowloom/mapping';
import { formatType } from '@rowloom/values';
import type { ReactNode } from 'react';
import { assignAt, useAnalysed, useEditor } from '../editor.ts';
import { FormulaList, type NamedFormula } from '../inspector/formula-list.tsx';
import { TypeInput } from '../inspector/inputs.tsx';
import { PortName, RemovePort } from '../inspector/port-lists.tsx';

export function ExpressionForm({ node }: { node: ExpressionNode }): ReactNode {
  const editor = useEditor();
  const computed = outputPorts(useAnalysed().analysis, {
    node: node.name,
    group: MAIN_GROUP,
  }).slice(node.inputs.length);
  const formulas = node.outputs.map(({ name, type, expression }, index): NamedFormula => {
    const set = (settings: Partial<OutputSetting>, field?: string): void =>
      editor.editNode(node, ({ outputs }) => assignAt(outputs, index, settings), field);
    const inferred = computed[index]?.type;
    return {
      field: outputField(name),
      label: `Expression of ${name}`,
      value: expression,
      onChange: (text) => set({ expression: text }, outputField(name)),
      header: (isNew) => (
        <div className="port-row">
          <PortName node={node} name={name} autoFocus={isNew} />
          <TypeInput
            port={name}
            value={type}
            inferred={inferred ? formatType(inferred) : ''}
            onCommit={(typed) => set({ type: typed })}
          />
          <RemovePort node={node} name={name} />
        </div>
      ),
    };
  });
  const add = (): void =>
    editor.editNode(node, ({ outputs }) =>
      outputs.push({ name: freeName('output', portNames(node)), expression: '' }),
    );
  return (
    <FormulaList
      node={node}
      title="Output ports"
      addLabel="Add output"
      formulas={formulas}
      onAdd={add}
    />
  );
}
