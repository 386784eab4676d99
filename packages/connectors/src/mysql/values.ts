import type { Cell } from '@rowloom/values';
import type { FieldPacket } from 'mysql2';
import { binaryText, doubleText, singleText } from '../drivers/cell-text.ts';
import { nativeOfField } from './types.ts';

/** As the driver gives it, once it is told to leave long numbers, dates and JSON as text. */
export type Stored = string | number | Buffer | null;

export function readerOf(field: FieldPacket): (value: Stored) => Cell {
  const native = nativeOfField(field);
  const [ofNumber, isTruth] = [native === 'float' ? singleText : doubleText, native === 'bit(1)'];
  return (value) => {
    if (value === null || typeof value === 'string') return value;
    if (typeof value === 'number') return ofNumber(value);
    return isTruth ? String(value[0]) : binaryText(value);
  };
}
