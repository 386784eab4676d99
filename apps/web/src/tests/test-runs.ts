import type { Graph, MappingTest, TestResult } from '@rowloom/mapping';
import { useMutation, useQuery } from '@tanstack/react-query';
import { create } from 'zustand';
import { client, type Outputs, queryClient, trpc } from '../api.ts';
import { useAnalysed, useEditor } from '../designer/editor.ts';
import type { MappingUse } from '../designer/task-context.tsx';

export type ListedTest = Outputs['tests']['list'][number];

/** Saves and runs take turns, so that a run sees each edit that came before it. */
export const IN_TURN = { id: 'tests' };

interface TestRun {
  /** The mapping that it ran on. */
  readonly graph: Graph;
  /** Absent while it runs. */
  readonly result?: TestResult;
}

const useRuns = create<{ runs: ReadonlyMap<string, TestRun> }>(() => ({ runs: new Map() }));

let lastEnd = 0;

/** Whether a file that was read at this time may have been changed by a run. */
export function wasRunning(at: number): boolean {
  return queryClient.isMutating() > 0 || at <= lastEnd;
}

function note(name: string, run: TestRun | undefined): void {
  const runs = new Map(useRuns.getState().runs);
  if (run) runs.set(name, run);
  else runs.delete(name);
  useRuns.setState({ runs });
}

export function forgetRun(name: string): void {
  note(name, undefined);
}

/** The latest run of each test, unless the mapping has been edited since. */
export function useTestRuns(): (name: string) => TestRun | undefined {
  const { graph } = useAnalysed();
  const runs = useRuns((state) => state.runs);
  return (name) => (runs.get(name)?.graph === graph ? runs.get(name) : undefined);
}

/** Those of the open mapping, and those whose files cannot be read. */
export function useTests(): ListedTest[] {
  const { kind, name } = useEditor();
  const { data = [] } = useQuery(
    trpc.tests.list.queryOptions(undefined, { enabled: kind === 'mapping' }),
  );
  return data.filter(({ mapping = name }) => mapping === name);
}

/** A new test runs as the task that the mapping is shown with, if that has settings of its own. */
export function taskOfTests(use: MappingUse | undefined): MappingTest['as'] {
  return use && !use.isPlain ? { workflow: use.workflow, task: use.task } : undefined;
}

export function refreshTests(): Promise<void> {
  return queryClient.invalidateQueries(trpc.tests.pathFilter());
}

export interface TestRunner {
  /** @param update makes those that fail expect the actual rows */
  run(names: readonly string[], update?: boolean): void;
  readonly isRunning: boolean;
}

/** Runs tests on the mapping as it is on the screen. */
export function useTestRunner(): TestRunner {
  const editor = useEditor();
  const { graph } = useAnalysed();
  const runOne = async (name: string, update?: boolean): Promise<void> => {
    note(name, { graph });
    const mapping = { name: editor.name, content: graph };
    const result = await client.tests.run.mutate({ name, mapping, update }).catch((error) => {
      forgetRun(name);
      throw error;
    });
    note(name, { graph, result });
  };
  const { mutate, isPending } = useMutation({
    scope: IN_TURN,
    async mutationFn({ names, update }: { names: readonly string[]; update?: boolean }) {
      for (const name of names) await runOne(name, update);
      await refreshTests();
      lastEnd = Date.now();
    },
  });
  return { run: (names, update) => mutate({ names, update }), isRunning: isPending };
}
