import { join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { DuckDBInstance } from '@duckdb/node-api';
import { emptyMapping } from '@rowloom/mapping';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openPromise } from 'yauzl';
import { exportingAs } from './exporting.ts';

const PIECES = [...'a1 ,;|#"\'\\\t\n\r<&=é😀', '\r\n', '_x000A_', 'NULL', '\u0001'];
const digits = (count) =>
  fc.bigInt(0n, 10n ** BigInt(count) - 1n).map((n) => `${n}`.padStart(count, '0'));
const day = fc
  .date({ min: new Date('0001-01-01'), max: new Date('9999-12-31'), noInvalidDate: true })
  .map((date) => date.toISOString().slice(0, 10));
const time = fc.tuple(day, digits(5)).map(([date, fraction]) => `${date} 23:59:58.${fraction}1`);

/** Each type, with its name in DuckDB, random values and the extreme ones. */
const TYPES = [
  ['string', 'TEXT', fc.string({ unit: fc.constantFrom(...PIECES) }), '', '=1+1'],
  ['integer', 'INTEGER', fc.integer().map(String), '-2147483648', '2147483647'],
  [
    'bigint',
    'BIGINT',
    fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map(String),
    '-9223372036854775808',
    '9007199254740993',
  ],
  [
    'decimal(38,10)',
    'DECIMAL(38,10)',
    fc
      .tuple(fc.bigInt(1n - 10n ** 28n, 10n ** 28n - 1n), digits(10))
      .map((parts) => parts.join('.')),
    `${'9'.repeat(28)}.${'9'.repeat(10)}`,
    '-0.0000000001',
  ],
  [
    'double',
    'DOUBLE',
    fc.double({ noNaN: true, noDefaultInfinity: true }).map(String),
    '5e-324',
    '0.1',
  ],
  ['boolean', 'BOOLEAN', fc.constantFrom('0', '1'), '0', '1'],
  ['date', 'DATE', day, '0001-01-01', '9999-12-31'],
  ['timestamp', 'TIMESTAMP', time, '0001-01-01 00:00:00', '9999-12-31 23:59:59.999999'],
  [
    'timestamptz',
    'TIMESTAMPTZ',
    time.map((text) => `${text}+00:00`),
    '0001-01-01 00:00:00+00:00',
    '2025-03-30 02:30:00+05:30',
  ],
  [
    'binary',
    'BLOB',
    fc.uint8Array().map((bytes) => `\\x${Buffer.from(bytes).toString('hex')}`),
    '\\x',
    '\\x00ff0a',
  ],
];
const ROWS = [
  ...[3, 4, 5].map((at) => TYPES.map((type) => type[at] ?? null)),
  ...fc.sample(fc.tuple(...TYPES.map(([, , values]) => fc.option(values))), {
    seed: 8,
    numRuns: 150,
  }),
];
const NAMES = TYPES.map((_, at) => String.fromCharCode(97 + at));
const AS_TEXT = `columns = {${NAMES.map((name) => `${name}: 'TEXT'`)}}`;
const CSV = `read_csv($1, auto_detect = false, header = true, allow_quoted_nulls = false, ${AS_TEXT}`;

async function readByDuckDb(from, values) {
  const instance = await DuckDBInstance.create(':memory:');
  const connection = await instance.connect();
  const typed = TYPES.map(([, type], at) =>
    type === 'BLOB' && !from.includes('parquet')
      ? `unhex(substr(${NAMES[at]}, 3))`
      : `CAST(${NAMES[at]} AS ${type})`,
  );
  const reader = await connection.runAndReadAll(
    `SELECT ${typed.map((value) => `CAST(${value} AS TEXT)`)} FROM ${from}`,
    values,
  );
  instance.closeSync();
  return reader.getRows();
}

/** The text (`t`), value (`v`) or formula (`f`) in each cell of a workbook. */
async function cellsOf(path) {
  const zip = await openPromise(path);
  for await (const entry of zip.eachEntry()) {
    if (!entry.fileName.includes('worksheets/')) continue;
    const xml = await textOf(await zip.openReadStreamPromise(entry));
    return [...xml.matchAll(/<([tvf])\b[^>]*>([^<]*)/g)].map(([, kind, text]) => `${kind} ${text}`);
  }
}

const GIVEN = await readByDuckDb(
  `(VALUES ${ROWS.map((row) => `(${row.map(() => 'CAST(? AS TEXT)')})`)}) AS given (${NAMES})`,
  ROWS.flat(),
);

test.each([
  ['out.csv', {}, `${CSV}, quote = '"', escape = '"')`],
  ['out.tsv.gz', {}, `${CSV}, delim = '\t', quote = '"', escape = '"')`],
  [
    'out.txt',
    {
      format: {
        kind: 'delimited',
        delimiter: '|;',
        quote: "'",
        escape: '\\',
        nullText: 'NULL',
        lineEnd: 'crlf',
      },
    },
    `${CSV}, delim = '|;', quote = e'\\'', escape = '\\', nullstr = 'NULL')`,
  ],
  ['out.parquet', {}, 'read_parquet($1)'],
])('another reader gets every value of every type from %s', async (table, settings, from) => {
  const { bench, folder } = await exportingAs(
    TYPES.map(([type]) => type),
    ROWS,
    { table, ...settings },
  );
  await bench.run();
  expect(await readByDuckDb(from, [join(folder, table)])).toEqual(GIVEN);
});

test('JSON has every digit of its numbers, as an array and as lines', async () => {
  const { bench, target, text } = await exportingAs(
    TYPES.map(([type]) => type),
    ROWS,
    { table: 'out.jsonl' },
  );
  await bench.run();
  const lines = text().trimEnd().split('\n');
  expect(lines[0]).toBe(
    `{"a":"","b":-2147483648,"c":-9223372036854775808,"d":${ROWS[0][3]},"e":5e-324,"f":false,"g":"0001-01-01","h":"0001-01-01T00:00:00","i":"0001-01-01T00:00:00+00:00","j":"\\\\x"}`,
  );
  const cells = lines.map((line) =>
    Object.values(JSON.parse(line.replace(/(?<="[b-f]":)(?!null)[^,]+/g, '"$&"'))),
  );
  const from = `(VALUES ${cells.map((row) => `(${row.map(() => 'CAST(? AS TEXT)')})`)}) AS given (${NAMES})`;
  expect(await readByDuckDb(from, cells.flat())).toEqual(GIVEN);
  target.table = 'out.json';
  await bench.run();
  expect(text()).toBe(`[\n${lines.join(',\n')}\n]\n`);
});

test('numbers and dates are spelled as the file or the column says, in its encoding', async () => {
  const { bench, target, bytes } = await exportingAs(
    [
      'string',
      'decimal(12,2)',
      { type: 'integer', thousands: '' },
      'date',
      { type: 'timestamp', dateFormat: 'DD-MON-YY HH24:MI' },
    ],
    [
      ['5 €', '-1234567.5', '123456', '2025-03-04', '2025-03-04 17:05:00'],
      ['', '100', null, null, null],
    ],
    {
      quoting: 'text',
      hashHeader: true,
      format: {
        kind: 'delimited',
        delimiter: ';',
        encoding: 'windows-1252',
        lineEnd: 'crlf',
        decimal: ',',
        thousands: '.',
        dateFormat: 'DD.MM.YYYY',
      },
    },
  );
  await bench.run();
  expect(bytes().toString('latin1')).toBe(
    '#"a";"b";"c";"d";"e"\r\n"5 \x80";-1.234.567,50;123456;04.03.2025;04-Mar-25 17:05\r\n"";100,00;;;\r\n',
  );
  target.format.encoding = 'shift_jis';
  await bench.src.exec("UPDATE t SET a = '東京'");
  await bench.run();
  expect(new TextDecoder('shift_jis').decode(bytes())).toContain('"東京";100,00');
});

test('fixed-width fields are aligned and filled, with or without line ends', async () => {
  const { bench, target, text } = await exportingAs(
    [
      { width: 4, column: 'Surname' },
      { type: 'integer', width: 5 },
      { type: 'decimal(5,1)', width: 6, align: 'zeros', offset: 10 },
    ],
    [
      ['é😀', '42', '-1.5'],
      [null, null, '7'],
    ],
    { format: { kind: 'fixed', header: true } },
  );
  await bench.run();
  expect(text()).toBe('Surnb     c     \né😀     42 -001.5\n          0007.0\n');
  target.format = { kind: 'fixed', nullText: '*', lineEnd: 'none', recordGap: 1 };
  await bench.run();
  expect(text()).toBe('é😀     42 -001.5 ********* 0007.0 ');
});

test.each([
  [
    { kind: 'delimited', encoding: 'iso-8859-1' },
    {},
    '€',
    'a character that iso-8859-1 does not have',
  ],
  [
    { kind: 'delimited', encoding: 'windows-1252' },
    {},
    '\ufffd',
    'a character that windows-1252 does not',
  ],
  [{ kind: 'delimited', quote: '', delimiter: '||' }, {}, 'a|', 'has the delimiter in it'],
  [{ kind: 'delimited', quote: '' }, {}, 'a\rb', 'has a line break'],
  [{ kind: 'fixed' }, { width: 3 }, 'four', 'is wider than the 3 characters'],
  [{ kind: 'fixed' }, { width: 3 }, 'a\n', 'has a line break'],
  [{ kind: 'fixed', nullText: '*' }, { width: 3 }, '**', 'stands for NULL'],
  [{ kind: 'jsonl' }, { type: 'double' }, 'inf', 'is not a number that JSON has'],
  [{ kind: 'excel' }, {}, '😀'.repeat(16_384), 'is longer than the 32,767 characters'],
])('a value that %j cannot hold is a bad row', async (format, column, value, reason) => {
  const { bench } = await exportingAs([column], [['1'], [value]], { format });
  expect((await bench.attempt()).error.message).toContain(reason);
  expect(await bench.attempt({ errorLimit: 1 })).toMatchObject({ inserted: 1, rejected: 1 });
});

test.each([
  [{ table: 'a.xlsx', append: true }, 'Rows cannot be appended to Excel'],
  [{ table: 'a.xls' }, 'written as .xlsx'],
  [{ table: 'a_{DATE}.csv' }, 'Braces in the name hold the format of a date'],
  [{ table: 'a_*.csv' }, 'Choose the port'],
  [{ format: { kind: 'fixed' } }, 'Give the column a width'],
  [{ format: { kind: 'excel', sheet: 'a/b' } }, 'The name of a sheet'],
  [{ format: { kind: 'delimited', nullText: '€', encoding: 'cp437' } }, '€ has a character'],
])('the settings %j are refused', async (settings, message) => {
  const { bench } = await exportingAs(['string'], [['1']], settings);
  expect((await bench.attempt()).error.message).toContain(message);
});

test.each([
  ['out.xlsx', undefined],
  ['out.json', undefined],
  ['out.jsonl.gz', undefined],
  ['out.parquet', undefined],
  [
    'out.csv',
    { kind: 'delimited', encoding: 'utf-16be', delimiter: ';', decimal: ',', thousands: '.' },
  ],
])(
  'a source reads %s as it was written, and an empty source does not empty it',
  async (table, format) => {
    // A source skips a row of nothing but NULLs, and takes from Excel the 15 digits that it shows.
    const shown = (double) =>
      double &&
      Number(double)
        .toExponential(20)
        .replace(/\d{6}e/, 'e');
    const rows = ROWS.filter((row) => row.some((cell) => cell !== null)).map((row) =>
      table === 'out.xlsx' ? row.with(4, shown(row[4])) : row,
    );
    const { bench, target } = await exportingAs(
      TYPES.map(([type]) => type),
      rows,
      { table, format },
    );
    await bench.run();
    const valuesAt = async (node) =>
      (await bench.preview(node)).rows.map(({ error, values }) => error ?? values);
    const [writing, written] = [bench.mapping, await valuesAt('tgt')];
    bench.mapping = emptyMapping();
    bench.add('source', 'back', { connection: 'files', table, format, columns: target.columns });
    expect(await valuesAt('back')).toEqual(written);
    bench.mapping = writing;
    await bench.src.exec('DELETE FROM t');
    expect((await bench.attempt()).error.message).toContain(`the ${rows.length} rows of ${table}`);
    await bench.run({ force: true });
    await bench.run();
  },
);

test('Excel gets as text what it would round, and no more rows than a sheet holds', async () => {
  const { bench, folder } = await exportingAs(
    ['string', 'bigint', 'date', 'timestamp'],
    [
      ['=1+1', '999999999999999', '1900-03-01', '2025-01-01 12:00:00'],
      ['007', '1000000000000001', '1900-02-28', '2025-01-01 12:00:00.000001'],
    ],
    { table: 'out.xlsx' },
  );
  await bench.run();
  expect(await cellsOf(join(folder, 'out.xlsx'))).toEqual([
    ...['t a', 't b', 't c', 't d'],
    ...['t =1+1', 'v 999999999999999', 'v 61.0', 'v 45658.5'],
    ...['t 007', 't 1000000000000001', 't 1900-02-28', 't 2025-01-01 12:00:00.000001'],
  ]);
  bench.mapping.nodes[0].sql = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1024)
    SELECT NULL a, NULL b, NULL c, NULL d FROM n, n m`;
  expect((await bench.attempt()).error.message).toContain(
    'holds 1,048,575 rows, and there are 1,048,576',
  );
});

test('a lone column of blanks has quotes, so that it is no empty line', async () => {
  const { bench, text } = await exportingAs(['string'], [['x'], [''], ['  ']]);
  await bench.run();
  expect(text()).toBe('a\nx\n""\n"  "\n');
});

test.each([
  ['z_{yyyyMMdd_HHmm}.csv', 'Write MI for the minute'],
  ['z_{YYYYMMDD_HHMI}.csv', 'Write HH24'],
  ['sub/', 'That is a folder'],
])('the name %s is refused', async (table, advice) => {
  const { bench } = await exportingAs(['string'], [['x']], { table });
  await expect(bench.run()).rejects.toThrow(advice);
});
