import { Code } from '@mantine/core';
import type { ShownParameter, StateChange, TaskReport } from '@rowloom/mapping';
import type { Cell } from '@rowloom/values';
import type { ReactNode } from 'react';
import { Section } from '../fields/section.tsx';
import './parameters.css';

/** The parameter of a mapplet is named after the node that uses it. */
export function isOfMapplet(name: string): boolean {
  return name.includes('#');
}

export function Value({ value, absent = 'NULL' }: { value: Cell; absent?: string }): ReactNode {
  if (!value) return <span className="absent">{value === null ? absent : 'empty'}</span>;
  return <span className="mono">{value}</span>;
}

export function ParameterValues({
  title = 'Parameters',
  parameters,
}: {
  title?: string;
  parameters: readonly ShownParameter[];
}): ReactNode {
  if (parameters.length === 0) return null;
  return (
    <Section title={title}>
      <ul className="parameter-values">
        {parameters.map(({ name, value, origin }) => (
          <li key={name}>
            <b className="mono">{name.replace(/#(?=[^#]*$)/, '.')}</b>{' '}
            <Value value={value} absent={origin ? 'NULL' : 'no value'} />{' '}
            {origin && (
              <span className="hint" style={{ display: 'inline-block' }}>
                from {origin}
              </span>
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function SavedValues({
  state,
  isDone,
}: {
  state: readonly StateChange[];
  /** A run has ended with them, and they are not only what it would start from. */
  isDone: boolean;
}): ReactNode {
  if (state.length === 0) return null;
  return (
    <Section title="Saved values">
      <ul className="parameter-values">
        {state.map(({ name, kind, label, before, after, remark }) => (
          <li key={name}>
            <b>{kind === 'watermark' ? `Watermark ${label}` : label}</b>{' '}
            <Value value={before} absent="none" />
            {isDone && (
              <>
                {' → '}
                <Value value={after} absent="none" />
              </>
            )}
            {remark && <div className="hint">{remark}</div>}
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function Queries({ queries }: Pick<TaskReport, 'queries'>): ReactNode {
  if (queries.length === 0) return null;
  return (
    <Section title="SQL that was sent">
      {[...queries.entries()].map(([position, { node, sql }]) => (
        <Code key={position} block style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
          {`-- ${node}\n${sql}`}
        </Code>
      ))}
    </Section>
  );
}
