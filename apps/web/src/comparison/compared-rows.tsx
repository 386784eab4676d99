import {
  type ComparedRow,
  type Comparison,
  DISCREPANCIES,
  type Discrepancy,
} from '@rowloom/mapping';
import { formatCount } from '@rowloom/values';
import { type ReactNode, useMemo, useState } from 'react';
import { FlagChips } from '../rows/flag-chips.tsx';
import { FlagBadge } from '../rows/flags.tsx';
import { GridTools } from '../rows/grid-tools.tsx';
import { useGridView } from '../rows/grid-view.ts';
import { RowGrid } from '../rows/row-grid.tsx';

/** Each looks like what would make the old table into the new. */
const FLAGS = { different: 'update', extra: 'insert', missing: 'delete' } as const;
const WORDS = { update: 'different', insert: 'extra', delete: 'missing' } as const satisfies Record<
  string,
  Discrepancy
>;

const LEAD = {
  title: 'Row',
  width: 104,
  render: ({ discrepancy }: ComparedRow): ReactNode => (
    <FlagBadge flag={FLAGS[discrepancy]}>{discrepancy}</FlagBadge>
  ),
};

export function ComparedRows({ comparison }: { comparison: Comparison }): ReactNode {
  const { columns, counts } = comparison;
  const [only, setOnly] = useState<keyof typeof WORDS>();
  const view = useGridView();
  const rows = useMemo(
    () => comparison.rows.filter(({ discrepancy }) => !only || discrepancy === WORDS[only]),
    [comparison, only],
  );
  const total = only ? counts[WORDS[only]] : counts.different + counts.extra + counts.missing;
  return (
    <>
      <div className="strip">
        <FlagChips
          totals={DISCREPANCIES.map((one) => [FLAGS[one], counts[one]])}
          words={WORDS}
          chosen={only}
          onChoose={setOnly}
        />
        <span style={{ flex: 1 }} />
        {total > rows.length && (
          <span className="hint">The first {formatCount(rows.length)} are shown.</span>
        )}
        <GridTools columns={columns} rows={rows} view={view} isPage />
      </div>
      <RowGrid label="Rows that differ" columns={columns} rows={rows} view={view} lead={LEAD} />
    </>
  );
}
