import type { Request, Response } from 'express';
import type { Rule } from '../access/rules.ts';
import type { Context } from '../context.ts';
import type { Services } from '../services.ts';

interface Address {
  readonly method: 'get' | 'post' | 'put' | 'delete' | 'all';
  readonly path: string;
}

/** For somebody who is known, and has the role. */
export interface RuledRoute extends Address {
  readonly rule: Rule;
  handle(request: Request, response: Response, context: Context): Promise<unknown>;
}

export interface OpenRoute extends Address {
  readonly rule: 'anyone';
  /** It is answered under any name and for any site. */
  readonly isAnySite?: boolean;
  handle(request: Request, response: Response, services: Services): unknown;
}

export type Route = RuledRoute | OpenRoute;

/** A part of the address, which Express gives as a list only for a wildcard. */
export function partOf({ params }: Request, name: string): string {
  return String(params[name]);
}
