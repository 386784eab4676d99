import { Group } from '@mantine/core';
import type { UpdateStrategyNode } from '@rowloom/mapping';
import { ROW_FLAGS } from '@rowloom/values';
import type { ReactNode } from 'react';
import { Section } from '../../fields/section.tsx';
import { FlagBadge } from '../../rows/flags.tsx';
import { useEditor } from '../editor.ts';
import { Formula } from '../inspector/formula.tsx';

export function UpdateStrategyForm({ node }: { node: UpdateStrategyNode }): ReactNode {
  const editor = useEditor();
  return (
    <Section title="Flag each row as">
      <Formula
        node={node}
        field="expression"
        label="Update strategy expression"
        placeholder="IIF(ISNULL(key), DD_INSERT, DD_UPDATE)"
        value={node.expression}
        onChange={(expression) => editor.set(node, { expression }, 'expression')}
      />
      <Group gap={0}>
        {ROW_FLAGS.map((flag) => {
          const expression = `DD_${flag.toUpperCase()}`;
          return (
            <button
              key={flag}
              type="button"
              className="total"
              aria-label={`Always ${flag}`}
              aria-pressed={node.expression.trim() === expression}
              onClick={() => editor.set(node, { expression })}
            >
              <FlagBadge flag={flag} />
            </button>
          );
        })}
      </Group>
    </Section>
  );
}
