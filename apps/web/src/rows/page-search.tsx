import { TextInput } from '@mantine/core';
import { IconSearch } from '@tabler/icons-react';
import type { ReactNode } from 'react';

/** Stands beside the title of a page, and narrows its rows. */
export function PageSearch({
  value,
  onChange,
}: {
  value: string;
  onChange(text: string): void;
}): ReactNode {
  return (
    <TextInput
      aria-label="Search"
      placeholder="Search"
      ml="sm"
      leftSection={<IconSearch size={13} />}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}
