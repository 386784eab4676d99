import type { RequestHandler } from 'express';
import type { Refusal } from './refusals.ts';
import type { Services } from './services.ts';

declare global {
  namespace Express {
    /** What the log and the metrics say of a request. Its address is not among it, since that may have a token. */
    interface Locals {
      route?: string;
      user?: string;
      isRead?: boolean;
      refusal?: Refusal;
      cause?: unknown;
    }
  }
}

/** Logs and measures each request. One that only reads is logged at the level `debug`. */
export function observed({ log, metrics }: Services): RequestHandler {
  return ({ method, ip }, response, next) => {
    const started = performance.now();
    response.set('cache-control', 'no-store');
    response.once('finish', () => {
      const { route = 'other', user, isRead = method === 'GET', refusal, cause } = response.locals;
      const [status, milliseconds] = [response.statusCode, performance.now() - started];
      metrics.noteRequest(route, status, milliseconds);
      const line = {
        method,
        route,
        status,
        milliseconds: Math.round(milliseconds),
        user,
        ip,
        code: refusal?.diagnostic.code,
      };
      if (refusal?.status === 500) log.error({ ...line, err: cause }, 'request');
      else log[isRead && status !== 403 ? 'debug' : 'info'](line, 'request');
    });
    next();
  };
}
