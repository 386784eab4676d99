import type { MappingNode } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { Section } from '../../fields/section.tsx';
import { useEditor } from '../editor.ts';
import { PortPicker } from '../inspector/port-select.tsx';

interface GroupByProps {
  readonly node: Extract<MappingNode, { groupBy: unknown }>;
  /** What the node does with each group. */
  readonly hint: string;
}

export function GroupBy({ node, hint }: GroupByProps): ReactNode {
  const editor = useEditor();
  return (
    <Section title="Group by">
      <PortPicker
        label="Ports to group by"
        placeholder="Nothing: all rows are one group"
        ports={node.inputs}
        value={node.groupBy}
        onChange={(groupBy) => editor.set(node, { groupBy })}
      />
      <span className="hint">{hint}</span>
    </Section>
  );
}
