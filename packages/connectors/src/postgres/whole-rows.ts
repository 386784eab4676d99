const QUOTE = 0x22;
const NEWLINE = 0x0a;

/** Cuts a stream of CSV anew, so that no chunk ends inside a row. */
export async function* wholeRows(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  let quoted = false;
  for await (const chunk of chunks) {
    let end = 0;
    let from = 0;
    for (;;) {
      const quote = chunk.indexOf(QUOTE, from);
      const to = quote < 0 ? chunk.length : quote;
      const newline = quoted || to === from ? -1 : chunk.subarray(from, to).lastIndexOf(NEWLINE);
      if (newline >= 0) end = from + newline + 1;
      if (quote < 0) break;
      quoted = !quoted;
      from = quote + 1;
    }
    if (end > 0) {
      yield Buffer.concat([...held, chunk.subarray(0, end)]);
      held = [];
    }
    held.push(chunk.subarray(end));
  }
}
