import { parseGroup } from '@rowloom/mapping';
import type { Fix } from '@rowloom/values';
import type { ReactNode } from 'react';
import { SmallButton } from '../../shell/parts.tsx';
import { useCarry } from './use-carry.tsx';

/** Unlike other fixes, this one has something to say afterwards. */
export function CarryButton({ fix }: { fix: Extract<Fix, { kind: 'carry' }> }): ReactNode {
  const carry = useCarry();
  return (
    <SmallButton onClick={() => carry(parseGroup(fix.source), fix.ports, { onlyTo: fix.targets })}>
      {fix.title}
    </SmallButton>
  );
}
