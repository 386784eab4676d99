import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readTablePage } from '../src/index.ts';
import { benchOnFiles } from './file-bench.ts';
import { lines, rejectsOf } from './support.ts';

const NAME = { columns: [{ name: 'file', type: 'string', fileName: true }] };

async function loading(files, table = 'a.csv', question = {}) {
  const site = await benchOnFiles(files);
  const node = await site.source(table, question);
  site.bench.add('target', 'tgt', { connection: 'dwh', table: 't', createTable: true }, 'src');
  return { ...site, node, loaded: () => lines(site.bench.dwh, 'SELECT * FROM t') };
}

test('a short or long row stops the load, or is kept as a reject with its line', async () => {
  const { bench, node, write, loaded } = await loading({ 'a.csv': 'id,note\n1,a' });
  write('a.csv', 'id,note\n1,"two\nlines"\n2\n3,a,\n4,"a"b\nx,a\n5,e\nTotal,\n');
  node.filter = "note != 'a'";
  expect((await bench.attempt()).error.message).toContain('Line 4 of a.csv has 1 field, and not 2');
  const report = await bench.run({ errorLimit: 5 });
  expect(rejectsOf(report).map(({ reason }) => reason.split('. ')[0])).toEqual([
    'Line 4 of a.csv has 1 field, and not 2',
    'Line 5 of a.csv has 3 fields, and not 2',
    'Line 6 of a.csv has text after the closing quote of field 2',
    'Line 9 of a.csv looks like totals',
  ]);
  expect(await loaded()).toEqual(['1|two\nlines', '5|e']);
  write('a.csv', 'id,note\n1,"open\n2,b\n');
  expect((await bench.attempt({ errorLimit: 5 })).error.message).toContain(
    'A quote on line 2 of a.csv is never closed',
  );
});

test.each([
  ['a field too many', '7,1.5,', 'has 3 fields'],
  ['a digit too many', '7,1.55', "'1.55' does not fit decimal(18,1)"],
  ['a number that only DuckDB takes', '1_000,1.5', "'1_000' is not a number"],
])('%s is found far into a clean file, but not by a preview', async (_, row, reason) => {
  const clean = `id,sum\n${'1,2.5\n'.repeat(3000)}`;
  const { bench, write, rows } = await loading({ 'a.csv': clean });
  write('a.csv', `${clean}${row}\n`);
  expect(await rows()).toHaveLength(1000);
  const { message } = (await bench.attempt()).error;
  expect(message).toContain('Line 3,002 of a.csv');
  expect(message).toContain(reason);
});

test('a pattern and a list read their files in order, each with its own habits', async () => {
  const files = {
    'in/b.CSV': gzipSync('SUM;ID\n2,5;2'),
    'in/a.csv': 'id,sum\n1,1.5',
    'in/.a.csv': 'hidden',
    'list.txt': 'in/b.csv\r\n\r\nin/a.*\r\n',
  };
  const { bench, source, write, rows, loaded } = await loading(files, 'in/*.csv', NAME);
  await bench.run();
  expect(await loaded()).toEqual(['1|1.5|in/a.csv', '2|2.5|in/b.CSV']);
  write('in/c.csv', 'id,other\n3,3');
  expect((await bench.attempt()).error.message).toBe('in/c.csv has no column sum.');
  await source('list.txt', { ...NAME, format: { list: true } });
  expect((await rows()).map((row) => row[2])).toEqual(['in/b.CSV', 'in/a.csv']);
  await expect(source('in/*.txt')).rejects.toThrow(
    'Connection src has no file that matches in/*.txt.',
  );
});

test('no path, pattern, list or link leads out of the folder', async () => {
  const { folder, source, write } = await benchOnFiles({ '.hidden': 'a,b\n1,2' });
  const outside = join(folder, '..', 'outside.csv');
  writeFileSync(outside, 'a,b\n1,2');
  symlinkSync(outside, join(folder, 'link.csv'));
  symlinkSync(join(folder, '..'), join(folder, 'up'));
  for (const name of [
    '../outside.csv',
    outside,
    '../*.csv',
    'link.csv',
    'l*.csv',
    'up/*.csv',
    '.hidden',
  ]) {
    write('list.txt', name);
    await expect(source(name), name).rejects.toThrow('within the folder of src');
    await expect(source('list.txt', { format: { list: true } }), name).rejects.toThrow(
      'within the folder of src',
    );
  }
});

test.each(
  [
    ['a.csv', `${'a,'.repeat(4096)}a\n`, 'a.csv has more than 4,096 columns.'],
    ['a.jsonl', 'x'.repeat(17 * 2 ** 20), 'Line 1 of a.jsonl is longer than 16 MB.'],
    [
      'a.csv',
      Buffer.from('\xef\xbb\xbfa,b\n1,2\n3,\xe9\n', 'latin1'),
      'Line 3 of a.csv is not text in utf-8',
    ],
    [
      'a.csv',
      gzipSync('a,b\n1,2').subarray(0, 15),
      'a.csv cannot be read: unexpected end of file.',
    ],
    ['a.parquet', 'a,b\n1,2\n3,4\n5,6', 'a.parquet cannot be read as Parquet'],
    ['a.csv', '', 'a.csv is empty.'],
  ].map(([name, content, message]) => ({ name, content, message })),
)('$message', async ({ name, content, message }) => {
  await expect((await benchOnFiles({ [name]: content })).source(name)).rejects.toThrow(message);
});

test('a file is looked up, planned, traced, read incrementally and browsed', async () => {
  const { bench, source, write } = await benchOnFiles({
    'a.csv': 'id,city,seen\n1,OSL,2020-01-01 10:00:00\n2,ROM,2020-02-01 10:00:00',
    'cities.json': '[{"city": "OSL", "name": "Oslo"}]',
  });
  const node = await source('a.csv');
  node.load = { type: 'incremental', changedAt: 'seen', lookBack: 0 };
  const conditions = [{ column: 'lkp_city', operator: '=', input: 'city' }];
  await bench.table('lookup', 'lkp', 'src', 'cities.json', { conditions }, 'src');
  const created = { connection: 'dwh', table: 't', createTable: true, updateElseInsert: true };
  bench.add('target', 'tgt', created, 'lkp').columns[0].key = true;
  expect(
    (await bench.trace({ node: 'src', key: { id: '2' } })).steps.map((step) => step.node),
  ).toEqual(['src', 'lkp', 'tgt']);
  expect((await (await bench.plan()).apply()).inserted).toBe(2);
  write('a.csv', 'id,city,seen\n1,OSL,2020-01-01 10:00:00\n3,OSL,2020-03-01 10:00:00');
  await bench.run();
  expect(await lines(bench.dwh, 'SELECT id, lkp_name FROM t')).toEqual(['1|Oslo', '2|', '3|Oslo']);
  const page = {
    connection: 'src',
    settings: bench.connections.src,
    table: 'a.csv',
    offset: 1,
    limit: 5,
  };
  expect(await readTablePage(page)).toMatchObject({
    total: 2,
    rows: [{ values: ['3', 'OSL', '2020-03-01 10:00:00'] }],
  });
  Object.assign(node, { nativeFilter: true, filter: 'id > 1' });
  await expect(bench.run()).rejects.toThrow('A file takes no SQL.');
});

test('a mapping does not read its own output by a pattern, or before that is committed', async () => {
  const { bench, source } = await benchOnFiles({ 'a.csv': 'id\n1', 'all.csv': 'id\n9' });
  const { columns } = await source('a*.csv');
  const target = bench.add(
    'target',
    'tgt',
    { connection: 'src', table: 'ALL.csv', columns },
    'src',
  );
  await expect(bench.run()).rejects.toThrow('a*.csv also matches ALL.csv, which tgt writes');
  target.table = 'done/all.csv';
  expect(await bench.run()).toMatchObject({ inserted: 2 });
  await bench.table('source', 'again', 'src', 'done/all.csv');
  bench.add('target', 'late', { connection: 'src', table: 'b.csv', loadOrder: 2 }, 'again');
  await expect(bench.run()).rejects.toThrow('tgt writes done/all.csv in an earlier load order');
});
