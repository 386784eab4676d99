import { quoteText } from '@rowloom/sql';
import type { DataType } from '@rowloom/values';
import { type Field, textOf } from './file-rows.ts';

/** The number of a row, as text, in the queries of a sheet. */
export const LINE = 'line';

/** The styles that every workbook has, by their places. Those of number formats follow. */
export const STYLE = { plain: 0, text: 1, header: 2, firstFormat: 3 } as const;

/** Before this day, Excel's calendar is wrong. */
const FIRST_DAY = "DATE '1900-03-01'";
const MILLISECONDS_FROM_DAY_0 = 25_569 * 86_400_000;

/** XML cannot hold these, so Excel spells them as _xHHHH_. */
const UNFIT = [...Array.from({ length: 32 }, (_, code) => code), 0xfffe, 0xffff].filter(
  (code) => ![9, 10, 13].includes(code),
);
const ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '\r': '&#13;', '\n': '&#10;' };

function hexOf(code: number): string {
  return code.toString(16).toUpperCase().padStart(4, '0');
}

function escaped(text: string): string {
  const guarded = `regexp_replace(${text}, '_(x[0-9A-Fa-f]{4})', '_x005F_\\1', 'g')`;
  const spelled = UNFIT.reduce(
    (done, code) => `replace(${done}, chr(${code}), '_x${hexOf(code)}_')`,
    guarded,
  );
  const rare = `_x|[${UNFIT.map((code) => `\\x{${hexOf(code)}}`).join('')}]`;
  return Object.entries(ENTITIES).reduce(
    (done, [plain, entity]) => `replace(${done}, ${quoteText(plain)}, '${entity}')`,
    `CASE WHEN regexp_matches(${text}, '${rare}') THEN ${spelled} ELSE ${text} END`,
  );
}

export function numberFormatOf(type: DataType): string | undefined {
  switch (type.kind) {
    case 'integer':
    case 'bigint':
      return '0';
    case 'decimal':
      if (type.floating) return undefined;
      return type.scale > 0 ? `0.${'0'.repeat(Math.min(type.scale, 30))}` : '0';
    case 'date':
      return 'yyyy\\-mm\\-dd';
    case 'timestamp':
      return `yyyy\\-mm\\-dd\\ hh:mm:ss${type.precision > 0 ? '.000' : ''}`;
    default:
      return undefined;
  }
}

/** The number that stands for a value, or NULL where Excel would not hold it exactly. Absent if it never would. */
function numberOf(field: Field): string | undefined {
  const [{ id, type }, text] = [field, textOf(field)];
  switch (type.kind) {
    case 'boolean':
    case 'integer':
      return text;
    case 'bigint':
    case 'decimal': {
      const significant = type.kind === 'decimal' && type.scale > 0 ? `rtrim(${text}, '0')` : text;
      return `CASE WHEN length(ltrim(replace(${significant}, '.', ''), '-0')) <= 15 THEN ${text} END`;
    }
    case 'double':
      return `CASE WHEN ${id} = 0 OR abs(${id}) BETWEEN 1e-307 AND 1e307 THEN ${text} END`;
    case 'date':
    case 'timestamp': {
      if (type.kind === 'timestamp' && type.zoned) return undefined;
      const micros = `epoch_us(CAST(${id} AS TIMESTAMP))`;
      const days = `CAST(${micros} // 1000 + ${MILLISECONDS_FROM_DAY_0} AS DOUBLE) / 86400000`;
      return `CASE WHEN ${id} >= ${FIRST_DAY} AND ${micros} % 1000 = 0 THEN CAST(${days} AS TEXT) END`;
    }
    default:
      return undefined;
  }
}

function lettersOf(at: number): string {
  return (at < 26 ? '' : lettersOf(Math.floor(at / 26) - 1)) + String.fromCharCode(65 + (at % 26));
}

/** The XML of a cell, or NULL for none. Text is an inline string, which Excel never takes for a formula. */
export function cellOf(field: Field, at: number, styles: { text: number; number: number }): string {
  const text = field.type.kind === 'string' ? escaped(field.id) : textOf(field);
  const asText = `'" s="${styles.text}" t="inlineStr"><is><t xml:space="preserve">' || ${text} || '</t></is></c>'`;
  const number = numberOf(field);
  const kind = field.type.kind === 'boolean' ? ' t="b"' : '';
  const rest = number
    ? `coalesce('" s="${styles.number}"${kind}><v>' || ${number} || '</v></c>', ${asText})`
    : asText;
  return `'<c r="${lettersOf(at)}' || ${LINE} || ${rest}`;
}

export function lastCellOf(columns: number, lines: number): string {
  return `${lettersOf(columns - 1)}${Math.max(1, lines)}`;
}
