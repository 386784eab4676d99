import { Button } from '@mantine/core';
import { parseGroup } from '@rowloom/mapping';
import type { Fix } from '@rowloom/values';
import type { ReactNode } from 'react';
import { useCarry } from './use-carry.tsx';

/** Unlike other fixes, this one has something to say afterwards. */
export function CarryButton({ fix }: { fix: Extract<Fix, { kind: 'carry' }> }): ReactNode {
  const carry = useCarry();
  return (
    <Button
      size="compact-xs"
      variant="default"
      flex="none"
      onClick={() => carry(parseGroup(fix.source), fix.ports, { onlyTo: fix.targets })}
    >
      {fix.title}
    </Button>
  );
}
