import type { FilterNode } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { Section } from '../../fields/section.tsx';
import { useEditor } from '../editor.ts';
import { Formula } from '../inspector/formula.tsx';

export function FilterForm({ node }: { node: FilterNode }): ReactNode {
  const editor = useEditor();
  return (
    <Section title="Keep rows where">
      <Formula
        node={node}
        field="condition"
        label="Condition"
        value={node.condition}
        onChange={(condition) => editor.set(node, { condition }, 'condition')}
      />
    </Section>
  );
}
