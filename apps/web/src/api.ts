import { notifications } from '@mantine/notifications';
import { CONFIRMED_HEADER, ENVIRONMENT_HEADER, UNCONFIRMED } from '@rowloom/mapping';
import type { AppRouter } from '@rowloom/server';
import { type Diagnostic, describeDiagnostic, toDiagnostic } from '@rowloom/values';
import { QueryClient } from '@tanstack/react-query';
import { createTRPCClient, httpLink, isTRPCClientError } from '@trpc/client';
import type { inferRouterOutputs } from '@trpc/server';
import { createTRPCOptionsProxy } from '@trpc/tanstack-react-query';
import { confirmingLink } from './environments/confirming-link.ts';
import { TabEnvironment } from './environments/tab-environment.ts';

export type Outputs = inferRouterOutputs<AppRouter>;

/** Takes a part out of the address, so that it is not copied with a link. */
function takeFromAddress(part: string): string | undefined {
  const address = new URL(location.href);
  const given = address.searchParams.get(part);
  if (!given) return undefined;
  address.searchParams.delete(part);
  history.replaceState(null, '', address);
  return given;
}

const token = takeFromAddress('token') ?? localStorage.getItem('token') ?? '';
localStorage.setItem('token', token);

/** Tells this project from another that was once served at the same address. */
export const PROJECT_ID: string = token.slice(0, 8);

export const tabEnvironment: TabEnvironment = new TabEnvironment(
  PROJECT_ID,
  takeFromAddress('env'),
);

/** Every request needs these. */
export function requestHeaders(): Record<string, string> {
  const { name } = tabEnvironment;
  return {
    authorization: `Bearer ${token}`,
    ...(name && { [ENVIRONMENT_HEADER]: encodeURIComponent(name) }),
  };
}

export const UNREACHABLE = 'unreachable';

export function problemOf(error: unknown): Diagnostic {
  if (!isTRPCClientError<AppRouter>(error)) return toDiagnostic(error);
  const message =
    'The Rowloom server does not answer. Start it again, and this page will carry on.';
  return error.data?.diagnostic ?? { code: UNREACHABLE, severity: 'error', message };
}

export function describeError(error: unknown): string {
  return describeDiagnostic(problemOf(error));
}

export function notifyError(error: unknown): void {
  if (problemOf(error).code === UNCONFIRMED) return;
  notifications.show({ color: 'red', message: describeError(error), autoClose: 8000 });
}

const ASK_AGAIN_AFTER = 2000;

export const queryClient = new QueryClient({
  defaultOptions: {
    // The server is on this machine, so it can be reached whether or not the browser is online.
    queries: {
      retry: false,
      networkMode: 'always',
      refetchInterval: ({ state: { error } }) =>
        error !== null && problemOf(error).code === UNREACHABLE && ASK_AGAIN_AFTER,
    },
    mutations: { networkMode: 'always', onError: notifyError },
  },
});

export const client = createTRPCClient<AppRouter>({
  links: [
    confirmingLink(tabEnvironment),
    httpLink({
      url: '/api',
      methodOverride: 'POST',
      headers: ({ op: { context } }) => ({
        ...requestHeaders(),
        [CONFIRMED_HEADER]: String(context.confirmed ?? ''),
      }),
    }),
  ],
});

export const trpc = createTRPCOptionsProxy<AppRouter>({ client, queryClient });

/** After anything that may have changed the project's files or its databases. */
export function refreshAll(): Promise<void> {
  return queryClient.invalidateQueries();
}
