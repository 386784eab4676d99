import { type DataType, familyOf } from '@rowloom/values';
import type { Both } from './pairing.ts';

function withoutEnding(text: string, start: string, ending: string): string {
  return `regexp_replace(${text}, '^(${start})${ending}$', '\\1')`;
}

/**
 * SQL over the exact text of a value, which is the same for two values exactly when they are equal,
 * whichever of two types each has.
 */
export function comparable(text: string, types: Both<DataType>, isEmptyNull: boolean): string {
  /** Text beside such a value is taken for one, if it is spelled like one. */
  const isAny = (family: string): boolean => types.some((type) => familyOf(type) === family);
  if (isAny('number')) {
    if (types.some(({ kind }) => kind === 'double'))
      return `coalesce(CAST(TRY_CAST(${text} AS DOUBLE) + 0 AS TEXT), ${text})`;
    return `regexp_replace(${withoutEnding(text, String.raw`-?\d+\.\d*?`, '0*')}, '\\.$', '')`;
  }
  if (isAny('date'))
    return withoutEnding(
      text,
      String.raw`\d+-\d\d-\d\d.*?`,
      String.raw`(?: 00:00:00)?(?:\+00:00)?`,
    );
  const isPadded = types.some((type) => type.kind === 'string' && type.padded);
  const bare = isPadded ? `rtrim(${text}, ' ')` : text;
  return isEmptyNull ? `nullif(${bare}, '')` : bare;
}
