import { Table } from '@mantine/core';
import type { ReactNode } from 'react';
import { Section } from '../fields/section.tsx';

const MOST_SHOWN = 100;
/** What a column without a width keeps in a narrow window, where the page then scrolls. */
const LEAST_WIDTH = 100;

interface ListingProps {
  readonly title: string;
  /** The widths of the columns, by their titles. */
  readonly columns: Readonly<Record<string, number | undefined>>;
  readonly rows: readonly ReactNode[];
}

export function ListTable({
  label,
  columns,
  children,
}: Pick<ListingProps, 'columns'> & { label: string; children: ReactNode }): ReactNode {
  return (
    <Table
      aria-label={label}
      fz={13}
      layout="fixed"
      miw={Object.values(columns).reduce<number>((sum, width = LEAST_WIDTH) => sum + width, 0)}
      verticalSpacing={5}
      borderColor="var(--line)"
      withTableBorder
    >
      <Table.Thead bg="var(--sunken)">
        <Table.Tr>
          {Object.entries(columns).map(([name, width]) => (
            <Table.Th key={name} w={width}>
              {name}
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody style={{ overflowWrap: 'anywhere' }}>{children}</Table.Tbody>
    </Table>
  );
}

export function Listing({ title, columns, rows }: ListingProps): ReactNode {
  if (rows.length === 0) return null;
  return (
    <Section title={title}>
      <ListTable label={title} columns={columns}>
        {rows.slice(0, MOST_SHOWN)}
      </ListTable>
      {rows.length > MOST_SHOWN && (
        <span className="hint">Search to find the other {rows.length - MOST_SHOWN}.</span>
      )}
    </Section>
  );
}
