const QUOTE = 0x22;
const NEWLINE = 0x0a;
const CHUNK_BYTES = 512 * 1024;

/** Gathers a stream of CSV into larger chunks, none of which ends inside a row. */
export async function* wholeRows(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  let size = 0;
  let wanted = CHUNK_BYTES;
  for await (const chunk of chunks) {
    held.push(chunk);
    size += chunk.length;
    if (size < wanted) continue;
    const csv = Buffer.concat(held);
    const end = endOfLastRow(csv);
    held = [csv.subarray(end)];
    size -= end;
    // Doubling keeps the work linear in the length of a very long row.
    wanted = Math.max(CHUNK_BYTES, size * 2);
    if (end > 0) yield csv.subarray(0, end);
  }
  if (size > 0) yield Buffer.concat(held);
}

/** A line break ends a row if an even number of quotes comes before it. */
function endOfLastRow(csv: Buffer): number {
  let quotes = 0;
  for (let at = csv.indexOf(QUOTE); at >= 0; at = csv.indexOf(QUOTE, at + 1)) quotes++;
  for (let at = csv.length - 1; at >= 0; at--) {
    if (csv[at] === QUOTE) quotes--;
    else if (csv[at] === NEWLINE && quotes % 2 === 0) return at + 1;
  }
  return 0;
}
