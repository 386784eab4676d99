import type { RowFlag } from '@rowloom/values';
import { type Icon, IconBan, IconMinus, IconPencil, IconPlus } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { toned } from '../shell/parts.tsx';
import './rows.css';

export const FLAG_ICONS: Record<RowFlag, Icon> = {
  insert: IconPlus,
  update: IconPencil,
  delete: IconMinus,
  reject: IconBan,
};

export function FlagBadge({
  flag,
  children = flag,
}: {
  flag: RowFlag;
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
