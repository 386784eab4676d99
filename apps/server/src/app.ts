import express, { type ErrorRequestHandler, type Express, type RequestHandler } from 'express';
import helmet from 'helmet';
import { sameSiteOnly } from './access/same-site.ts';
import { contextOf, underRule } from './context.ts';
import { observed } from './observation.ts';
import { refusalOf } from './refusals.ts';
import type { Route } from './routes/route.ts';
import type { Services } from './services.ts';

export interface Proxying {
  /** Where browsers reach the server. */
  readonly url?: URL;
  /** The addresses whose X-Forwarded-For is believed. */
  readonly trustProxy?: string;
}

const POLICY = {
  defaultSrc: ["'self'"],
  scriptSrc: ["'self'"],
  imgSrc: ["'self'", 'data:'],
  fontSrc: ["'self'", 'data:'],
  // Monaco and Mantine write style elements.
  styleSrc: ["'self'", "'unsafe-inline'"],
  objectSrc: ["'none'"],
  baseUri: ["'none'"],
  formAction: ["'self'"],
  frameAncestors: ["'none'"],
};

function handlerOf(route: Route, services: Services): RequestHandler {
  return async (request, response) => {
    response.locals.route = route.path;
    if (route.rule === 'anyone') return void (await route.handle(request, response, services));
    const context = await contextOf(services, request);
    response.locals.user = context.caller.name;
    await underRule(context, route.rule, request.params, async () => ({
      data: await route.handle(request, response, context),
    }));
  };
}

/** The designer's calls are refused in the form that tRPC has. */
const refuse: ErrorRequestHandler = (error, request, response, _next) => {
  if (response.headersSent) return void response.destroy();
  const refusal = refusalOf(error);
  const { status, diagnostic } = refusal;
  const { code, message } = diagnostic;
  Object.assign(response.locals, { refusal, cause: error });
  const body = request.path.startsWith('/api/')
    ? { error: { message, code: -32600, data: { httpStatus: status, diagnostic } } }
    : { code, error: message };
  response.status(status).json(body);
};

export function appOf(routes: readonly Route[], services: Services, proxying: Proxying): Express {
  const { url, trustProxy = url ? 'loopback' : false } = proxying;
  const sameSite = sameSiteOnly({ url, hasSignIn: services.authentication.signIn !== undefined });
  const app = express()
    .set('trust proxy', trustProxy)
    .set('etag', false)
    .set('case sensitive routing', true);
  app.use(
    observed(services),
    helmet({
      contentSecurityPolicy: { useDefaults: false, directives: POLICY },
      strictTransportSecurity: url?.protocol === 'https:' && { includeSubDomains: false },
      xFrameOptions: { action: 'deny' },
      // With "no-referrer", a browser may send "null" as the origin of the page's own requests.
      referrerPolicy: { policy: 'same-origin' },
    }),
  );
  for (const route of routes) {
    const guards = route.rule === 'anyone' && route.isAnySite ? [] : [sameSite];
    app[route.method](route.path, ...guards, handlerOf(route, services));
  }
  return app.use(refuse);
}
