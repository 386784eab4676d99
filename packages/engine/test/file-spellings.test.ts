import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { sharedFile } from '@rowloom/testing';
import { expect, test } from 'vitest';
import { benchOnFiles, typesOf } from './file-bench.ts';

const CLEAN = `order_id,zip,name,amount,placed
9007199254740993,00123,Zoë pays in €,1234.50,2025-01-31
2,04500,"",-12.25,2025-04-03
3,99999,,,
`;
const ROWS = [
  ['9007199254740993', '00123', 'Zoë pays in €', '1234.50', '2025-01-31'],
  ['2', '04500', '', '-12.25', '2025-04-03'],
  ['3', '99999', null, null, null],
];
const SEMICOLONS = CLEAN.replaceAll(',', ';');
const dated = (first, second) => CLEAN.replace('2025-01-31', first).replace('2025-04-03', second);

const SAVED = {
  'a byte-order mark': `\ufeff${CLEAN}`,
  'UTF-16': Buffer.from(`\ufeff${CLEAN}`, 'utf16le'),
  'Windows-1252': Buffer.from(CLEAN.replace('€', '\x80'), 'latin1'),
  gzip: gzipSync(CLEAN),
  'decimal commas': SEMICOLONS.replace('1234.50', '1.234,50').replace('12.25', '12,25'),
  'thousands and brackets': CLEAN.replace('1234.50', '"1,234.50"').replace('-12.25', '(12.25)'),
  'a title and empty rows': `Orders,,,,\n\n${CLEAN.replace('\n2', '\n,,,,\n  \n2')}\n`,
  'mixed line ends': CLEAN.replace('\n', '\r\n').replace('31\n', '31\r').trimEnd(),
  'other headers': CLEAN.replace('order_id,zip', 'Order ID ,ZIP'),
  'blanks after commas': CLEAN.replaceAll(',', ', '),
  'a last delimiter': CLEAN.replaceAll('\n', ',\n'),
  'a last delimiter below the header': CLEAN.replace(/(?<!placed)\n/g, ',\n'),
  'the end mark of MS-DOS': `${CLEAN}\x1a`,
  'days first': dated('31/01/2025', '03/04/2025'),
  'months first': dated('1/31/2025', '4/3/2025'),
  'names of months': dated('31-JAN-2025', '"April 3, 2025"'),
};

test.each(Object.entries(SAVED))(
  'a file with %s gives the rows of the clean one',
  async (_, saved) => {
    const { source, write, rows } = await benchOnFiles({ 'a.csv': CLEAN });
    await source('a.csv');
    write('a.csv', saved);
    expect(await rows()).toEqual(ROWS);
    await source('a.csv');
    expect(await rows()).toEqual(ROWS);
  },
);

test('"" is NULL in a file that quotes everything, unless that has another way to say so', async () => {
  const { source, write, rows } = await benchOnFiles({ 'a.csv': 'id,note,n\n1,,\n2,x,3' });
  const quoted = '"id","note","n"\n"1","",""\n"","",""\n"2","x","3"\n';
  const clean = [
    ['1', null, null],
    ['2', 'x', '3'],
  ];
  await source('a.csv');
  write('a.csv', quoted);
  expect(await rows()).toEqual(clean);
  expect((await source('a.csv')).format.quotedEmpty).toBe('null');
  expect(await rows()).toEqual(clean);
  write('a.csv', '"id","note"\n"1",""\n"2",\n');
  await source('a.csv');
  write('a.csv', '"id","note"\n"1",""\n');
  expect(await rows()).toEqual([['1', '']]);
});

test('types are proposed, and columns bind by name', async () => {
  const { source, write, rows } = await benchOnFiles({ 'a.csv': CLEAN });
  expect(typesOf(await source('a.csv'))).toBe(
    'order_id bigint, zip string, name string, amount decimal(18,2), placed date',
  );
  expect(await rows()).toEqual(ROWS);
  write('a.csv', 'placed,new,amount,name,zip,order_id\n2025-01-31,x,1,Al,007,5\n');
  expect(await rows()).toEqual([['5', '007', 'Al', '1.00', '2025-01-31']]);
  write('a.csv', CLEAN.replace('amount', 'amont'));
  await expect(rows()).rejects.toThrow('a.csv has no column amount. Did you mean amont?');
});

test.each([
  [
    '03/04/2025',
    '05/06/2025',
    'may be 2025-04-03 or 2025-03-04',
    { dateOrder: 'mdy' },
    '2025-03-04',
  ],
  ['1.234', '5.678', 'may be 1.234 or 1234', { decimal: ',' }, '1234'],
])('%s is in doubt until a setting decides', async (first, second, doubt, format, value) => {
  const { describe, source, rows } = await benchOnFiles({
    'a.csv': `id;v\n1;${first}\n2;${second}`,
  });
  const message = `Line 2 of a.csv: '${first}' ${doubt}. Set the file's`;
  expect((await describe('a.csv')).file.doubt).toContain(message);
  await source('a.csv');
  expect((await rows())[0]).toContain(message);
  await source('a.csv', { format });
  expect((await rows())[0]).toEqual(['1', value]);
});

test('what one file proved holds for the next, unless that has another delimiter', async () => {
  const { source, write, rows } = await benchOnFiles({ 'a.csv': 'n,d\n"1,234.567",31/01/2025' });
  await source('a.csv');
  write('a.csv', 'n,d\n"1,234",03/04/2025');
  expect(await rows()).toEqual([['1234.000', '2025-04-03']]);
  write('a.csv', 'n;d\n1,234;03/04/2025');
  expect((await rows())[0]).toContain("'1,234' may be 1234 or 1.234");
});

test.each([
  ['007', 'would lose its leading zeros'],
  ['1.23457E+17', 'has lost digits'],
])('%s is not taken for a number, also far into a clean file', async (code, reason) => {
  const clean = `id,n\n${'7,1\n'.repeat(2000)}`;
  const { bench, source, write } = await benchOnFiles({ 'a.csv': clean });
  const node = await source('a.csv');
  bench.add('target', 'tgt', { connection: 'dwh', table: 't', createTable: true }, 'src');
  write('a.csv', `${clean}${code},2\n`);
  await expect(bench.run()).rejects.toThrow(`Line 2,002 of a.csv: '${code}' ${reason}`);
  node.format.leadingZeros = true;
  expect((await bench.attempt()).status).toBe(code === '007' ? 'succeeded' : 'failed');
});

test('rows above the header are not taken for a title', async () => {
  const { source, write, rows } = await benchOnFiles({ 'a.csv': 'name,city\nAl,Rome' });
  await source('a.csv');
  write('a.csv', 'Al,Rome\nname,city\nZoe,Kyiv');
  await expect(rows()).rejects.toThrow(
    'Line 1 of a.csv looks like a row, but the header is in line 2',
  );
});

test.each([
  ['1,a,\n2,b,5\n3,c,6', 'column1 column2 column3'],
  ['1,London,NA\n2,Paris,5\n3,Rome,6', 'column1 column2 column3'],
  [',name,n\nr1,Alice,n/a\nr2,Bob,5\nr3,Cy,6', 'column1 name n'],
])('the first row of %j is judged rightly', async (content, names) => {
  const { source, rows } = await benchOnFiles({ 'a.csv': content });
  expect((await source('a.csv')).columns.map(({ name }) => name).join(' ')).toBe(names);
  expect(await rows()).toHaveLength(3);
});

test('the encoding shows wherever the first other letter is, and is never mixed', async () => {
  const start = `id,name\n${'1,plain\n'.repeat(40_000)}`;
  const { bench, source, write } = await benchOnFiles({ 'a.csv': start });
  const node = await source('a.csv');
  const target = { connection: 'dwh', table: 't', createTable: true, truncate: true };
  bench.add('target', 'tgt', target, 'src');
  const loaded = async (...parts) => {
    write('a.csv', Buffer.concat([Buffer.from(start), ...parts]));
    await bench.run();
    return (await bench.dwh.rows('SELECT name FROM t WHERE id = 2')).join();
  };
  const [western, unicode] = ['latin1', 'utf8'].map((one) => Buffer.from('2,Müller\n', one));
  expect(await loaded(western)).toBe('Müller');
  await expect(loaded(unicode, western)).rejects.toThrow(
    'Line 40,003 of a.csv is not text in utf-8',
  );
  node.format.encoding = 'windows-1252';
  expect(await loaded(unicode)).toBe('Müller');
});

test('a date format that is given finds its columns', async () => {
  const { source, rows } = await benchOnFiles({ 'a.csv': 'n,hired\n170280,17-DEC-80' });
  await source('a.csv', { format: { dateFormat: 'DD-MON-RR' } });
  expect(await rows()).toEqual([['170280', '1980-12-17']]);
});

const SPECTRUM = sharedFile('data/csv-spectrum');

test.skipIf(!SPECTRUM)('csv-spectrum reads exactly', async () => {
  const { source, write, rows } = await benchOnFiles();
  const names = readdirSync(`${SPECTRUM}/csvs`);
  expect(names).toHaveLength(11);
  for (const name of names) {
    write(name, readFileSync(`${SPECTRUM}/csvs/${name}`));
    const { columns } = await source(name);
    const expected = readFileSync(`${SPECTRUM}/json/${name.replace('.csv', '.json')}`, 'utf8');
    const objects = (await rows()).map((row) =>
      Object.fromEntries(columns.map((column, at) => [column.name, row[at]])),
    );
    expect(objects, name).toEqual(JSON.parse(expected));
  }
});
