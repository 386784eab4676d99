import { Button } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { IconButton, type IconButtonProps } from '../shell/parts.tsx';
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

/** An icon that changes the document, which only a designer is shown. */
export function EditButton(props: IconButtonProps): ReactNode {
  return (
    <OnlyFor least="designer">
      <IconButton {...props} />
    </OnlyFor>
  );
}
