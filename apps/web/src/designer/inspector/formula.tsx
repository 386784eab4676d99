import { byFoldedName } from '@rowloom/expression';
import { columnPorts, isTableNode, type MappingNode } from '@rowloom/mapping';
import { type Diagnostic, isError } from '@rowloom/values';
import type { ReactNode } from 'react';
import { CodeInput, type CodeInputProps, worstOf } from '../code/code-input.tsx';
import { useAnalysed, useFix, useProblems } from '../editor.ts';
import { SampleValues } from './sample-values.tsx';

export interface FormulaProps
  extends Pick<CodeInputProps, 'label' | 'value' | 'placeholder' | 'autoFocus' | 'onChange'> {
  readonly node: MappingNode;
  readonly field: string;
  readonly isSql?: boolean;
  /** Why the last use of the code failed. It shows unless the setting has a problem of its own. */
  readonly failure?: Diagnostic;
}

/** The editor of a setting that holds code, with its problems and, for an expression, its values. */
export function Formula({ node, field, isSql, failure, ...input }: FormulaProps): ReactNode {
  const { nodes, reach } = useAnalysed().analysis;
  const problems = useProblems(node, field);
  // An empty filter is not checked, but its first word is to be completed all the same.
  const columns =
    isTableNode(node) && field !== 'sql' && !field.includes('.') ? columnPorts(node.columns) : [];
  return (
    <>
      <CodeInput
        field={field}
        language={isSql ? 'sql' : 'expression'}
        reach={
          nodes.get(node.name)?.reaches.get(field) ?? {
            ...reach,
            ports: byFoldedName(columns),
            lookups: undefined,
          }
        }
        problems={failure && !problems.some(isError) ? [failure, ...problems] : problems}
        onFix={useFix()}
        {...input}
      />
      {!isSql && input.value.trim() !== '' && <SampleValues node={node} field={field} />}
    </>
  );
}

interface ClosedFormulaProps extends Pick<FormulaProps, 'node' | 'field' | 'label' | 'value'> {
  readonly prefix?: string;
  onOpen(): void;
}

/** An expression as one line, until it is clicked. An editor for each would be slow. */
export function ClosedFormula({
  node,
  field,
  label,
  value,
  prefix,
  onOpen,
}: ClosedFormulaProps): ReactNode {
  return (
    <button
      type="button"
      className="formula-text mono clipped"
      aria-label={`Edit: ${label}`}
      data-severity={worstOf(useProblems(node, field))}
      onClick={onOpen}
    >
      {prefix}
      {value.replace(/^\s*--.*\n/, '').slice(0, 200) || 'Empty'}
    </button>
  );
}
