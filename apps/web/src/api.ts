import { notifications } from '@mantine/notifications';
import { CONFIRMED_HEADER, ENVIRONMENT_HEADER, UNCONFIRMED } from '@rowloom/mapping';
import type { AppRouter } from '@rowloom/server';
import { type Diagnostic, describeDiagnostic, RowloomError, toDiagnostic } from '@rowloom/values';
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

/** What the server has written into the page. */
function metaOf(name: string): string {
  return document.querySelector(`meta[name="${name}"]`)?.getAttribute('content') ?? '';
}

const token = takeFromAddress('token') ?? localStorage.getItem('token') ?? '';
localStorage.setItem('token', token);

export const SET_UP_CODE: string = takeFromAddress('setup') ?? '';

/** Tells this project from another that was once served at the same address. */
export const PROJECT_ID: string = metaOf('project');

export const tabEnvironment: TabEnvironment = new TabEnvironment(
  PROJECT_ID,
  takeFromAddress('env'),
);

/** Every request needs these. */
function requestHeaders(): Record<string, string> {
  const { name } = tabEnvironment;
  return {
    ...(metaOf('access') === 'token' && { authorization: `Bearer ${token}` }),
    ...(name && { [ENVIRONMENT_HEADER]: encodeURIComponent(name) }),
  };
}

export const UNREACHABLE = 'unreachable';

const NO_ANSWER = new RowloomError(
  UNREACHABLE,
  'The Rowloom server does not answer. This page will carry on when it is back.',
);

export function problemOf(error: unknown): Diagnostic {
  if (!isTRPCClientError<AppRouter>(error)) return toDiagnostic(error);
  if (error.data?.diagnostic) return error.data.diagnostic;
  const response = error.meta?.response;
  return toDiagnostic(response instanceof Response ? failureOfProxy(response) : NO_ANSWER);
}

/** What a proxy answers is not in Rowloom's form. */
function failureOfProxy({ status }: Response): RowloomError {
  const message = 'This is larger than the proxy before Rowloom lets through.';
  return status === 413 ? new RowloomError('too-large', message) : NO_ANSWER;
}

/** For what is no procedure. It fails as the server says. */
export async function send(path: string, request: RequestInit = {}): Promise<Response> {
  const headers = { ...requestHeaders(), ...request.headers };
  const response = await fetch(path, { ...request, headers }).catch(() =>
    Promise.reject(NO_ANSWER),
  );
  if (response.ok) return response;
  const { code, error } = await response
    .json()
    .catch(() => Promise.reject(failureOfProxy(response)));
  throw new RowloomError(code, error);
}

export function describeError(error: unknown): string {
  return describeDiagnostic(problemOf(error));
}

/** Says why something that the user asked for is not done. */
export function notifyRefusal(message: string): void {
  notifications.show({ color: 'red', message });
}

export function notifyError(error: unknown): void {
  if (problemOf(error).code === UNCONFIRMED) return;
  notifications.show({ color: 'red', message: describeError(error), autoClose: 8000 });
}

const ASK_AGAIN_AFTER = 2000;

export const queryClient = new QueryClient({
  defaultOptions: {
    // The server may be on this machine, and be reached whether or not the browser is online.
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
