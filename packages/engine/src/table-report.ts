import type { Applied } from '@rowloom/connectors';
import type { TableReport } from '@rowloom/mapping';
import { countOf, type Diagnostic, formatCount } from '@rowloom/values';
import type { CountedChanges } from './changes.ts';

export function tableReport(
  { plan, rejected, folded, missed }: CountedChanges,
  applied: Applied,
): TableReport {
  const { connection, table } = plan;
  return {
    connection,
    schema: table.schema,
    table: table.name,
    ...(plan.shape.output?.append && { isAppended: true }),
    ...applied,
    missed: applied.missed + missed,
    rejected,
    folded,
  };
}

/** Rows that were neither written nor meant to be left out. */
export function warningsOf({ missed, skipped, table }: TableReport): Diagnostic[] {
  const cases = [
    [
      missed,
      'missed',
      `No row of ${table} has the key of ${countOf(missed, 'row')} flagged to update or delete.`,
    ],
    [
      skipped,
      'skipped',
      `${table} did not store ${countOf(skipped, 'row')} that it was given. A trigger may have dropped or moved them.`,
    ],
  ] as const;
  return cases
    .filter(([count]) => count > 0)
    .map(([, code, message]) => ({ code, severity: 'warning', message }));
}

export function cutWarnings(cuts: readonly { place: string; count: number }[]): Diagnostic[] {
  if (cuts.length === 0) return [];
  const total = cuts.reduce((sum, { count }) => sum + count, 0);
  const places = cuts.map(({ place, count }) => `${place} (${formatCount(count)})`);
  return [
    {
      code: 'text-cut',
      severity: 'warning',
      message: `${countOf(total, 'text')} cut to fit, at ${places.join(', ')}.`,
    },
  ];
}
