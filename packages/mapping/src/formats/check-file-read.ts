import { dateFormatProblem } from '@rowloom/expression';
import type { NodeScope } from '../nodes/node-kind.ts';
import type { ReadSettings } from '../nodes/table-settings.ts';
import type { FileFormat } from './file-format.ts';
import { type FileField, fileLayoutOf } from './file-layout.ts';

function formatProblem({
  kind,
  delimiter = ',',
  quote = '"',
  escape: sign = '',
  lineEnd,
}: FileFormat): string | undefined {
  if (kind !== 'delimited') return undefined;
  if (lineEnd === 'none') return 'Only a file of fixed width can do without line ends.';
  const isInDelimiter = [quote, sign].some((one) => one !== '' && delimiter.includes(one));
  return isInDelimiter ? 'The delimiter cannot have the quote or the escape in it.' : undefined;
}

function fieldProblem(
  { type, fileName, width, dateFormat }: FileField,
  { kind }: FileFormat,
): string | undefined {
  if (fileName) return type.kind === 'string' ? undefined : "A file's name is a string.";
  if (kind === 'fixed' && width === undefined) return 'Give the column a width.';
  return dateFormat === undefined ? undefined : dateFormatProblem(dateFormat);
}

export function checkFileRead(node: ReadSettings, scope: NodeScope): void {
  const refuse = (field: string, message: string): void =>
    scope.error('not-for-files', message, { field });
  if (node.sql !== undefined) refuse('sql', 'A file takes no SQL. Read it, and add an SQL node.');
  if (node.nativeFilter)
    refuse('filter', 'A file takes no SQL. Write the filter as an expression.');
  if (node.joins?.length) refuse('joins', 'Files cannot be joined in a source. Use a Joiner.');
  const { settings, fields } = fileLayoutOf(node);
  const wrong = formatProblem(settings);
  if (wrong) scope.error('bad-format', wrong, { field: 'format' });
  for (const field of fields) {
    const problem = fieldProblem(field, settings);
    const port = problem && node.columns.find((one) => (one.column ?? one.name) === field.name);
    if (port) scope.error('bad-field', problem, { port: port.name });
  }
}
