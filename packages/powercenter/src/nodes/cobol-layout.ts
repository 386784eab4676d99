import { present } from '@rowloom/values';
import type { Element } from '../element.ts';
import { Unsupported } from './unsupported.ts';

const MOST_OCCURRENCES = 500;

/** Where a field is in its record. */
export interface Placed {
  readonly width: number;
  /** One for each occurrence. */
  readonly offsets: readonly number[];
}

export function isNumber(field: Element): boolean {
  return field.get('DATATYPE') === 'number';
}

function timesOf(field: Element): number {
  return Math.max(1, field.number('OCCURS'));
}

function refuseLayouts(fields: readonly Element[]): void {
  const isPacked = (field: Element): boolean => !['DISPLAY', ''].includes(field.get('USAGE'));
  if (fields.some(isPacked))
    throw new Unsupported(
      'A COBOL file with packed or binary numbers',
      'Have it unloaded as text, and read that with a Source.',
    );
  const isRepeated = (field: Element): boolean => timesOf(field) > 1;
  if (
    fields.some(
      (field) =>
        timesOf(field) > MOST_OCCURRENCES ||
        (isRepeated(field) && field.within('SOURCEFIELD').some(isRepeated)),
    )
  )
    throw new Unsupported(
      `A COBOL file with OCCURS within OCCURS, or over ${MOST_OCCURRENCES} times`,
      'Read it with a fixed-width Source, and add a Normalizer for each level.',
    );
  const hasOtherSign = (field: Element): boolean =>
    /INCLUDED|SEPARATE|LEADING|REAL/.test(field.get('USAGE_FLAGS')) ||
    /[^S9V()\d]/i.test(field.get('PICTURETEXT'));
  if (fields.filter(isNumber).some(hasOtherSign))
    throw new Unsupported(
      'A COBOL file with edited numbers or separate signs',
      'Read it with a fixed-width Source.',
    );
}

/** Places the fields of a group one after another, as COBOL does. Returns where they end. */
function place(group: Element, start: number, placed: Map<Element, Placed>): number {
  let [offset, end] = [start, start];
  for (const field of group.all('SOURCEFIELD')) {
    if (field.get('REDEFINES') === '') offset = end;
    const parts = field.within('SOURCEFIELD');
    const width =
      parts.length > 0 ? place(field, offset, placed) - offset : field.number('PRECISION');
    placed.set(field, { width, offsets: [offset] });
    for (const one of timesOf(field) > 1 ? [field, ...parts] : []) {
      const {
        width: own,
        offsets: [first = 0],
      } = present(placed.get(one));
      placed.set(one, {
        width: own,
        offsets: Array.from({ length: timesOf(field) }, (_, at) => first + at * width),
      });
    }
    end = Math.max(end, offset + width * timesOf(field));
  }
  return end;
}

/** The offsets of an export leave no room for occurrences, so those of a record with any are worked out. */
export function layoutOf(source: Element): Map<Element, Placed> {
  const fields = source.within('SOURCEFIELD');
  refuseLayouts(fields);
  const placed = new Map<Element, Placed>(
    fields.map((field) => [
      field,
      { width: field.number('PHYSICALLENGTH'), offsets: [field.number('PHYSICALOFFSET')] },
    ]),
  );
  if (fields.some((field) => timesOf(field) > 1)) place(source, 0, placed);
  return placed;
}
