import { Badge, Group } from '@mantine/core';
import { IconEye, IconPencil } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { type DocumentKind, useOtherUsers } from '../documents/shelf.ts';

const MOST_NAMED = 2;

function People({
  names,
  isEditing,
}: {
  names: readonly string[];
  isEditing?: boolean;
}): ReactNode {
  if (names.length === 0) return null;
  const Sign = isEditing ? IconPencil : IconEye;
  const who = names.length > MOST_NAMED ? `${names.length} others` : names.join(' and ');
  return (
    <Badge
      variant="default"
      tt="none"
      fw={500}
      maw={260}
      c={isEditing ? 'var(--caution)' : undefined}
      title={names.join(', ')}
      leftSection={<Sign size={12} />}
    >
      {who} {names.length === 1 ? 'is' : 'are'} {isEditing ? 'editing too' : 'here too'}
    </Badge>
  );
}

/** The other people who have a file open. */
export function OtherUsers({ kind, name }: { kind: DocumentKind; name: string }): ReactNode {
  const { others } = useOtherUsers(kind, name);
  const namesOf = (isEditing: boolean): string[] =>
    others.filter((one) => one.isEditing === isEditing).map((one) => one.name);
  if (others.length === 0) return null;
  return (
    <Group gap={4} wrap="nowrap" role="status" aria-label="Who else is here">
      <People names={namesOf(true)} isEditing />
      <People names={namesOf(false)} />
    </Group>
  );
}
