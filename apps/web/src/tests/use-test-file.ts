import type { MappingTest } from '@rowloom/mapping';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import { client, notifyError, type Outputs, queryClient, trpc } from '../api.ts';
import { useAnalysed, useEditor } from '../designer/editor.ts';
import { forgetRun, IN_TURN, refreshTests } from './test-runs.ts';

export type ShownTable = Outputs['tests']['tables'][number];

export interface TestFile {
  readonly test?: MappingTest;
  /** Why the file cannot be read. */
  readonly error: unknown;
  /** Empty while the mapping is not valid. */
  readonly tables: readonly ShownTable[];
  /** Shows at once, and is saved at once. */
  edit(change: (test: MappingTest) => void): void;
}

const CHECK_DISK_EVERY = 3000;

/** A verdict does not outlast a change of the file, unless the run made that change itself. */
function useForgetting(name: string, content: MappingTest | undefined): void {
  const seen = useRef(content);
  useEffect(() => {
    const isRunning = queryClient.isMutating() > 0;
    if (seen.current && seen.current !== content && !isRunning) forgetRun(name);
    seen.current = content;
  }, [name, content]);
}

export function useTestFile(name: string): TestFile {
  const editor = useEditor();
  const mapping = { name: editor.name, content: useAnalysed().graph };
  const options = trpc.tests.get.queryOptions({ name });
  const { data, error } = useQuery({ ...options, refetchInterval: CHECK_DISK_EVERY });
  useForgetting(name, data?.content);
  const { data: tables = [] } = useQuery(
    trpc.tests.tables.queryOptions({ name, mapping }, { gcTime: 0 }),
  );
  const { mutate: save } = useMutation({
    scope: IN_TURN,
    async mutationFn(content: MappingTest) {
      const before = queryClient.getQueryData(options.queryKey)?.revision;
      const revision = await client.tests.save.mutate({ name, content, revision: before });
      queryClient.setQueryData(options.queryKey, (saved) => saved && { ...saved, revision });
    },
    onError(failure) {
      notifyError(failure);
      void refreshTests();
    },
  });
  const write = (content: MappingTest): void => {
    void queryClient.cancelQueries({ queryKey: options.queryKey }, { revert: false });
    queryClient.setQueryData(options.queryKey, (saved) => saved && { ...saved, content });
    forgetRun(name);
    save(content);
  };
  const edit: TestFile['edit'] = (change) => {
    const before = queryClient.getQueryData(options.queryKey)?.content;
    if (!before) return;
    const content = structuredClone(before);
    change(content);
    write(content);
    editor.document.noteAside(() => write(before));
  };
  return { test: error ? undefined : data?.content, error, tables, edit };
}
