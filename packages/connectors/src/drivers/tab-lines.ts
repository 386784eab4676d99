import { StringDecoder } from 'node:string_decoder';
import type { Cell } from '@rowloom/values';

// Between cells and the lines that `Rows.lines` gives.

export type Batches = AsyncIterable<readonly (readonly Cell[])[]>;

const ESCAPES: Readonly<Record<string, string>> = { '\\': '\\', '\t': 't', '\n': 'n', '\r': 'r' };
const PLAIN = new Map(Object.entries(ESCAPES).map(([plain, letter]) => [letter, plain]));

function fieldOf(cell: Cell): string {
  return cell?.replace(/[\\\t\n\r]/g, (mark) => `\\${ESCAPES[mark]}`) ?? '\\N';
}

function cellOf(field: string): Cell {
  if (field === '\\N') return null;
  return field.replace(/\\(.)/g, (_, letter: string) => PLAIN.get(letter) ?? letter);
}

function cellsIn(line: string): Cell[] {
  const fields = line.split('\t');
  return line.includes('\\') ? fields.map(cellOf) : fields;
}

export async function* linesOf(batches: Batches): AsyncGenerator<Buffer> {
  for await (const batch of batches)
    yield Buffer.from(batch.map((row) => `${row.map(fieldOf).join('\t')}\n`).join(''));
}

/** A batch for each chunk in which a line ends. */
export async function* batchesOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<Cell[][]> {
  const decoder = new StringDecoder();
  let rest = '';
  for await (const chunk of chunks) {
    const lines = decoder.write(chunk).split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    if (lines.length > 0) yield lines.map(cellsIn);
  }
}
