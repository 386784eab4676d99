import type { RowFlag } from '@rowloom/values';
import {
  type Icon,
  IconAlertCircle,
  IconBan,
  IconEqual,
  IconMinus,
  IconPencil,
  IconPlus,
  IconZoomQuestion,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { toned } from '../shell/parts.tsx';
import './rows.css';

/** A row's flag, or that it would fail the run. */
export type Mark = RowFlag | 'bad';

export const FLAG_ICONS: Record<Mark | 'missed' | 'unwritten', Icon> = {
  unwritten: IconEqual,
  missed: IconZoomQuestion,
  bad: IconAlertCircle,
  insert: IconPlus,
  update: IconPencil,
  delete: IconMinus,
  reject: IconBan,
};

export function FlagBadge({
  flag,
  children = flag,
}: {
  flag: keyof typeof FLAG_ICONS;
  children?: ReactNode;
}): ReactNode {
  const Sign = FLAG_ICONS[flag];
  return (
    <span className="flag" style={toned(`var(--${flag})`)}>
      <Sign size={12} stroke={2.4} />
      {children}
    </span>
  );
}
