import type { TargetNode } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { Section } from '../inspector/inputs.tsx';
import { Columns } from '../inspector/port-lists.tsx';
import { ConnectionField, TableField } from '../inspector/table-fields.tsx';
import { Option } from './option.tsx';

export function TargetForm({ node }: { node: TargetNode }): ReactNode {
  return (
    <>
      <Section title="Writes">
        <ConnectionField node={node} />
        <TableField node={node} />
      </Section>
      <Section title="Options">
        <Option
          node={node}
          setting="truncate"
          label="Truncate"
          description="Empties the table first, in the same transaction."
        />
        <Option
          node={node}
          setting="updateElseInsert"
          label="Update else insert"
          description="Updates the row with the key, or inserts one."
        />
        <Option
          node={node}
          setting="createTable"
          label="Create the table"
          description="With the columns below, if it does not exist."
        />
        <Option
          node={node}
          setting="allowMassDelete"
          label="Allow mass deletes"
          description="Lets a run delete most rows, or empty it for an empty source."
        />
      </Section>
      <Columns node={node} />
      <span className="hint">
        Updates and deletes find their rows by the key. Only linked columns are written.
      </span>
    </>
  );
}
