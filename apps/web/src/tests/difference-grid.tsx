import { summariseDifferences, type TableDifferences } from '@rowloom/mapping';
import { type Cell, formatCount } from '@rowloom/values';
import type { ReactNode } from 'react';
import { CellText } from '../rows/cell-text.tsx';

const MOST_ROWS = 200;

interface Line {
  readonly kind: 'changed' | 'missing' | 'unexpected';
  readonly expected: readonly Cell[];
  readonly actual: readonly Cell[];
}

function linesOf({ changed, missing, unexpected }: TableDifferences): Line[] {
  return [
    ...changed.map((pair): Line => ({ kind: 'changed', ...pair })),
    ...missing.map((row): Line => ({ kind: 'missing', expected: row, actual: row })),
    ...unexpected.map((row): Line => ({ kind: 'unexpected', expected: row, actual: row })),
  ];
}

function DifferenceCell({ expected, actual }: { expected: Cell; actual: Cell }): ReactNode {
  if (expected === actual)
    return (
      <td>
        <CellText value={actual} />
      </td>
    );
  return (
    <td className="differs">
      <del title="Expected">
        <CellText value={expected} />
      </del>{' '}
      <ins title="Actual">
        <CellText value={actual} />
      </ins>
    </td>
  );
}

export function DifferenceGrid({ differences }: { differences: TableDifferences }): ReactNode {
  const { table, of, columns, key } = differences;
  const title = of === 'rejects' ? `Rejects at ${table}` : table;
  const lines = linesOf(differences);
  const row = ({ kind, expected, actual }: Line, position: number): ReactNode => (
    <tr key={position} data-row>
      <td className="lead" data-kind={kind}>
        {kind}
      </td>
      {columns.map((name, at) => (
        <DifferenceCell key={name} expected={expected[at] ?? null} actual={actual[at] ?? null} />
      ))}
    </tr>
  );
  return (
    <section>
      <div className="strip">
        <b>{title}</b>
        <span className="hint">
          {summariseDifferences(differences)}
          {lines.length > MOST_ROWS && `. These are the first ${formatCount(MOST_ROWS)}.`}
        </span>
      </div>
      <div className="grid test-grid">
        <table aria-label={`Differences in ${title}`}>
          <thead>
            <tr>
              <th className="lead">Row</th>
              {columns.map((name) => (
                <th key={name}>
                  {name}
                  {key.includes(name) && <small>key</small>}
                </th>
              ))}
            </tr>
          </thead>
          <tbody className="mono">{lines.slice(0, MOST_ROWS).map(row)}</tbody>
        </table>
      </div>
    </section>
  );
}
