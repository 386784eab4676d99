import { formatCount } from '@rowloom/values';
import type { ReactNode } from 'react';
import { type FLAG_ICONS, FlagBadge } from './flags.tsx';

type Flag = keyof typeof FLAG_ICONS;

const WORDS: Partial<Record<Flag, string>> = { missed: 'no match', unwritten: 'not written' };

export function wordFor(flag: Flag): string {
  return WORDS[flag] ?? flag;
}

interface FlagChipsProps<Own extends Flag> {
  readonly totals: readonly (readonly [Own, number])[];
  /** In place of the usual ones. */
  readonly words?: Readonly<Record<Own, string>>;
  readonly chosen: Own | undefined;
  /** It can be chosen although it has no rows here. */
  isOpen?(flag: Own): boolean;
  onChoose(flag: NoInfer<Own> | undefined): void;
  readonly children?: ReactNode;
}

/** The total of each flag. A click shows only its rows. */
export function FlagChips<Own extends Flag>({
  totals,
  words,
  chosen,
  isOpen,
  onChoose,
  children,
}: FlagChipsProps<Own>): ReactNode {
  return (
    <output aria-label="Totals" className="totals">
      {children}
      {totals.map(([flag, count]) => (
        <button
          key={flag}
          type="button"
          className="total"
          data-empty={count === 0 || undefined}
          disabled={count === 0 && chosen !== flag && !isOpen?.(flag)}
          aria-pressed={chosen === flag}
          onClick={() => onChoose(chosen === flag ? undefined : flag)}
        >
          <FlagBadge flag={flag}>
            {formatCount(count)} {words?.[flag] ?? wordFor(flag)}
          </FlagBadge>
        </button>
      ))}
    </output>
  );
}
