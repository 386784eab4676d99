import type { MappingNode } from '@rowloom/mapping';
import { type Diagnostic, groupBy, isError } from '@rowloom/values';
import type { ReactNode } from 'react';
import { Banner } from '../../shell/parts.tsx';
import { FixButtons } from '../code/fix-buttons.tsx';
import { useAnalysed, useFix } from '../editor.ts';

const INLINE_FIELDS = [
  'connection',
  'table',
  'sql',
  'query',
  'filter',
  'condition',
  'incrementalCondition',
  'updateOverride',
  'procedure',
  'arguments',
  'joins',
];

/** A mistake in an expression, or in the choice of a table, shows beside its input. */
function showsInline({ span, field = '' }: Diagnostic): boolean {
  return span !== undefined || INLINE_FIELDS.includes(field);
}

/** Errors come first. What is wrong with several ports in the same way is said once. */
function summaryOf(problems: readonly Diagnostic[]): Diagnostic[] {
  const ranked = problems.toSorted((a, b) => Number(isError(b)) - Number(isError(a)));
  const alike = groupBy(ranked, (one) => (one.port && !one.fixes ? one.message : one));
  return [...alike.values()].map(([first, ...others]) =>
    others.length > 0 ? { ...first, port: `${first.port} and ${others.length} more` } : first,
  );
}

/** These stand below the form, which so stays still as they come and go. */
export function NodeProblems({ node }: { node: MappingNode }): ReactNode {
  const problems = useAnalysed().diagnostics.filter(
    (one) => one.node === node.name && !showsInline(one),
  );
  const fix = useFix();
  return [...summaryOf(problems).slice(0, 3).entries()].map(([position, problem]) => (
    <Banner key={position} severity={problem.severity}>
      <div className="code-problem" style={{ margin: 0 }}>
        <span>
          {problem.port && <b>{problem.port}: </b>}
          {problem.message}
        </span>
        <FixButtons problem={problem} onFix={fix} />
      </div>
    </Banner>
  ));
}
