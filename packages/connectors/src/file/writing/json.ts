import { quoteText } from '@rowloom/sql';
import { type Field, type FileRows, linesOf, textOf } from './file-rows.ts';

/** Numbers keep the digits of their exact text. */
function jsonOf(field: Field): string {
  const text = textOf(field);
  switch (field.type.kind) {
    case 'integer':
    case 'bigint':
    case 'decimal':
    case 'double':
      return text;
    case 'boolean':
      return `CAST(${field.id} AS TEXT)`;
    case 'timestamp':
      return `CAST(to_json(${field.dateFormat ? text : `replace(${text}, ' ', 'T')`}) AS TEXT)`;
    default:
      return `CAST(to_json(${text}) AS TEXT)`;
  }
}

function objectOf({ fields }: FileRows): string[] {
  const members = fields.flatMap((field, at) => [
    quoteText(`${at === 0 ? '{' : ','}${JSON.stringify(field.name)}:`),
    `coalesce(${jsonOf(field)}, 'null')`,
  ]);
  return [...members, "'}'"];
}

export function jsonLines(rows: FileRows): AsyncIterable<Buffer> {
  return linesOf(rows, objectOf(rows));
}

/** An array with an object on each line. */
export async function* jsonArray(rows: FileRows): AsyncGenerator<Buffer> {
  yield Buffer.from('[\n');
  // The comma and the line end of the last row are held back, since that row is to have no comma.
  let held: Buffer = Buffer.alloc(0);
  for await (const chunk of linesOf(rows, [...objectOf(rows), "','"])) {
    const bytes = Buffer.concat([held, chunk]);
    held = bytes.subarray(-2);
    yield bytes.subarray(0, -2);
  }
  yield Buffer.from(rows.count > 0 ? '\n]\n' : ']\n');
}
