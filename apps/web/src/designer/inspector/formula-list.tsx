import { inputPorts, type MappingNode } from '@rowloom/mapping';
import { type ReactNode, useState } from 'react';
import { CodeInput } from '../code/code-input.tsx';
import { useAnalysed, useEditor, useProblem, useView } from '../editor.ts';
import { AddButton, Section } from './inputs.tsx';

interface FormulaProps {
  readonly node: MappingNode;
  readonly field: string;
  readonly label: string;
  readonly value: string;
  readonly placeholder?: string;
  readonly autoFocus?: boolean;
  onChange(value: string): void;
}

/** An expression over the input ports of a node. */
export function Formula({ node, field, ...input }: FormulaProps): ReactNode {
  const ports = inputPorts(useAnalysed().analysis, node.name);
  return (
    <CodeInput language="expression" ports={ports} problem={useProblem(node, field)} {...input} />
  );
}

export interface NamedFormula extends Omit<FormulaProps, 'node' | 'autoFocus'> {
  /** The controls above the expression. */
  header(isNew: boolean): ReactNode;
}

interface FormulaListProps {
  readonly node: MappingNode;
  readonly title: string;
  readonly addLabel: string;
  readonly formulas: readonly NamedFormula[];
  onAdd(): void;
}

/** Only one of the expressions has an editor at a time: the one that the selection names, or the first. */
export function FormulaList({
  node,
  title,
  addLabel,
  formulas,
  onAdd,
}: FormulaListProps): ReactNode {
  const editor = useEditor();
  const { diagnostics } = useAnalysed();
  const selection = useView((view) => view.selection);
  const [opened, setOpened] = useState<{
    index: number;
    by: 'adding' | 'clicking';
    selection: unknown;
  }>();
  const own = opened?.selection === selection ? opened : undefined;
  const named = formulas.findIndex(
    ({ field }) => field === selection.field || field.endsWith(`.${selection.group}`),
  );
  const open = own?.index ?? Math.max(named, 0);
  const add = (): void => {
    onAdd();
    setOpened({
      index: formulas.length,
      by: 'adding',
      selection: editor.view.getState().selection,
    });
  };
  return (
    <Section title={title} actions={<AddButton label={addLabel} onClick={add} />}>
      {[...formulas.entries()].map(([index, { header, ...formula }]) => (
        <div key={index} className="formula">
          {header(own?.by === 'adding' && index === open)}
          {index === open ? (
            <Formula node={node} autoFocus={own?.by === 'clicking'} {...formula} />
          ) : (
            <button
              type="button"
              className="formula-text mono clipped"
              aria-label={`Edit: ${formula.label}`}
              data-invalid={
                diagnostics.some((one) => one.node === node.name && one.field === formula.field) ||
                undefined
              }
              onClick={() => setOpened({ index, by: 'clicking', selection })}
            >
              {formula.value.replace(/^\s*--.*\n/, '') || 'Empty'}
            </button>
          )}
        </div>
      ))}
    </Section>
  );
}
