import type { Cell } from '@rowloom/values';
import type { ReactNode } from 'react';

const LONGEST_SHOWN = 300;
/** Line breaks, blanks that may be all that differs, and characters that look like a blank or like nothing. */
const UNSEEN = /(\r\n|^ +| +$| {2,}|[\p{Cc}\u00a0\u200b\ufeff])/u;
const SIGNS: Readonly<Record<string, string>> = {
  '\r\n': '↵',
  '\n': '↵',
  '\r': '↵',
  '\t': '⇥',
  '\u00a0': '°',
};

function signOf(unseen: string): string {
  if (unseen.startsWith(' ')) return '·'.repeat(unseen.length);
  return SIGNS[unseen] ?? `\\u${unseen.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

export function CellText({ value }: { value: Cell }): ReactNode {
  if (!value) return <span className="absent">{value === null ? 'NULL' : 'empty'}</span>;
  const parts = value.slice(0, LONGEST_SHOWN).split(UNSEEN);
  if (parts.length === 1) return parts[0];
  return [...parts.entries()].map(([at, part]) =>
    at % 2 === 0 ? (
      part
    ) : (
      <span key={at} className="unseen">
        {signOf(part)}
      </span>
    ),
  );
}

export function ChangeText({ old, value }: { old: Cell; value: Cell }): ReactNode {
  return (
    <>
      <del>
        <CellText value={old} />
      </del>
      {' → '}
      <ins>
        <CellText value={value} />
      </ins>
    </>
  );
}

export function titleOf(value: Cell): string | undefined {
  return value && value.length > 40 ? value.slice(0, 2000) : undefined;
}

export function ValueCell({ value, className }: { value: Cell; className?: string }): ReactNode {
  return (
    <td className={className} title={titleOf(value)}>
      <CellText value={value} />
    </td>
  );
}
