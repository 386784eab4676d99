import type { MappingTest } from '@rowloom/mapping';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useEffect, useRef, useSyncExternalStore } from 'react';
import { type Outputs, problemOf, queryClient, trpc, UNREACHABLE } from '../api.ts';
import { useAnalysed, useEditor } from '../designer/editor.ts';
import type { Document } from '../documents/document.ts';
import { TESTS } from '../documents/open-documents.ts';
import { forgetRun, IN_TURN, wasRunning } from './test-runs.ts';

export type ShownTable = Outputs['tests']['tables'][number];

export interface TestFile {
  readonly test?: MappingTest;
  readonly document?: Document<MappingTest>;
  /** Why the file cannot be read. */
  readonly error: unknown;
  /** Empty while the mapping is not valid. */
  readonly tables: readonly ShownTable[];
  /** Shows at once, and is saved at once. */
  edit(change: (test: MappingTest) => void): void;
}

const CHECK_DISK_EVERY = 3000;
const NEVER = () => (): void => {};

/** A verdict does not outlast a change of the file, unless the run made that change itself. */
function useForgetting(name: string, content: MappingTest | undefined, readAt: number): void {
  const seen = useRef(content);
  useEffect(() => {
    if (seen.current && seen.current !== content && !wasRunning(readAt)) forgetRun(name);
    seen.current = content;
  }, [name, content, readAt]);
}

export function useTestFile(name: string): TestFile {
  const editor = useEditor();
  const mapping = { name: editor.name, content: useAnalysed().graph };
  const options = trpc.tests.get.queryOptions({ name }, { gcTime: 0 });
  const { data, dataUpdatedAt, error } = useQuery({
    ...options,
    refetchInterval: CHECK_DISK_EVERY,
  });
  useForgetting(name, data?.content, dataUpdatedAt);
  const { data: tables = [] } = useQuery(
    trpc.tests.tables.queryOptions({ name, mapping }, { gcTime: 0 }),
  );
  const document = data && TESTS.open(name, data);
  useEffect(
    () => void (data && document?.offer(data, dataUpdatedAt)),
    [data, dataUpdatedAt, document],
  );
  const test = useSyncExternalStore(document?.store.subscribe ?? NEVER, () => document?.content);
  const { mutate: save } = useMutation({
    scope: IN_TURN,
    mutationFn: async () => document?.flush(),
  });
  const write = (content: MappingTest): void => {
    void queryClient.cancelQueries({ queryKey: options.queryKey }, { revert: false });
    document?.replace(content);
    forgetRun(name);
    save();
  };
  const edit: TestFile['edit'] = (change) => {
    const before = document?.content;
    if (!before) return;
    const content = structuredClone(before);
    change(content);
    write(content);
    editor.document.noteAside(() => write(before));
  };
  return {
    test: error && document?.isSaved && problemOf(error).code !== UNREACHABLE ? undefined : test,
    document,
    error,
    tables,
    edit,
  };
}
