import { notifications } from '@mantine/notifications';
import type { RunReport } from '@rowloom/mapping';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import { client, queryClient, refreshAll, trpc } from '../api.ts';
import { saveForRun } from '../documents/open-documents.ts';

export type Runnable = Pick<RunReport, 'kind' | 'name'>;

export function pollInterval(runs: readonly (RunReport | undefined)[] = []): number {
  return runs.some((run) => run?.status === 'running') ? 200 : 4000;
}

/** The latest run that includes a mapping or is of a workflow, wherever it was started. */
export function useLatestRun({ kind, name }: Runnable): RunReport | undefined {
  const filter = { [kind]: name, limit: 1 };
  const { data } = useQuery(
    trpc.runs.list.queryOptions(filter, {
      refetchInterval: ({ state }) => pollInterval(state.data),
    }),
  );
  const run = data?.[0];
  const ended = data && (run?.status === 'running' ? 'running' : (run?.runId ?? 'none'));
  const seen = useRef(ended);
  useEffect(() => {
    // The targets have changed, and with them every preview.
    if (seen.current !== undefined && ended !== 'running' && ended !== seen.current)
      void refreshAll();
    seen.current = ended;
  }, [ended]);
  return run;
}

/** Starts a run of what is on the screen: the files are saved first. */
export function useStartRun(onStarted?: (run: RunReport) => void): {
  start(item: Runnable, force?: boolean): void;
  isStarting: boolean;
} {
  const { mutate, isPending } = useMutation({
    async mutationFn(input: Runnable & { force?: boolean }) {
      notifications.clean();
      await saveForRun(input.kind, input.name);
      const run = await client.runs.start.mutate(input);
      await queryClient.invalidateQueries(trpc.runs.pathFilter());
      return run;
    },
    onSuccess: onStarted,
  });
  return { start: ({ kind, name }, force) => mutate({ kind, name, force }), isStarting: isPending };
}
