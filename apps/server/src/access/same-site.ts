import { FORBIDDEN } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import type { Request, RequestHandler } from 'express';

export interface Site {
  /** Where browsers reach a server that is behind a proxy. */
  readonly url?: URL;
  readonly hasSignIn: boolean;
}

function isLoopbackName({ headers, socket }: Request): boolean {
  const names = ['127.0.0.1', 'localhost', '[::1]', socket.localAddress];
  return names.some((name) => `${name}:${socket.localPort}` === headers.host?.toLowerCase());
}

/**
 * Refuses what another site asks for, directly or through a name that it points at this machine. With sign-in,
 * any name will do, since a browser sends the cookie to the true one alone.
 */
export function sameSiteOnly({ url, hasSignIn }: Site): RequestHandler {
  const advice = hasSignIn && !url ? ' Behind a proxy, start it with --url.' : '';
  const message = `Rowloom answers only at ${url?.origin ?? 'the address that it printed'}.${advice}`;
  return (request, _response, next) => {
    const { host, origin } = request.headers;
    const isOwn =
      (hasSignIn || isLoopbackName(request)) &&
      (origin === undefined || origin === (url?.origin ?? `http://${host}`));
    next(isOwn ? undefined : new RowloomError(FORBIDDEN, message));
  };
}
