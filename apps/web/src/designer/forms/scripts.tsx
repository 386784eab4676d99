import { Input } from '@mantine/core';
import { SCRIPT_TIMES, type SourceNode, type TargetNode } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { Fold } from '../../fields/section.tsx';
import { useEditor } from '../editor.ts';
import { Formula } from '../inspector/formula.tsx';

const FIELDS = {
  preSql: { label: 'Pre-SQL', placeholder: 'Before its load order is read' },
  postSql: { label: 'Post-SQL', placeholder: 'After its load order is written' },
};

export function Scripts({ node }: { node: SourceNode | TargetNode }): ReactNode {
  const editor = useEditor();
  return (
    <Fold title="Pre- and post-SQL" isSet={(node.preSql ?? node.postSql) !== undefined}>
      {SCRIPT_TIMES.map((field) => (
        <Input.Wrapper key={field} label={FIELDS[field].label} labelElement="div" size="xs">
          <Formula
            node={node}
            field={field}
            {...FIELDS[field]}
            isSql
            value={node[field] ?? ''}
            onChange={(text) => editor.set(node, { [field]: text || undefined }, field)}
          />
        </Input.Wrapper>
      ))}
      <span className="hint">
        Statements for its database, in the transaction of the load. Such a run cannot be undone.
      </span>
    </Fold>
  );
}
