import { Table } from '@mantine/core';
import type { UnsupportedNode } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { Section } from '../../fields/section.tsx';

export function UnsupportedForm({ node }: { node: UnsupportedNode }): ReactNode {
  return (
    <Section title="Original settings">
      <Table fz={12} layout="fixed" style={{ overflowWrap: 'anywhere', whiteSpace: 'pre-wrap' }}>
        <Table.Tbody>
          {Object.entries(node.original).map(([label, value]) => (
            <Table.Tr key={label}>
              <Table.Th scope="row">{label}</Table.Th>
              <Table.Td className="mono">{value}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Section>
  );
}
