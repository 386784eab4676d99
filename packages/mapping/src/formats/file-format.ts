import { z } from 'zod';

export const FORMAT_KINDS = ['delimited', 'fixed', 'excel', 'parquet', 'json', 'jsonl'] as const;
export type FormatKind = (typeof FORMAT_KINDS)[number];

export const FORMAT_LABELS: Readonly<Record<FormatKind, string>> = {
  delimited: 'Delimited',
  fixed: 'Fixed width',
  excel: 'Excel',
  parquet: 'Parquet',
  json: 'JSON',
  jsonl: 'JSON Lines',
};

/** As iconv-lite knows them. */
export const ENCODINGS = [
  ...['utf-8', 'utf-16le', 'utf-16be', 'windows-1252', 'iso-8859-1', 'iso-8859-15'],
  ...['windows-1250', 'windows-1251', 'windows-1253', 'windows-1254', 'windows-1255'],
  ...['windows-1256', 'windows-1257', 'iso-8859-2', 'cp437', 'cp850', 'macintosh'],
  ...['shift_jis', 'euc-jp', 'gbk', 'big5', 'euc-kr'],
] as const;

export const DECIMAL_MARKS = ['.', ','] as const;
/** Empty for none. */
export const THOUSANDS_MARKS = ['', ',', '.', ' ', "'"] as const;
export const LINE_ENDS = ['lf', 'crlf', 'none'] as const;
export const DATE_ORDERS = ['dmy', 'mdy'] as const;
export const QUOTED_EMPTIES = ['text', 'null'] as const;
export const WIDEST_RECORD = 1_000_000;

const count = (what: string, least: number): z.ZodNumber => {
  const message = `${what} is a whole number from ${least} to 1,000,000`;
  return z.number(message).int(message).min(least, message).max(WIDEST_RECORD, message);
};
const character = (what: string): z.ZodString =>
  z.string().regex(/^[^\r\n]?$/u, `${what} is one character`);

/** How numbers and dates are spelled. A column's own settings come before those of its file. */
const spellingSettings = {
  decimal: z.enum(DECIMAL_MARKS).optional(),
  thousands: z.enum(THOUSANDS_MARKS).optional(),
  /** As in TO_DATE and TO_CHAR. ISO 8601, when absent. */
  dateFormat: z.string().min(1).max(200).optional(),
};

/** What a column of a source, lookup or target may say if it is a field of a file. */
export const fieldSettings = {
  /** In a fixed-width file, in characters. */
  width: count('A width', 1).optional(),
  /** The characters before it in its record. It follows the column before it, when absent. */
  offset: count('An offset', 0).optional(),
  /** For reading: its place in a row without a header, from 1. It follows the column before it, when absent. */
  position: count('A position', 1).optional(),
  /** For reading: a file of JSON may lack its key in every row. */
  optional: z.boolean().optional(),
  /** For reading: it is not in the file, and has the file's name. */
  fileName: z.boolean().optional(),
  ...spellingSettings,
};

/** A setting that does not apply to the kind is ignored. */
export const fileFormatSchema = z.strictObject({
  kind: z.enum(FORMAT_KINDS),
  /** For writing, where a name that ends in .gz implies it. Reading goes by the content. */
  gzip: z.boolean().optional(),
  /** UTF-8, when absent. In reading, a byte-order mark overrules it. */
  encoding: z.enum(ENCODINGS).optional(),
  /** For reading: a Western encoding holds even where the file looks like UTF-8. */
  exactEncoding: z.boolean().optional(),
  /** For writing. */
  byteOrderMark: z.boolean().optional(),
  /** A line has the columns' names. So it has, when absent, except in a fixed-width file. */
  header: z.boolean().optional(),
  /** For reading: lines before the header, or before the first row if there is none. */
  skipRows: count('A number of rows', 0).optional(),
  /** For reading: rows at the end, such as totals. */
  skipLastRows: count('A number of rows', 0).optional(),
  /** LF, when absent. Reading takes any mix. `none` is for fixed-width records that follow each other. */
  lineEnd: z.enum(LINE_ENDS).optional(),
  /** A comma, when absent. Several characters are one sequence. */
  delimiter: z
    .string()
    .regex(/^[^"\r\n]{1,10}$/u, 'A delimiter has 1 to 10 characters, and no quote or line break')
    .optional(),
  /** For reading: each character of the delimiter is one by itself. */
  anyDelimiter: z.boolean().optional(),
  /** For reading: delimiters that follow each other count as one. */
  mergeDelimiters: z.boolean().optional(),
  /** A double quote, when absent. Empty for none. */
  quote: character('A quote').optional(),
  /** Makes the next character plain text. Without it, a quote within quotes is doubled. */
  escape: character('An escape').optional(),
  /** For reading: the escape character stays in the value. */
  keepEscape: z.boolean().optional(),
  /** Stands for NULL when it is not quoted. In a fixed-width file it may be repeated to fill the field. */
  nullText: z.string().min(1).max(20).optional(),
  /** For writing a fixed-width file: that text stands once, with blanks after it. */
  nullOnce: z.boolean().optional(),
  /** For reading: what `""` is. When absent, NULL if the file quotes even its header and leaves no field empty. */
  quotedEmpty: z.enum(QUOTED_EMPTIES).optional(),
  /** For reading: blanks around text are dropped. When absent, only the trailing ones of a fixed-width file are. */
  trim: z.enum(['none', 'trailing', 'both']).optional(),
  /** For reading: 007 is the number 7, and not a code that a number would damage. So it is in a fixed-width file. */
  leadingZeros: z.boolean().optional(),
  /** For reading: a row with too few fields gets NULLs, and is not a bad row. */
  padShortRows: z.boolean().optional(),
  /** For reading: what a row has too much is dropped and counted, and the row is not bad. */
  cutLongRows: z.boolean().optional(),
  /** For reading: a line of delimiters alone is a row of NULLs. */
  keepEmptyRows: z.boolean().optional(),
  /** Characters after each fixed-width record that has no line end. */
  recordGap: count('A gap', 0).optional(),
  /** Of an Excel workbook. */
  sheet: z.string().min(1).optional(),
  /** For reading: the key of a JSON document that has the array of rows, or a path such as `data.items`. */
  rowsAt: z.string().min(1).optional(),
  /** For reading: the file lists the files to read, one on each line. */
  list: z.boolean().optional(),
  /** For reading: the folders before the names in that list are ignored. */
  listedByName: z.boolean().optional(),
  /** For reading: the fields of a row without a header, or the characters of a record, if the columns end sooner. */
  rowLength: count('A length', 1).optional(),
  /** For reading: whether the day or the month comes first in 03/04/2025. */
  dateOrder: z.enum(DATE_ORDERS).optional(),
  ...spellingSettings,
});

export type FileFormat = z.infer<typeof fileFormatSchema>;
export type Encoding = (typeof ENCODINGS)[number];
export type Spelling = z.infer<z.ZodObject<typeof spellingSettings>>;
export type FieldSettings = z.infer<z.ZodObject<typeof fieldSettings>>;

const BY_ENDING = new Map<string, FileFormat>([
  ['tsv', { kind: 'delimited', delimiter: '\t' }],
  ['tab', { kind: 'delimited', delimiter: '\t' }],
  ['psv', { kind: 'delimited', delimiter: '|' }],
  ['xlsx', { kind: 'excel' }],
  ['xlsm', { kind: 'excel' }],
  ['parquet', { kind: 'parquet' }],
  ['json', { kind: 'json' }],
  ['jsonl', { kind: 'jsonl' }],
  ['ndjson', { kind: 'jsonl' }],
]);

/** The format that a file's name implies. */
export function formatOfName(name: string): FileFormat {
  const [, ending = '', gzip] = /(?:\.([^.]*?))?(\.gz)?$/.exec(name.toLowerCase()) ?? [];
  const format = BY_ENDING.get(ending) ?? { kind: 'delimited' };
  return gzip || ending === 'gz' ? { ...format, gzip: true } : { ...format };
}

/** The format of a node's file: its own, or else the one that the name implies. */
export function formatOf(node: {
  readonly table: string;
  readonly format?: FileFormat;
}): FileFormat {
  const implied = formatOfName(node.table);
  return node.format ? { ...(implied.gzip && { gzip: true }), ...node.format } : implied;
}

export function hasHeader({ kind, header }: FileFormat): boolean {
  return header ?? kind !== 'fixed';
}

export function spellingOf(format: Spelling, column: Spelling): Spelling {
  return {
    decimal: column.decimal ?? format.decimal,
    thousands: column.thousands ?? format.thousands,
    dateFormat: column.dateFormat ?? format.dateFormat,
  };
}

interface FieldPlace {
  readonly offset: number;
  readonly width: number;
}

/** Where each column lies in a fixed-width record. One without a width has that of 0. */
export function placesOf(columns: readonly FieldSettings[]): FieldPlace[] {
  let end = 0;
  return columns.map(({ offset = end, width = 0 }) => {
    end = offset + width;
    return { offset, width };
  });
}
