import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { CONFIRMED_HEADER, ENVIRONMENT_HEADER } from '@rowloom/mapping';
import { OpenEnvironments, Scheduler, type Workspace } from '@rowloom/runtime';
import { codeOf, RowloomError } from '@rowloom/values';
import { createExpressMiddleware } from '@trpc/server/adapters/express';
import express, { type ErrorRequestHandler, type Express } from 'express';
import helmet from 'helmet';
import { hasToken, sameSiteOnly } from './access.ts';
import { rejectsAsCsv } from './downloads.ts';
import { appRouter } from './router.ts';
import { fileUpload } from './uploads.ts';

const DEFAULT_PORT = 4780;
const PORT_STATE = 'server/port';
const MAX_REQUEST_BYTES = 32 * 1024 * 1024;

export interface ServeOptions {
  /** The folder of the built designer. */
  readonly designer: string;
  /** When absent: the project's last port or, if that is taken, any free one. */
  readonly port?: number;
  /** Hears of what goes wrong when nobody has asked for anything, such as a schedule that cannot be read. */
  onProblem(message: string): void;
}

export interface RunningServer {
  /** With the token in it. */
  readonly address: string;
  /** Cancels the runs that are going on, and waits for them to end. */
  close(): Promise<void>;
}

export async function serve(
  workspace: Workspace,
  { designer, port, onProblem }: ServeOptions,
): Promise<RunningServer> {
  // It outlives a restart, so that an open tab can go on saving.
  const token = workspace.project.privateKey('token').toString('base64url');
  const environments = new OpenEnvironments(workspace);
  const server = createServer(appFor(environments, token, designer));
  const { state } = await workspace.store();
  const { shownEnvironment } = workspace.project;
  // A browser keeps unsaved edits by address, so a project goes back to the port that it had.
  const usual = Number((await state.all())[PORT_STATE] ?? DEFAULT_PORT);
  const bound = await listen(server, port ?? usual).catch((error) => {
    if (codeOf(error) !== 'EADDRINUSE') throw error;
    if (port === undefined) return listen(server, 0);
    throw new RowloomError('port-taken', `Port ${port} is in use. Choose another with --port.`);
  });
  await state.save({ [PORT_STATE]: String(bound) });
  workspace.workers.warm();
  const scheduler = new Scheduler(workspace, environments.served.monitor, onProblem);
  scheduler.start();
  return {
    address: `http://127.0.0.1:${bound}/?${shownEnvironment ? `env=${shownEnvironment}&` : ''}token=${token}`,
    async close() {
      server.close();
      server.closeAllConnections();
      await scheduler.stop();
      await environments.close();
    },
  };
}

async function listen(server: Server, port: number): Promise<number> {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const address = server.address();
  return typeof address === 'object' && address ? address.port : port;
}

/** Express would answer with a stack trace. */
const plainError: ErrorRequestHandler = (error, _request, response, _next) => {
  response.sendStatus(error.status ?? 500);
};

function appFor(environments: OpenEnvironments, token: string, designer: string): Express {
  const directives = {
    upgradeInsecureRequests: null,
    fontSrc: ["'self'", 'data:'],
    // Monaco and Mantine write style elements.
    styleSrc: ["'self'", "'unsafe-inline'"],
  };
  const api = createExpressMiddleware({
    router: appRouter,
    allowMethodOverride: true,
    maxBodySize: MAX_REQUEST_BYTES,
    createContext: ({ req }) => ({
      environments,
      environment: req.get(ENVIRONMENT_HEADER),
      confirmed: req.get(CONFIRMED_HEADER),
      authorised: hasToken(req, token),
    }),
  });
  return express()
    .use(
      sameSiteOnly,
      helmet({ contentSecurityPolicy: { directives }, strictTransportSecurity: false }),
    )
    .use('/api', api)
    .put('/uploads/:connection/:name', fileUpload(environments, token))
    .get('/rejects/:id/:task', rejectsAsCsv(environments, token))
    .use(
      '/assets',
      express.static(`${designer}/assets`, { immutable: true, maxAge: '1y', fallthrough: false }),
    )
    .get('/{*page}', (_request, response) => response.sendFile('index.html', { root: designer }))
    .use(plainError);
}
