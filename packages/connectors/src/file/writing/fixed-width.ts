import type { FileFormat, FileOutput } from '@rowloom/mapping';
import { quoteText } from '@rowloom/sql';
import { type Field, type FileRows, linesOf, textOf } from './file-rows.ts';

/** What fills a fixed-width field that is NULL. */
function nullFilling({ nullText = ' ', nullOnce }: FileFormat, width: number): string {
  const times = Math.floor(width / [...nullText].length);
  return nullText.repeat(nullOnce ? Math.min(times, 1) : times);
}

function padded(text: string, { width, align }: Field): string {
  if (align !== 'zeros') return `${align === 'left' ? 'rpad' : 'lpad'}(${text}, ${width}, ' ')`;
  const negative = `'-' || lpad(substr(${text}, 2), ${width - 1}, '0')`;
  return `CASE WHEN starts_with(${text}, '-') THEN ${negative} ELSE lpad(${text}, ${width}, '0') END`;
}

function fieldOf(field: Field, format: FileFormat): string {
  const filling = `rpad(${quoteText(nullFilling(format, field.width))}, ${field.width}, ' ')`;
  return `coalesce(${padded(textOf(field), field)}, ${filling})`;
}

/** Values are known to fit and to have no line break. The names of a header are cut to their fields. */
export async function* fixedLines(rows: FileRows, { format }: FileOutput): AsyncGenerator<Buffer> {
  const { lineEnd, recordGap = 0 } = format;
  let end = 0;
  const texts = rows.fields.flatMap((field) => {
    const gap = field.offset - end;
    end = field.offset + field.width;
    return [...(gap > 0 ? [`repeat(' ', ${gap})`] : []), fieldOf(field, format)];
  });
  if (lineEnd !== 'none') return yield* linesOf(rows, texts, lineEnd);
  for await (const lines of linesOf(rows, [...texts, `repeat(' ', ${recordGap})`]))
    yield Buffer.from(lines.toString('latin1').replaceAll('\n', ''), 'latin1');
}
