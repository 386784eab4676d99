import { Input } from '@mantine/core';
import type { PortType } from '@rowloom/expression';
import type { Diagnostic } from '@rowloom/values';
import { lazy, type ReactNode, Suspense } from 'react';

const MonacoInput = lazy(() => import('./monaco-input.tsx'));

export interface CodeInputProps {
  readonly label: string;
  readonly language: 'expression' | 'sql';
  readonly value: string;
  readonly placeholder?: string;
  readonly ports?: readonly PortType[];
  readonly problem?: Diagnostic;
  readonly autoFocus?: boolean;
  onChange(value: string): void;
}

export function CodeInput(props: CodeInputProps): ReactNode {
  const { language, problem } = props;
  return (
    <div>
      <div className="code-input nokey" data-invalid={problem ? true : undefined}>
        <Suspense fallback={<div style={{ height: 48 }} />}>
          <MonacoInput key={language} {...props} />
        </Suspense>
      </div>
      {problem && (
        <Input.Error mt={4} fz={12} c="var(--danger)">
          {problem.message}
        </Input.Error>
      )}
    </div>
  );
}
