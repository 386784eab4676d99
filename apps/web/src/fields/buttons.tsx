import { Button } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { OnlyFor } from '../team/rights.tsx';

export function AddButton({ label, onClick }: { label: string; onClick(): void }): ReactNode {
  return (
    <OnlyFor least="designer">
      <Button
        variant="subtle"
        size="compact-xs"
        leftSection={<IconPlus size={13} />}
        onClick={onClick}
      >
        {label}
      </Button>
    </OnlyFor>
  );
}
