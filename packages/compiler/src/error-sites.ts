import { type Scalar, sql } from '@rowloom/sql';
import { present } from '@rowloom/values';

const SHOWN_CHARACTERS = { value: 200, message: 2000 };
const ABORTS = '!';

/** A place in a plan where a row can go bad. */
export interface ErrorSite {
  readonly node: string;
  readonly port?: string;
  /** Absent where the value that comes with the error is itself the reason. */
  readonly reason?: string;
  /** The run must end, whatever a default says. */
  readonly aborts?: boolean;
  /** The value is an earlier error, to which a default of ERROR or ABORT adds the reason. */
  readonly wraps?: boolean;
}

export interface RowError extends Omit<ErrorSite, 'wraps'> {
  readonly reason: string;
  /** Null if the value is NULL; absent if there is none to show. */
  readonly value?: string | null;
}

/** A row's error is text: the number of its site, then a colon and the value unless that is NULL. */
export function encodeError(
  { reason, aborts, wraps }: ErrorSite,
  position: number,
  value: Scalar,
): Scalar {
  const most = SHOWN_CHARACTERS[reason === undefined ? 'message' : 'value'];
  const shown = wraps ? value : sql.call('shown', value, sql.integer(most));
  const head = sql.text(`${aborts ? ABORTS : ''}${position}`);
  return sql.call('concat', head, sql.joined(sql.text(':'), shown));
}

export function isAbort(error: Scalar): Scalar {
  return sql.call('startsWith', error, sql.text(ABORTS));
}

export function isAtSite(error: Scalar, sites: readonly number[]): Scalar {
  if (sites.length === 0) return sql.FALSE;
  const heads = sites.flatMap((site) => [String(site), `${ABORTS}${site}`]).map(sql.text);
  return sql.among(sql.call('splitPart', error, sql.text(':'), sql.integer(1)), heads);
}

export function decodeError(sites: readonly ErrorSite[], error: string): RowError {
  const position = Number.parseInt(error.replace(ABORTS, ''), 10);
  const { wraps, ...site } = present(sites[position]);
  const colon = error.indexOf(':');
  const value = colon < 0 ? null : error.slice(colon + 1);
  if (wraps) {
    const cause = decodeError(sites, present(value));
    const reason = site.reason ? `${cause.reason} (${site.reason})` : cause.reason;
    return { ...cause, reason, aborts: site.aborts };
  }
  if (site.reason !== undefined) return { ...site, reason: site.reason, value };
  return { ...site, reason: value || `${site.aborts ? 'ABORT' : 'ERROR'} was called` };
}
