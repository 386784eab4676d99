import { formatCount, type Profile, parseType, profileOf } from '@rowloom/values';
import { memo, type ReactNode } from 'react';
import type { GridRow } from './grid-view.ts';

const LONGEST_LABEL = 60;

function factsOf({ distinct, nulls, empties, least, greatest }: Profile): string {
  return [
    `${formatCount(distinct)} distinct, ${formatCount(nulls)} NULL, ${formatCount(empties)} empty`,
    least !== undefined && `Least: ${least.slice(0, LONGEST_LABEL)}`,
    greatest !== undefined && `Greatest: ${greatest.slice(0, LONGEST_LABEL)}`,
  ]
    .filter(Boolean)
    .join('\n');
}

interface ColumnProfileProps {
  readonly rows: readonly GridRow[];
  readonly index: number;
  readonly type: string;
}

export const ColumnProfile = memo(function ColumnProfile({
  rows,
  index,
  type,
}: ColumnProfileProps): ReactNode {
  const profile = profileOf(
    rows.map(({ values }) => values[index] ?? null),
    parseType(type),
  );
  const { bars, distinct, nulls } = profile;
  const most = Math.max(1, ...bars.map(({ count }) => count));
  const facts = factsOf(profile);
  return (
    <div className="profile" role="img" aria-label={facts} title={facts}>
      <div className="profile-bars">
        {[...bars.entries()].map(([at, { label, count }]) => (
          <span
            key={at}
            title={
              count > 0
                ? `${label.slice(0, 2 * LONGEST_LABEL) || 'empty'}: ${formatCount(count)}`
                : undefined
            }
          >
            <i style={{ height: count > 0 ? `${Math.max(8, (count / most) * 100)}%` : 0 }} />
          </span>
        ))}
      </div>
      <small>
        {formatCount(distinct)} distinct{nulls > 0 && `, ${formatCount(nulls)} NULL`}
      </small>
    </div>
  );
});
