import { DRIFT_CODES } from '@rowloom/mapping';
import type { Diagnostic, Fix } from '@rowloom/values';
import { IconWand } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { SmallButton } from '../../shell/parts.tsx';
import { useMay } from '../../team/rights.tsx';
import { CarryButton } from '../inspector/carry-button.tsx';
import { RefreshButton } from '../inspector/refresh-button.tsx';

interface FixButtonsProps {
  readonly problem: Diagnostic;
  onFix(problem: Diagnostic, fix: Fix): void;
}

export function FixButtons({ problem, onFix }: FixButtonsProps): ReactNode {
  if (!useMay('designer')) return null;
  if (problem.field === 'columns' && DRIFT_CODES.includes(problem.code))
    return <RefreshButton problem={problem} />;
  const [first] = problem.fixes ?? [];
  if (first?.kind === 'carry') return <CarryButton fix={first} />;
  return problem.fixes?.map((fix) => (
    <SmallButton
      key={fix.title}
      maw="100%"
      leftSection={<IconWand size={12} />}
      onClick={() => onFix(problem, fix)}
    >
      {fix.title}
    </SmallButton>
  ));
}
