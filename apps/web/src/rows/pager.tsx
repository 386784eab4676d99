import { useDebouncedValue } from '@mantine/hooks';
import type { PageQuestion } from '@rowloom/mapping';
import { formatCount } from '@rowloom/values';
import { IconChevronLeft, IconChevronRight } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { IconButton } from '../shell/parts.tsx';
import { SearchInput } from './grid-tools.tsx';

export const PAGE = 500;
const TYPING_PAUSE = 250;

interface PagerProps {
  readonly offset: number;
  readonly total: number;
  onTurn(offset: number): void;
}

export function Pager({ offset, total, onTurn }: PagerProps): ReactNode {
  if (total <= PAGE) return null;
  return (
    <>
      <span className="hint" style={{ flex: 'none' }}>
        {formatCount(offset + 1)}–{formatCount(Math.min(offset + PAGE, total))}
      </span>
      <IconButton
        icon={IconChevronLeft}
        label="Previous page"
        disabled={offset === 0}
        onClick={() => onTurn(offset - PAGE)}
      />
      <IconButton
        icon={IconChevronRight}
        label="Next page"
        disabled={offset + PAGE >= total}
        onClick={() => onTurn(offset + PAGE)}
      />
    </>
  );
}

/** The page to ask for, and the controls that choose it. A new search, or a new subject, starts at the first. */
export function usePaging(subject = ''): {
  question: PageQuestion;
  controls(total: number | undefined): ReactNode;
} {
  const [typed, setTyped] = useState('');
  const [search] = useDebouncedValue(typed, TYPING_PAUSE);
  const [turned, setTurned] = useState({ of: '', offset: 0 });
  const of = JSON.stringify([subject, search]);
  const offset = turned.of === of ? turned.offset : 0;
  const controls = (total = 0): ReactNode => (
    <>
      {search && (
        <span className="hint" style={{ flex: 'none' }}>
          {formatCount(total)} found
        </span>
      )}
      <SearchInput value={typed} onChange={setTyped} />
      <Pager offset={offset} total={total} onTurn={(next) => setTurned({ of, offset: next })} />
    </>
  );
  return { question: { search: search || undefined, offset, limit: PAGE }, controls };
}
