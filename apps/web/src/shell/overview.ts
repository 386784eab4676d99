import type { ConnectionKind, FileKind } from '@rowloom/mapping';
import { useQuery } from '@tanstack/react-query';
import { type Outputs, queryClient, trpc } from '../api.ts';

export type Overview = Outputs['project']['overview'];

const NOTHING_YET: Overview = {
  me: { name: '', role: 'viewer', hasSignIn: false },
  name: '',
  environment: { name: '', isProtected: false, all: [], served: '' },
  mappings: [],
  workflows: [],
  schedules: [],
  parameterSets: [],
  scope: { connections: [], functions: [], mapplets: [], parameters: [], problems: [] },
  allowsCommands: false,
};

/** The names of what the project holds. `App` fetches them before any page is shown. */
export function useOverview(): Overview {
  return (
    useQuery(trpc.project.overview.queryOptions(undefined, { refetchOnMount: false })).data ??
    NOTHING_YET
  );
}

export function refreshOverview(): Promise<void> {
  return queryClient.invalidateQueries(trpc.project.overview.queryFilter());
}

export function useConnectionNames(kinds?: readonly ConnectionKind[]): string[] {
  return useOverview().scope.connections.flatMap(({ name, kind }) =>
    !kinds || !kind || kinds.includes(kind) ? name : [],
  );
}

export function useConnectionKind(connection: string): ConnectionKind | undefined {
  return useOverview().scope.connections.find(({ name }) => name === connection)?.kind;
}

export function pathOf(
  kind: Exclude<FileKind, 'connection' | 'environment' | 'test'> | 'run',
  name: string,
): string {
  return `/${kind}s/${encodeURIComponent(name)}`;
}

/** A workflow, with one of its tasks selected. */
export function pathOfTask({ workflow, task }: { workflow: string; task: string }): string {
  return `${pathOf('workflow', workflow)}?${new URLSearchParams({ task })}`;
}
