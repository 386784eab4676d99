import type { ConnectionKind, DatabaseSettings } from '../files/connection.ts';

/** How a database's SQL marks texts, names and comments. */
export interface Lexis {
  /** What ends the quotes that a mark opens. */
  readonly closers: Readonly<Record<string, string>>;
  /** `$$…$$`, `E'…'`, and brackets that belong to an array. */
  readonly hasPostgresMarks?: boolean;
  readonly nestsComments?: boolean;
  readonly lineComment: RegExp;
  /** A backslash escapes in every text. */
  readonly escapesTexts?: boolean;
  /** `]]` stands for a bracket within a name. */
  readonly doublesBrackets?: boolean;
  /** `q'[…]'`, in which nothing is escaped. */
  readonly hasRawTexts?: boolean;
  /** What keeps a text from being turned into the database's own character set. */
  readonly textPrefix?: string;
  /** The start of a script that is sent whole, and not cut at its semicolons. */
  readonly blockStart?: RegExp;
  /** A text may stand where a table is wanted, as in `FROM 'orders'`. */
  readonly takesTextAsName?: boolean;
  /** Finds, in code without its texts and comments, what runs a text as SQL or opens it as a file. */
  readonly obeysTexts: RegExp;
}

const QUOTES = { "'": "'", '"': '"' };
const DASHES = /--/y;

/** PostgreSQL's and DuckDB's, with SQLite's quotes for when the database is not known. */
const USUAL: Lexis = {
  closers: { ...QUOTES, '`': '`', '[': ']' },
  hasPostgresMarks: true,
  nestsComments: true,
  lineComment: DASHES,
  obeysTexts:
    /\b(?:execute|regclass|to_regclass|dblink\w*)\b|(?:^|;)\s*(?:copy|attach|export|import)\b/i,
};

const LEXES: Record<DatabaseSettings['kind'], Lexis> = {
  postgres: USUAL,
  duckdb: { ...USUAL, takesTextAsName: true },
  sqlite: {
    closers: USUAL.closers,
    lineComment: DASHES,
    takesTextAsName: true,
    obeysTexts: /(?:^|;)\s*(?:attach|vacuum|pragma)\b/i,
  },
  mysql: {
    closers: { ...QUOTES, '`': '`' },
    lineComment: /#|--(?=[\s\p{Cc}]|$)/uy,
    escapesTexts: true,
    obeysTexts: /\b(?:prepare|execute|infile|outfile|dumpfile|load_file)\b/i,
  },
  mssql: {
    closers: { ...QUOTES, '[': ']' },
    nestsComments: true,
    lineComment: DASHES,
    doublesBrackets: true,
    textPrefix: 'N',
    // Every script is one batch, with its variables.
    blockStart: /^/,
    obeysTexts:
      /\bexec(?:ute)?\s*(?:\(|@\w+\b(?!\s*=))|\b(?:sp_executesql|sp_rename|openquery|openrowset|bulk)\b/i,
  },
  oracle: {
    closers: QUOTES,
    lineComment: DASHES,
    hasRawTexts: true,
    obeysTexts: /\b(?:execute\s+immediate|dbms_sql|utl_file)\b/i,
    blockStart: /^\s*(?:begin|declare)\b/i,
  },
};

export function lexisOf(kind: ConnectionKind | undefined): Lexis {
  const all: Partial<Record<ConnectionKind, Lexis>> = LEXES;
  return (kind && all[kind]) ?? USUAL;
}
