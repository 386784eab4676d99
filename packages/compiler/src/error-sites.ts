import { type Scalar, sql } from '@rowloom/sql';
import { present } from '@rowloom/values';

const SHOWN_CHARACTERS = 200;

/** A place in a plan where a row can go bad. */
export interface ErrorSite {
  readonly node: string;
  readonly port?: string;
  /** Absent where the value that comes with the error is itself the reason. */
  readonly reason?: string;
}

export interface RowError extends ErrorSite {
  readonly reason: string;
  /** Null if the value is NULL; absent if there is none to show. */
  readonly value?: string | null;
}

/** A row's error is text: the number of its site, then a colon and the value unless that is NULL. */
export function encodeError(site: number, value: Scalar): Scalar {
  const shown = sql.call('substring', value, sql.integer(1), sql.integer(SHOWN_CHARACTERS));
  return sql.call('concat', sql.text(String(site)), sql.binary(sql.text(':'), '||', shown));
}

export function decodeError(sites: readonly ErrorSite[], error: string): RowError {
  const site = present(sites[Number.parseInt(error, 10)]);
  const colon = error.indexOf(':');
  const value = colon < 0 ? null : error.slice(colon + 1);
  if (site.reason === undefined) return { ...site, reason: value ?? 'ERROR was called' };
  return { ...site, reason: site.reason, value };
}
