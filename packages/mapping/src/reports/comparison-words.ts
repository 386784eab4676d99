import { countOf, formatCount } from '@rowloom/values';
import type { Comparison } from './comparison.ts';

/** What a comparison comes to, as sentences. The first is the verdict. */
export function sentencesOf(comparison: Comparison): string[] {
  const { isEqual, key, counts, columns, extraColumns, missingColumns } = comparison;
  const { equal, different, extra, missing } = counts;
  const { titled } = comparison;
  const above =
    titled.length > 0
      ? [`The lines above the header of ${titled.join(' and ')} were not compared.`]
      : [];
  if (isEqual)
    return [
      `They are equal: ${countOf(equal, 'row')} of ${countOf(columns.length, 'column')}.`,
      ...above,
    ];
  const differing = columns.flatMap((one) =>
    one.different > 0 ? `${one.name} (${formatCount(one.different)})` : [],
  );
  const sentences = [
    `They differ: ${formatCount(equal)} equal, ${formatCount(different)} different, ${formatCount(extra)} extra and ${formatCount(missing)} missing.`,
    differing.length > 0 &&
      `Rows with the same ${key.join(', ')} differ in ${differing.join(', ')}.`,
    key.length === 0 && extra > 0 && missing > 0 && 'Name a key to see which cells differ.',
    extraColumns.length > 0 && `Only the new one has ${extraColumns.join(', ')}.`,
    missingColumns.length > 0 && `Only the old one has ${missingColumns.join(', ')}.`,
  ];
  return [...sentences.filter((sentence) => sentence !== false), ...above];
}
