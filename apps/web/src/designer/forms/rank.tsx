import { SegmentedControl } from '@mantine/core';
import type { RankNode } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { Section } from '../../fields/section.tsx';
import { useEditor } from '../editor.ts';
import { Formula } from '../inspector/formula.tsx';
import { PortSelect } from '../inspector/port-select.tsx';
import { GroupBy } from './group-by.tsx';
import { Option } from './option.tsx';

export function RankForm({ node }: { node: RankNode }): ReactNode {
  const editor = useEditor();
  const end = (
    <SegmentedControl
      aria-label="Which rows to keep"
      data={['Top', 'Bottom']}
      value={node.bottom ? 'Bottom' : 'Top'}
      onChange={(chosen) => editor.set(node, { bottom: chosen === 'Bottom' || undefined })}
    />
  );
  return (
    <>
      <Section title="Rank by" actions={end}>
        <PortSelect
          label="Port to rank by"
          placeholder="Choose a port"
          ports={node.inputs}
          value={node.by}
          onChange={(by) => editor.set(node, { by })}
        />
        <span className="hint">
          The {node.bottom ? 'least' : 'greatest'} value has RANKINDEX 1, and NULL ranks last. Ties
          share a rank, as in 1, 1, 3.
        </span>
      </Section>
      <Section title="Rows to keep">
        <Formula
          node={node}
          field="count"
          label="Number of ranks"
          placeholder="A number or a $$parameter"
          value={node.count}
          onChange={(count) => editor.set(node, { count }, 'count')}
        />
      </Section>
      <GroupBy node={node} hint="No more rows than that come out of a group, even if they tie." />
      <Option
        node={node}
        setting="ignoreCase"
        label="Ignore case"
        description="Text is ranked as if it were in capitals."
      />
    </>
  );
}
