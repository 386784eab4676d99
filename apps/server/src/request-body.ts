import { formatCount, RowloomError } from '@rowloom/values';
import type { Request } from 'express';
import readBody from 'raw-body';

export const TOO_LARGE = 'too-large';
export const BAD_REQUEST = 'bad-request';

const MOST_DEPTH = 64;
const MOST_VALUES = 1_000_000;

/** What starts a string, or opens, closes or parts values. */
const TOKEN = /["[\]{},]/g;

function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at;
    while (text[before - 1] === '\\') before--;
    if ((at - before) % 2 === 0) return at + 1;
  }
  return text.length;
}

/** Refuses JSON that would take long to parse, or overflow the stack of what checks it. It builds nothing. */
export function checkShape(text: string): void {
  let [depth, values] = [0, 0];
  TOKEN.lastIndex = 0;
  while (TOKEN.test(text)) {
    const mark = text[TOKEN.lastIndex - 1];
    if (mark === '"') TOKEN.lastIndex = endOfString(text, TOKEN.lastIndex);
    else if (mark === ']' || mark === '}') depth--;
    else if (mark !== ',' && ++depth > MOST_DEPTH)
      throw new RowloomError(BAD_REQUEST, `The request is nested more than ${MOST_DEPTH} deep.`);
    else if (++values > MOST_VALUES)
      throw new RowloomError(
        TOO_LARGE,
        `The request has more than ${formatCount(MOST_VALUES)} values.`,
      );
  }
}

/** The text of a request that is to hold JSON. Reading stops as soon as it is known to be too long. */
export async function readJsonText(request: Request, kilobytes: number): Promise<string> {
  const options = {
    length: request.get('content-length'),
    limit: kilobytes * 1024,
    encoding: 'utf8',
  };
  const text = await readBody(request, options).catch((error) => {
    request.resume();
    const most = kilobytes < 1024 ? `${kilobytes} KB` : `${kilobytes / 1024} MB`;
    throw error.type === 'entity.too.large'
      ? new RowloomError(TOO_LARGE, `The request is larger than ${most}.`)
      : new RowloomError(BAD_REQUEST, 'The request ended too early.');
  });
  checkShape(text);
  return text;
}

/** An empty request is an empty object. */
export async function readJson(request: Request, kilobytes: number): Promise<unknown> {
  const text = await readJsonText(request, kilobytes);
  try {
    return text.trim() === '' ? {} : JSON.parse(text);
  } catch {
    // The parser's own words quote the text, which may be a password.
    throw new RowloomError(BAD_REQUEST, 'The body of the request is not JSON.');
  }
}
