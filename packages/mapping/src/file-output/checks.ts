import { elementsOf, foldName, outputFormatProblem, partsOfFormat } from '@rowloom/expression';
import { familyOf } from '@rowloom/values';
import {
  type FileFormat,
  FORMAT_LABELS,
  formatOfName,
  WIDEST_RECORD,
} from '../formats/file-format.ts';
import type { NodeScope } from '../nodes/node-kind.ts';
import type { TableColumn } from '../nodes/table-settings.ts';
import type { TargetNode } from '../nodes/target.ts';
import { dateFormatsIn, NAME_SLOT } from './file-name.ts';
import {
  canAppend,
  isFlat,
  isJson,
  type OutputField,
  outputOf,
  writtenColumnsOf,
} from './output.ts';

const SHEET_NAME = /^(?!')[^\\/?*[\]:\p{Cc}]{1,31}(?<!')$/u;

export function checkFileTarget(node: TargetNode, scope: NodeScope): void {
  const { format, fields, append } = outputOf(node);
  const own = [
    ['table', nameProblem(node)],
    ['format', formatProblem(format, node)],
    [
      'append',
      append && !canAppend(format.kind)
        ? `Rows cannot be appended to ${FORMAT_LABELS[format.kind]}. Put a date in the name, such as {YYYY-MM-DD}.`
        : undefined,
    ],
  ];
  for (const [field, message] of own)
    if (message) scope.error('bad-file-target', message, { field });
  const doubt = endingProblem(node.table, format);
  if (doubt) scope.warn('other-ending', doubt, { field: 'table' });
  const names = new Set<string>();
  for (const [at, column] of writtenColumnsOf(node).entries()) {
    const [field, place] = [fields[at], { field: 'columns', port: column.name }];
    if (!field) continue;
    const isTwin = names.size === names.add(foldName(field.name)).size && format.kind === 'parquet';
    const problem = isTwin
      ? 'In Parquet, the names of columns must differ in more than letter case.'
      : (spellingProblem(field) ??
        (format.kind === 'fixed' ? placeProblem(field, fields[at - 1]) : undefined));
    if (problem) scope.error('bad-field', problem, place);
    else if (losesTime(field, column)) {
      const message =
        "The file's date format leaves out its time of day. Give the column a format of its own.";
      scope.warn('time-left-out', message, place);
    }
  }
}

/** Programs go by the ending, which for delimited and fixed-width files may be any that implies no other format. */
function endingProblem(name: string, { kind }: FileFormat): string | undefined {
  const implied = formatOfName(name).kind;
  const fits =
    kind === implied || (isFlat(kind) && isFlat(implied)) || (isJson(kind) && isJson(implied));
  return fits
    ? undefined
    : `The ending of ${name} does not fit its format, ${FORMAT_LABELS[kind]}. Change one of them.`;
}

function nameProblem({ table, namePort, columns, format }: TargetNode): string | undefined {
  const badDate = dateFormatsIn(table).map(outputFormatProblem).find(Boolean);
  if (badDate) return `Braces in the name hold the format of a date. ${badDate}`;
  const elements = dateFormatsIn(table)
    .flatMap((one) => elementsOf(partsOfFormat(one)))
    .join(' ');
  if (/HH.* MM\b/.test(elements)) return 'In the name, MM is the month. Write MI for the minute.';
  if (/\bHH(?:12)?\b/.test(elements) && !/\bA\.?M/.test(elements))
    return 'In the name, HH counts to 12, so two runs of a day could write one file. Write HH24.';
  if (table.endsWith('/')) return 'That is a folder. Add the name of a file.';
  if (/\.xls[mb]?(\.gz)?$/i.test(table) && (format?.kind ?? 'excel') === 'excel')
    return 'Excel files are written as .xlsx. End the name in that.';
  if (namePort === undefined)
    return table.includes(NAME_SLOT)
      ? 'Choose the port whose value takes the place of the *.'
      : undefined;
  if (!columns.some(({ name }) => name === namePort))
    return `It has no port ${namePort} to take the name from.`;
  if (columns.length === 1) return `${namePort} names the file, so there is no column to write.`;
  return /^[^*]*\*[^*/]*$/.test(table)
    ? undefined
    : `Put one * in the name, after any folder, where the value of ${namePort} is to go.`;
}

function formatProblem(format: FileFormat, { quoting = 'needed' }: TargetNode): string | undefined {
  const { kind, sheet, delimiter = ',', quote = '"', escape: escaper = '', nullText = '' } = format;
  if (kind === 'excel' && sheet !== undefined && !SHEET_NAME.test(sheet))
    return "The name of a sheet has at most 31 characters, and none of \\ / ? * [ ] : or an outer '.";
  if (/[\r\n]/.test(nullText)) return 'The text for NULL cannot have a line break.';
  if (kind !== 'delimited') return undefined;
  if (format.lineEnd === 'none') return 'The rows of a delimited file need a line end.';
  if (quote === '' && quoting !== 'needed') return 'Fields are to have quotes, so choose a quote.';
  if ([quote, escaper].some((mark) => mark !== '' && delimiter.includes(mark)))
    return 'The delimiter cannot have the quote or the escape character in it.';
  if ([...delimiter, ...quote].some((mark) => nullText.includes(mark)))
    return 'The text for NULL cannot have the delimiter or the quote in it.';
  return undefined;
}

function spellingProblem({
  type,
  decimal = '.',
  thousands,
  dateFormat,
}: OutputField): string | undefined {
  if (familyOf(type) === 'number' && decimal === thousands)
    return 'The decimal mark and the thousands separator must differ.';
  if (familyOf(type) !== 'date' || dateFormat === undefined) return undefined;
  return /[\r\n]/.test(dateFormat)
    ? 'A date format cannot have a line break.'
    : outputFormatProblem(dateFormat);
}

function placeProblem(
  { offset, width }: OutputField,
  before: OutputField | undefined,
): string | undefined {
  if (width === 0) return 'Give the column a width.';
  if (before && offset < before.offset + before.width)
    return `It starts before ${before.name} ends.`;
  return offset + width > WIDEST_RECORD ? 'A record has at most 1,000,000 characters.' : undefined;
}

function losesTime({ type, dateFormat }: OutputField, column: TableColumn): boolean {
  if (type.kind !== 'timestamp' || dateFormat === undefined || column.dateFormat) return false;
  return !elementsOf(partsOfFormat(dateFormat)).some((element) => /^(HH|SSSSS)/.test(element));
}
