import { notifications } from '@mantine/notifications';
import { DRIFT_CODES, type TaskReport } from '@rowloom/mapping';
import { countOf } from '@rowloom/values';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { client, refreshAll } from '../api.ts';
import { saveForRun } from '../documents/open-documents.ts';
import { SmallButton } from '../shell/parts.tsx';

async function refresh(name: string): Promise<void> {
  await saveForRun('mapping', name);
  const changes = await client.mappings.refresh.mutate({ name });
  notifications.show({ message: `Refreshed ${countOf(changes.length, 'column')} of ${name}.` });
  await refreshAll();
}

/** Answers a run or a plan that has failed on a changed table. */
export function DriftButton({ tasks }: { tasks: readonly TaskReport[] }): ReactNode {
  const { mutate, isPending } = useMutation({ mutationFn: refresh });
  const mapping = tasks.find(({ error }) => error && DRIFT_CODES.includes(error.code))?.mapping;
  if (mapping === undefined) return null;
  return (
    <SmallButton loading={isPending} onClick={() => mutate(mapping)}>
      Refresh its columns
    </SmallButton>
  );
}
