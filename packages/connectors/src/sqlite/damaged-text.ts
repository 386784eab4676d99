import { isUtf8 } from 'node:buffer';
import { RowloomError } from '@rowloom/values';
import type { Database, Statement } from 'better-sqlite3';
import { DAMAGED_TEXT } from '../connector.ts';
import type { Stored } from './values.ts';

/** The driver gives this for bytes that are not UTF-8, but a text may also really have it. */
export const REPLACEMENT = '\ufffd';
const SHOWN_CHARACTERS = 60;

/** Reads the texts of a query again as bytes, and fails on one that is not UTF-8. */
export function refuseDamagedText(database: Database, reader: Statement<[], Stored[]>): void {
  if (!reader.readonly || database.prepare('PRAGMA encoding').pluck().get() !== 'UTF-8') return;
  const names = reader.columns().map(({ name }) => name);
  const places = names.map((_, at) => `c${at}`);
  const bytes = places.map((one) => `iif(typeof(${one}) = 'text', CAST(${one} AS BLOB), NULL)`);
  const rereader = database.prepare<[], (Buffer | null)[]>(
    `WITH rowloom_texts (${places.join(', ')}) AS (${reader.source}\n) SELECT ${bytes.join(', ')} FROM rowloom_texts`,
  );
  for (const row of rereader.raw().iterate()) {
    const at = row.findIndex((text) => text !== null && !isUtf8(text));
    if (at < 0) continue;
    const shown = String(row[at]).slice(0, SHOWN_CHARACTERS);
    const message = `${names[at]} has text that is not UTF-8: '${shown}'. Mend it, or read its hex() with a query.`;
    throw new RowloomError(DAMAGED_TEXT, message);
  }
}
