import { formatCount, RowloomError } from '@rowloom/values';
import type { Request } from 'express';
import readBody from 'raw-body';
import type { z } from 'zod';

export const TOO_LARGE = 'too-large';
export const BAD_REQUEST = 'bad-request';

const MOST_DEPTH = 64;
const MOST_VALUES = 1_000_000;
/** Of a request that holds no file of the project. */
const MOST_PLAIN_VALUES = 10_000;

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
export function checkShape(text: string, mostValues = MOST_VALUES): void {
  let [depth, values] = [0, 0];
  TOKEN.lastIndex = 0;
  while (TOKEN.test(text)) {
    const mark = text[TOKEN.lastIndex - 1];
    if (mark === '"') TOKEN.lastIndex = endOfString(text, TOKEN.lastIndex);
    else if (mark === ']' || mark === '}') depth--;
    else if (mark !== ',' && ++depth > MOST_DEPTH)
      throw new RowloomError(BAD_REQUEST, `The request is nested more than ${MOST_DEPTH} deep.`);
    else if (++values > mostValues)
      throw new RowloomError(
        TOO_LARGE,
        `The request has more than ${formatCount(mostValues)} values.`,
      );
  }
}

/** The text of a request that is to hold JSON. Reading stops as soon as it is known to be too long. */
export async function readJsonText(
  request: Request,
  kilobytes: number,
  mostValues?: number,
): Promise<string> {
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
  checkShape(text, mostValues);
  return text;
}

/** An empty request is an empty object. */
export async function readJson(request: Request, kilobytes: number): Promise<unknown> {
  const text = await readJsonText(request, kilobytes, MOST_PLAIN_VALUES);
  try {
    return text.trim() === '' ? {} : JSON.parse(text);
  } catch {
    // The parser's own words quote the text, which may be a password.
    throw new RowloomError(BAD_REQUEST, 'The body of the request is not JSON.');
  }
}

const TO_FIRST_FAULT: z.core.ParseContextInternal<z.core.$ZodIssue> = { abortEarly: true };

/** To list every fault of a long input would take seconds, and only the first is shown. */
export function parseInput<Output>(schema: z.ZodType<Output>, input: unknown): Output {
  return schema.parse(input, TO_FIRST_FAULT);
}
