import { Code, Loader, Stack } from '@mantine/core';
import { prefixOf } from '@rowloom/mapping';
import { IconCode } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Section } from '../../fields/section.tsx';
import { ParameterValues, Queries, SavedValues } from '../../parameters/shown.tsx';
import { Placeholder } from '../../shell/parts.tsx';
import { useView } from '../editor.ts';
import { type PreviewState, rowsOf } from '../use-preview.ts';

const LONGEST_SHOWN = 200_000;

/** What the selected node sends to its database, and what the engine computes for it. */
export function NodeSql({ state }: { state: PreviewState }): ReactNode {
  const { preview, problem, group } = state;
  const isSelected = useView(({ selection }) => selection.nodes.length > 0);
  if (!preview || !group)
    return (
      <Placeholder icon={IconCode}>
        {problem?.message ??
          'Select a node that has rows to see its SQL. That of a sequence or a called lookup is part of the node that uses it.'}
      </Placeholder>
    );
  const steps = rowsOf(state)?.sql;
  const queries = preview.queries.filter(
    ({ node }) => !isSelected || node === group.node || node.startsWith(prefixOf(group.node)),
  );
  return (
    <Stack gap="sm" p={12} style={{ overflow: 'auto' }} role="region" aria-label="SQL" tabIndex={0}>
      <Queries queries={queries} />
      <Section title={`Steps of ${group.node} in the engine`}>
        {steps === undefined && <Loader size={14} />}
        {steps === '' && <span className="hint">It adds no step of its own.</span>}
        {steps && (
          <Code block style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
            {steps.length > LONGEST_SHOWN ? `${steps.slice(0, LONGEST_SHOWN)} …` : steps}
          </Code>
        )}
      </Section>
      <ParameterValues title="Values in it" parameters={preview.parameters} />
      <SavedValues state={preview.state} isDone={false} />
    </Stack>
  );
}
