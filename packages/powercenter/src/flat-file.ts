import {
  DECIMAL_MARKS,
  ENCODINGS,
  type Encoding,
  type FileFormat,
  THOUSANDS_MARKS,
} from '@rowloom/mapping';
import type { Conversion } from './conversion.ts';
import { Element } from './element.ts';
import type { Instance } from './instance.ts';
import { Unsupported } from './nodes/unsupported.ts';

const CODE_PAGES = new Map<string, Encoding>([
  ['latin1', 'iso-8859-1'],
  ['latin2', 'iso-8859-2'],
  ['latin9', 'iso-8859-15'],
  ['us-ascii', 'iso-8859-1'],
  ['utf_8', 'utf-8'],
  ['ms932', 'shift_jis'],
  ['ms936', 'gbk'],
  ['ms949', 'euc-kr'],
  ['ms950', 'big5'],
  ['ibm437', 'cp437'],
  ['ibm850', 'cp850'],
]);
const QUOTES = new Map([
  ['DOUBLE', '"'],
  ['SINGLE', "'"],
]);
/** That of a relational definition which a Session reads or writes as a file. */
const USUAL = new Element('FLATFILE', { DELIMITED: 'YES', DELIMITERS: ',' });
/** Whether the width is adjusted or fixed, the width, and the format. */
const DATE_LAYOUT = /^[AF]\s+(\d+)\s+(.+)$/;

function encodingOf(codePage: string): Encoding | undefined {
  const name = codePage.toLowerCase();
  const encoding =
    CODE_PAGES.get(name) ?? ENCODINGS.find((one) => one === name.replace(/^ms/, 'windows-'));
  if (encoding || name === '') return encoding;
  throw new Unsupported(
    `A file in the code page ${codePage}`,
    'Convert the file to UTF-8, and use a Source or a Target for that.',
  );
}

function unescaped(text: string): string {
  return text.replace(/\\([0-7]{3})/g, (_, octal: string) =>
    String.fromCharCode(Number.parseInt(octal, 8)),
  );
}

export function dateLayoutOf(
  field: Element,
  { settings }: Instance,
): { width: number; dateFormat: string } | undefined {
  const [, width, format] =
    DATE_LAYOUT.exec(field.get('PICTURETEXT')) ??
    DATE_LAYOUT.exec(settings.get('Datetime Format') ?? '') ??
    [];
  return format === undefined ? undefined : { width: Number(width), dateFormat: format };
}

function withoutFolder(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path;
}

function commonFormat({ flatFile: file = USUAL, settings }: Instance): FileFormat {
  const nothing = unescaped(file.get('NULL_CHARACTER')).trim();
  const common = {
    encoding: encodingOf(file.get('CODEPAGE')),
    decimal: DECIMAL_MARKS.find((mark) => settings.says('Decimal Separator', mark)) ?? '.',
    thousands:
      THOUSANDS_MARKS.find((mark) => mark !== '' && settings.says('Thousand Separator', mark)) ??
      '',
  } as const;
  if (!file.is('DELIMITED'))
    return {
      ...common,
      kind: 'fixed',
      nullText: (file.get('NULLCHARTYPE') !== 'BINARY' && nothing) || undefined,
    };
  return {
    ...common,
    kind: 'delimited',
    delimiter: unescaped(file.get('DELIMITERS')) || ',',
    quote: QUOTES.get(file.get('QUOTE_CHARACTER').toUpperCase()) ?? '',
  };
}

function formatToRead(instance: Instance): FileFormat {
  const { flatFile: file = USUAL } = instance;
  if (file.number('SKIPLEADINGBYTES') + file.number('SKIPTRAILINGBYTES') > 0)
    throw new Unsupported(
      'A file with bytes to skip at its start or end',
      'Have a Command task remove them, and use a Source.',
    );
  if (file.is('DELIMITED') && ![0, 10, 13].includes(file.number('ROWDELIMITER')))
    throw new Unsupported(
      'A file whose rows do not end with their lines',
      'Have a Command task put each row on a line, and use a Source.',
    );
  const format = {
    ...commonFormat(instance),
    header: false,
    skipRows: file.number('SKIPROWS') || undefined,
    leadingZeros: true,
    padShortRows: true,
    cutLongRows: true,
  };
  if (format.kind === 'fixed') {
    const hasLines = file.is('LINESEQUENTIAL') || [1, 2].includes(file.number('PADBYTES'));
    const run = { lineEnd: 'none', recordGap: file.number('PADBYTES') || undefined } as const;
    return {
      ...format,
      ...(!hasLines && run),
      trim: file.is('STRIPTRAILINGBLANKS') ? 'trailing' : 'none',
    };
  }
  return {
    ...format,
    anyDelimiter:
      ((format.delimiter?.length ?? 0) > 1 && !file.is('MULTIDELIMITERSASAND')) || undefined,
    mergeDelimiters: file.is('CONSECDELIMITERSASONE') || undefined,
    escape: unescaped(file.get('ESCAPE_CHARACTER')) || undefined,
    keepEscape: file.is('KEEPESCAPECHAR') || undefined,
    quotedEmpty: 'null',
    keepEmptyRows: true,
    skipLastRows: 0,
  };
}

export function formatToWrite(instance: Instance): FileFormat {
  const { flatFile: file = USUAL, settings } = instance;
  const format = commonFormat(instance);
  return {
    ...format,
    delimiter: file.is('MULTIDELIMITERSASAND') ? format.delimiter : format.delimiter?.[0],
    header: settings.says('Header Options', 'Output Field Names'),
    nullOnce: (format.nullText !== undefined && !file.is('REPEATABLE')) || undefined,
    lineEnd: /windows|dos/i.test(settings.get('Line Endings') ?? '') ? 'crlf' : undefined,
  };
}

/** A command that lists all of a folder needs a folder of its own, since the others share one. */
function patternOf(command: string): string {
  const [, listed = ''] =
    /\b(?:ls|dir)(?:\s+(?:-\w+|\/\w\b))*\s+([^\s|;>-][^\s|;>]*)/.exec(command) ?? [];
  const name = withoutFolder(listed);
  if (/[^*.]/.test(name) && /[*?.]/.test(name)) return name;
  const place = listed.replace(/[\\/]?[*.]*$/, '') || /\bcd\s+([^\s;&]+)/.exec(command)?.[1] || '';
  return `${withoutFolder(place.replace(/[\\/]$/, '')).replace(/\W/g, '') || 'incoming'}/*`;
}

/** @param role the word that the labels of the settings start with */
export function fileToRead(
  instance: Instance,
  conversion: Conversion,
  {
    role,
    usualName,
    node,
  }: { readonly role: string; readonly usualName: string; readonly node: Instance },
): { connection: string; table: string; format: FileFormat } {
  const { settings } = instance;
  const read = {
    connection: conversion.setting.harvest.fileConnection,
    format: formatToRead(instance),
  };
  if (!settings.says('Input Type', 'Command')) {
    const list = settings.says(`${role} filetype`, 'Indirect') || undefined;
    return {
      ...read,
      table: conversion.fileName(
        node,
        role === 'Source' ? '$PMSourceFileDir' : '$PMLookupFileDir',
        settings.get(`${role} file directory`),
        settings.get(`${role} filename`) ?? usualName,
      ),
      format: { ...read.format, list, listedByName: list },
    };
  }
  if (!settings.says('Command Type', 'Command Generating File List'))
    throw new Unsupported(
      'Input from a command',
      'Have a Command task write a file, and read that with a Source.',
    );
  const table = patternOf(settings.get('Command') ?? '');
  conversion.check(
    node,
    'A command listed the files to read. Confirm the pattern that stands for it.',
    table,
  );
  return { ...read, table };
}
