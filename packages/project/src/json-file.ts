import { refuseNewer } from '@rowloom/mapping';
import { present, RowloomError } from '@rowloom/values';
import compactJson from 'json-stringify-pretty-compact';
import { getNodeValue, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import type { z } from 'zod';

export const MAX_FILE_BYTES = 32 * 1024 * 1024;
const MAX_DEPTH = 50;
/** A comment is refused, because the next save would drop it. */
const SYNTAX = { disallowComments: true, allowTrailingComma: true };

/** @param file the name by which messages call it */
export function parseJsonFile<T>(bytes: Uint8Array, schema: z.ZodType<T>, file: string): T {
  const damaged = (message: string): RowloomError =>
    new RowloomError('damaged-file', `${file} ${message}`, { file });
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw damaged('is not UTF-8 text. Save it as UTF-8.');
  }
  if (text.trim() === '') throw damaged('is empty.');
  refuseNewer(text, file, file);
  checkSyntax(text, (line, column, cause) => {
    throw damaged(`is damaged at line ${line + 1}, column ${column + 1}: ${cause}.`);
  });
  const value: unknown = getNodeValue(present(parseTree(text, [], SYNTAX)));
  const result = schema.safeParse(value, {
    error: (issue) => (issue.input === undefined ? 'This is missing' : undefined),
  });
  if (result.success) return result.data;
  throw damaged(`is not valid ${describeIssue(result.error, value)}`);
}

/** Finds the first place where the text goes wrong. A key that is given twice is one. */
function checkSyntax(
  text: string,
  fail: (line: number, column: number, cause: string) => never,
): void {
  const open: Set<string>[] = [];
  const enter = (_offset: number, _length: number, line: number, column: number): void => {
    if (open.push(new Set()) > MAX_DEPTH)
      fail(line, column, `it is nested more than ${MAX_DEPTH} levels deep`);
  };
  const leave = (): void => void open.pop();
  visit(
    text,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onObjectProperty(key, _offset, _length, line, column) {
        if (open.at(-1)?.has(key)) fail(line, column, `"${key}" is given twice`);
        open.at(-1)?.add(key);
      },
      onError(code, offset, _length, line, column) {
        const words = printParseErrorCode(code)
          .replace(/\B[A-Z]/g, ' $&')
          .toLowerCase();
        if (text.startsWith('<<<<<<<', offset))
          fail(line, column, 'it has an unresolved merge conflict');
        if (text[offset] === '/') fail(line, column, 'JSON has no comments. Use a description');
        fail(line, column, offset >= text.length ? 'the file ends too early' : words);
      },
    },
    SYNTAX,
  );
}

/** Such as `at nodes[lkp_EMP].onMultiple: …`, with names in place of positions. */
export function describeIssue({ issues: [issue] }: z.ZodError, value: unknown): string {
  let place = '';
  let current = value;
  for (const key of issue?.path ?? []) {
    current =
      typeof current === 'object' && current !== null ? Reflect.get(current, key) : undefined;
    const name =
      typeof current === 'object' && current !== null && 'name' in current
        ? current.name
        : undefined;
    place +=
      typeof key === 'number'
        ? `[${typeof name === 'string' && name ? name : key}]`
        : `.${String(key)}`;
  }
  return `at ${place.replace(/^\./, '') || 'its top level'}: ${issue?.message}.`;
}

/** Keys are in the schema's order, and a short object such as a link takes one line. */
export function formatJsonFile(content: unknown): string {
  return `${compactJson(content, { maxLength: 120 })}\n`;
}

function linesByRow(value: unknown, indent: string): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const isList = Array.isArray(value);
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  const items = entries.map(
    ([key, item]) =>
      `${isList ? '' : `${JSON.stringify(key)}: `}${linesByRow(item, `${indent}  `)}`,
  );
  const [open, close] = isList ? '[]' : '{}';
  const isFlat = entries.every(([, item]) => typeof item !== 'object' || item === null);
  if (isFlat) return `${open}${items.join(', ')}${close}`;
  return `${open}\n${items.map((item) => `${indent}  ${item}`).join(',\n')}\n${indent}${close}`;
}

/** Each row takes one line, however long or short, so that a diff shows the rows that changed. */
export function formatByRows(content: unknown): string {
  return `${linesByRow(content, '')}\n`;
}
