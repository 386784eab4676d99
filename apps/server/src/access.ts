import { createHash, timingSafeEqual } from 'node:crypto';
import type { Request, RequestHandler } from 'express';

function ownHosts(request: Request): string[] {
  return ['127.0.0.1', 'localhost'].map((name) => `${name}:${request.socket.localPort}`);
}

/** Refuses requests that another site makes, directly or through a name that it points at this machine. */
export const sameSiteOnly: RequestHandler = (request, response, next) => {
  const { host = '', origin } = request.headers;
  const isOwn =
    ownHosts(request).includes(host.toLowerCase()) &&
    (origin === undefined || origin === `http://${host}`);
  if (isOwn) next();
  else
    response.status(403).type('text').send('Rowloom answers only at the address that it printed.');
};

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

/** The token travels in a header. A cookie would be sent to every other port of this machine too. */
export function hasToken(request: Request, token: string): boolean {
  return timingSafeEqual(digest(request.headers.authorization ?? ''), digest(`Bearer ${token}`));
}
