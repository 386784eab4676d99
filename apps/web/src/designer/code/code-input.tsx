import { Textarea } from '@mantine/core';
import type { Reach } from '@rowloom/expression';
import { type Diagnostic, type Fix, isError } from '@rowloom/values';
import { type ComponentType, lazy, type ReactNode, Suspense, useState } from 'react';
import { SEVERITIES } from '../../shell/parts.tsx';
import './code.css';
import { FixButtons } from './fix-buttons.tsx';

const MonacoInput = lazy<ComponentType<CodeInputProps & { fixCount: number }>>(() =>
  import('./monaco-input.tsx').catch(() => ({ default: PlainInput })),
);
const MOST_SHOWN = 4;

export interface CodeInputProps {
  readonly label: string;
  /** The setting that it edits, by which a problem leads to it. */
  readonly field?: string;
  readonly language: 'expression' | 'sql';
  readonly value: string;
  readonly placeholder?: string;
  readonly reach?: Reach;
  readonly problems: readonly Diagnostic[];
  readonly autoFocus?: boolean;
  onChange(value: string): void;
  onFix(problem: Diagnostic, fix: Fix): void;
}

/** Stands in if the editor cannot be fetched, as while the server is down or after its upgrade. */
function PlainInput({ label, value, onChange }: CodeInputProps): ReactNode {
  return (
    <Textarea
      aria-label={label}
      variant="unstyled"
      px={8}
      autosize
      minRows={2}
      classNames={{ input: 'mono' }}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

export function worstOf(problems: readonly Diagnostic[]): Diagnostic['severity'] | undefined {
  return problems.some(isError) ? 'error' : problems[0]?.severity;
}

export function CodeInput(props: CodeInputProps): ReactNode {
  const { language, problems } = props;
  const [fixCount, setFixCount] = useState(0);
  const onFix = (problem: Diagnostic, fix: Fix): void => {
    props.onFix(problem, fix);
    setFixCount(fixCount + 1);
  };
  return (
    <div>
      <div className="code-input nokey" data-field={props.field} data-severity={worstOf(problems)}>
        <Suspense fallback={<div style={{ height: 48 }} />}>
          <MonacoInput key={language} {...props} fixCount={fixCount} />
        </Suspense>
      </div>
      {[...problems.slice(0, MOST_SHOWN).entries()].map(([position, problem]) => (
        <div key={position} className="code-problem" role="status">
          <span style={{ color: SEVERITIES[problem.severity].colour }}>{problem.message}</span>
          <FixButtons problem={problem} onFix={onFix} />
        </div>
      ))}
      {problems.length > MOST_SHOWN && (
        <span className="hint">and {problems.length - MOST_SHOWN} more, underlined</span>
      )}
    </div>
  );
}
