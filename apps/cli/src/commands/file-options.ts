import { dateFormatProblem } from '@rowloom/expression';
import {
  DATE_ORDERS,
  ENCODINGS,
  FORMAT_KINDS,
  type FormatKind,
  fileFormatSchema,
  QUOTED_EMPTIES,
} from '@rowloom/mapping';
import type { FileChoices } from '@rowloom/runtime';
import { type Command, InvalidArgumentError, Option } from 'commander';

const MARKS = new Map(Object.entries({ point: '.', '.': '.', comma: ',', ',': ',' }));
const { shape } = fileFormatSchema;

/** Holds an option to the rule of its setting. */
function setting(
  key: keyof typeof shape,
  advice: string,
  read: (text: string) => unknown = String,
): (text: string) => unknown {
  return (text) => {
    const { data } = shape[key].safeParse(read(text));
    if (data === undefined) throw new InvalidArgumentError(`It must be ${advice}.`);
    return data;
  };
}

function dateFormat(text: string): string {
  const problem = dateFormatProblem(text);
  if (problem) throw new InvalidArgumentError(problem);
  return text;
}

function widthList(text: string): number[] {
  if (/^[1-9]\d{0,5}(,[1-9]\d{0,5})*$/.test(text)) return text.split(',').map(Number);
  throw new InvalidArgumentError('It must be numbers of characters, such as 5,20,8.');
}

/** The options for reading a file. Each is named after its setting. */
export function addFormatOptions(command: Command): Command {
  const delimiter = setting('delimiter', 'up to 10 characters, or tab', (text) =>
    text === 'tab' || text === '\\t' ? '\t' : text,
  );
  const quote = setting('quote', 'one character, or none', (text) => (text === 'none' ? '' : text));
  return command
    .optionsGroup('Options for a file that is read (default: as the file suggests):')
    .addOption(new Option('--format <format>', 'its format').choices(FORMAT_KINDS))
    .option('--list', 'it lists the files to read, one on each line')
    .option(
      '--encoding <name>',
      'such as windows-1250',
      setting('encoding', `one of ${ENCODINGS.join(', ')}`, (text) => text.toLowerCase()),
    )
    .option('--delimiter <text>', 'what is between fields, or tab', delimiter)
    .option('--quote <character>', 'what is around a field, or none', quote)
    .option('--header', 'a row has the names of the columns')
    .option('--no-header', 'no row has')
    .option(
      '--skip-rows <lines>',
      'lines at the start that are not read',
      setting('skipRows', 'a number of lines', Number),
    )
    .option(
      '--skip-last-rows <rows>',
      'rows at the end that are not read',
      setting('skipLastRows', 'a number of rows', Number),
    )
    .option('--null-text <text>', 'what stands for NULL', setting('nullText', '1 to 20 characters'))
    .addOption(new Option('--quoted-empty <meaning>', 'what "" is').choices(QUOTED_EMPTIES))
    .option('--pad-short-rows', 'what a short row lacks is NULL')
    .option('--leading-zeros', '007 is the number 7')
    .option('--widths <numbers>', 'fixed width: the characters of each column', widthList)
    .option('--sheet <name>', 'Excel: the sheet to read')
    .option('--rows-at <key>', 'JSON: the key that has the list of rows')
    .option(
      '--decimal <mark>',
      'point or comma: decides what 1.234 is',
      setting('decimal', 'point or comma', (text) => MARKS.get(text)),
    )
    .addOption(
      new Option('--date-order <order>', 'decides what 03/04/2025 is').choices(DATE_ORDERS),
    )
    .option('--date-format <format>', 'such as DD-MON-RR', dateFormat);
}

export function addFileOptions(command: Command): Command {
  return addFormatOptions(command).option(
    '--name-column <column>',
    "add a column with the name of each row's file",
  );
}

export interface FileOptions extends Omit<FileChoices, 'kind'> {
  readonly format?: FormatKind;
}

export function fileChoicesIn(options: FileOptions): FileChoices {
  const settings = fileFormatSchema
    .partial()
    .strip()
    .parse({ ...options, kind: options.format });
  return { ...settings, widths: options.widths, nameColumn: options.nameColumn };
}
