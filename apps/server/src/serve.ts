import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { AuditLog, OpenEnvironments, type Workspace } from '@rowloom/runtime';
import { type Authentication, bySignIn, byToken } from './access/authentication.ts';
import { appOf, type Proxying } from './app.ts';
import { followRun, startBackground } from './background.ts';
import { isLoopback, listen, OWN_MACHINE, originOf } from './listening.ts';
import { type LogLevel, openLog } from './log.ts';
import { Metrics } from './metrics.ts';
import { Presence } from './presence.ts';
import { allRoutes } from './routes/index.ts';
import type { Services } from './services.ts';

/** Longer than proxies keep an idle connection, so that none sends on one that is being closed. */
const KEEP_ALIVE = 75_000;
/** For those who wait for a run to be told of its end. */
const LAST_ANSWERS = 1000;

export interface ServeOptions extends Proxying {
  /** The folder of the built designer. */
  readonly designer: string;
  readonly host?: string;
  /** When absent, the project's last port. */
  readonly port?: number;
  /** Even on loopback. */
  readonly signIn?: boolean;
  readonly logLevel?: LogLevel;
}

export interface RunningServer {
  /** With the token or the set-up code in it, if it needs one. */
  readonly address: string;
  readonly access: 'token' | 'set-up' | 'sign-in';
  /** Passwords would cross a network as they are. */
  readonly isInClear: boolean;
  /** The runs and plans that are going on. */
  readonly going: number;
  /** Lets runs and requests finish until the signal comes, and then cancels the rest. */
  close(deadline: AbortSignal): Promise<void>;
}

async function authenticationOf(
  { project }: Workspace,
  hasSignIn: boolean,
  url?: URL,
): Promise<Authentication> {
  // The token outlives a restart, so that an open tab can go on saving.
  if (!hasSignIn) return byToken(project.privateKey('token').toString('base64url'));
  const { Accounts } = await import('@rowloom/accounts');
  return bySignIn(await Accounts.open(project, url?.protocol === 'https:'));
}

async function until(deadline: AbortSignal, work: Promise<unknown>): Promise<void> {
  if (!deadline.aborted) await Promise.race([work, once(deadline, 'abort')]);
}

/** It answers while runs finish, so that people can save and schedulers can follow. */
async function shutDown(
  server: Server,
  environments: OpenEnvironments,
  deadline: AbortSignal,
): Promise<void> {
  await until(deadline, environments.drain());
  await environments.cancelAll();
  const closed = new Promise((resolve) => server.close(resolve));
  const closer = setInterval(() => server.closeIdleConnections(), 50);
  await until(deadline, closed);
  await until(AbortSignal.timeout(LAST_ANSWERS), closed);
  clearInterval(closer);
  server.closeAllConnections();
}

async function openServices(
  workspace: Workspace,
  authentication: Authentication,
  level: LogLevel,
  stopping: AbortSignal,
): Promise<Services> {
  const environments = new OpenEnvironments(workspace, (run) => void followRun(services, run));
  const services: Services = {
    environments,
    authentication,
    audit: await AuditLog.open(workspace.project),
    presence: new Presence(),
    metrics: new Metrics(() => environments.queue.counts),
    log: openLog(level),
    stopping,
  };
  return services;
}

/** Serves for as long as `use` takes, which is to close the server before it ends. */
export async function serve(
  workspace: Workspace,
  options: ServeOptions,
  use: (server: RunningServer) => Promise<void>,
): Promise<void> {
  const { signIn, url, host = OWN_MACHINE } = options;
  const hasSignIn = signIn || url !== undefined || !isLoopback(host);
  const { logLevel = hasSignIn ? 'info' : 'warn' } = options;
  const stopping = new AbortController();
  await workspace.store();
  const authentication = await authenticationOf(workspace, hasSignIn, url);
  let services: Services | undefined;
  try {
    services = await openServices(workspace, authentication, logLevel, stopping.signal);
    await use(await begin(services, { ...options, host }, stopping));
  } finally {
    await Promise.all([
      services?.environments.close(),
      services?.audit.close(),
      authentication.signIn?.accounts.close(),
    ]);
  }
}

async function begin(
  services: Services,
  options: ServeOptions & { host: string },
  stopping: AbortController,
): Promise<RunningServer> {
  const { environments, authentication, log } = services;
  const { designer, host, port, url } = options;
  const { workspace } = environments.served;
  const app = appOf(allRoutes(designer), services, options);
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE }, app);
  const needsSetUp =
    authentication.signIn && !(await authentication.signIn.accounts.users.hasAdministrator());
  const bound = await listen(server, workspace, { host, port, mayMove: !authentication.signIn });
  workspace.workers.warm();
  const stopBackground = startBackground(services);
  log.info({ host, port: bound, environment: workspace.project.environment }, 'listening');
  const address = new URL(url ?? originOf(host, bound));
  const parts = {
    env: workspace.project.shownEnvironment,
    token: authentication.token,
    setup: needsSetUp && authentication.signIn?.setUpCode,
  };
  for (const [name, value] of Object.entries(parts))
    if (value) address.searchParams.set(name, value);
  return {
    address: address.href,
    access: authentication.signIn ? (needsSetUp ? 'set-up' : 'sign-in') : 'token',
    isInClear: url ? url.protocol === 'http:' : !isLoopback(host),
    get going() {
      return environments.queue.counts.going;
    },
    async close(deadline) {
      stopping.abort();
      log.info(environments.queue.counts, 'stopping');
      await stopBackground();
      await shutDown(server, environments, deadline);
      log.info('stopped');
    },
  };
}
