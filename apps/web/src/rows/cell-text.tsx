import type { Cell } from '@rowloom/values';
import type { ReactNode } from 'react';

const LONGEST_SHOWN = 300;

/** Blanks at either end are made visible, since they may be all that differs. */
export function CellText({ value }: { value: Cell }): ReactNode {
  if (!value) return <span className="absent">{value === null ? 'NULL' : 'empty'}</span>;
  return value
    .slice(0, LONGEST_SHOWN)
    .replace(/\r?\n|\r/g, '↵')
    .replace(/^ +| +$/g, (blanks) => '·'.repeat(blanks.length));
}
