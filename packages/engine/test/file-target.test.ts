import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { FileLocks } from '@rowloom/connectors';
import { layerOf } from '@rowloom/mapping';
import { expect, test } from 'vitest';
import { exporting } from './exporting.ts';

test('a field has quotes when it needs them, and empty text differs from NULL', async () => {
  const notes = [
    'plain',
    'a,b',
    'say "hi"',
    'two\nlines',
    'cr\rhere',
    '',
    null,
    'back\\slash\ttab',
    'Zoë',
  ];
  const { bench, text } = await exporting(
    'id INTEGER, note TEXT',
    notes.map((note, id) => [id, note]),
  );
  expect((await bench.run()).inserted).toBe(9);
  expect(text()).toBe(
    'id,note\n0,plain\n1,"a,b"\n2,"say ""hi"""\n3,"two\nlines"\n4,"cr\rhere"\n5,""\n6,\n7,back\\slash\ttab\n8,Zoë\n',
  );
});

test('values have their exact text, with the delimiter and header that are asked for', async () => {
  const { bench, target, text } = await exporting(
    'price DECIMAL(8,2), day DATE, seen TIMESTAMP, ok BOOLEAN, note TEXT',
    [['1.5', '2025-03-04', '2025-03-04 10:00:00.000007', 1, 'a;b,c']],
  );
  target.columns[4].column = 'a;"b"';
  target.delimiter = ';';
  await bench.run();
  expect(text()).toBe(
    'price;day;seen;ok;"a;""b"""\n1.50;2025-03-04;2025-03-04 10:00:00.000007;1;"a;b,c"\n',
  );
  Object.assign(target, { delimiter: '\t', header: false });
  bench.link(undefined, 'tgt.day');
  await bench.run();
  expect(text()).toBe('1.50\t\t2025-03-04 10:00:00.000007\t1\ta;b,c\n');
});

test.each([':', '.', "'", '\\', '§', ' '])(
  'with the delimiter %s, any value that has it is quoted',
  async (delimiter) => {
    const { bench, text } = await exporting('a TEXT, b TEXT', [[`x${delimiter}y`, 'z']], {
      delimiter,
      header: false,
    });
    await bench.run();
    expect(text()).toBe(`"x${delimiter}y"${delimiter}z\n`);
  },
);

test('a failed run leaves the old file, and nothing beside it', async () => {
  const { bench, folder, text } = await exporting('id INTEGER', [[1]]);
  await bench.run();
  await bench.src.exec('UPDATE t SET id = 2');
  await bench.attempt({}, { beforeCommit: () => Promise.reject(new Error('stopped')) });
  await bench.src.exec("UPDATE t SET id = 'x'");
  expect((await bench.attempt()).error.code).toBe('bad-row');
  await bench.src.exec('DELETE FROM t');
  expect((await bench.attempt()).error.code).toBe('guard');
  expect([readdirSync(folder), text()]).toEqual([['out.csv'], 'id\n1\n']);
  await bench.run({ force: true });
  expect(text()).toBe('id\n');
});

test('what a killed run left half written is cleared away once it is a day old', async () => {
  const { bench, folder } = await exporting('id INTEGER', [[1]]);
  mkdirSync(folder);
  for (const name of ['.out.csv.1.part', '.out.csv.2.part'])
    writeFileSync(join(folder, name), 'id');
  utimesSync(join(folder, '.out.csv.1.part'), 0, 0);
  await bench.run();
  expect(readdirSync(folder)).toEqual(['.out.csv.2.part', 'out.csv']);
});

test('a name may come from a parameter and have a folder, but cannot lead outside', async () => {
  const { bench, outside, folder, text } = await exporting('id INTEGER', [[1]], {
    table: '$$FILE',
  });
  bench.mapping.parameters = [{ name: 'FILE', type: 'name' }];
  const named = (FILE) => bench.attempt({ layers: [layerOf('the run', { FILE }, 'caller')] });
  await named('2025/out.csv');
  expect(text('2025/out.csv')).toBe('id\n1\n');
  symlinkSync(outside, join(folder, 'up'));
  for (const name of [
    '../out.csv',
    'a/../../out.csv',
    join(outside, 'out.csv'),
    '.',
    '.hidden',
    'up/out.csv',
  ])
    expect([name, (await named(name)).error?.code]).toEqual([name, 'bad-name']);
  expect(existsSync(join(outside, 'out.csv'))).toBe(false);
  expect((await named('2025')).error.message).toBe('Connection files: 2025 is a folder.');
});

test('without a database to keep it, the watermark is handed to the project', async () => {
  const { bench, text } = await exporting('id INTEGER', [[1], [5000]]);
  bench.mapping.nodes[0].load = { type: 'incremental', changedAt: 'id' };
  const { unsavedState } = await bench.runWithState();
  await bench.src.exec('INSERT INTO t VALUES (5001)');
  await bench.run({ savedState: unsavedState });
  expect(text()).toBe('id\n5000\n5001\n');
});

test('a file that is replaced is open to no more people than before', async () => {
  const { bench, folder } = await exporting('id INTEGER', [[1]]);
  await bench.run();
  chmodSync(join(folder, 'out.csv'), 0o600);
  await bench.run();
  expect(statSync(join(folder, 'out.csv')).mode & 0o777).toBe(0o600);
});

test('rows are appended under the header that the file has, and all or nothing', async () => {
  const { bench, target, folder, bytes, text } = await exporting('id INTEGER', [[1]], {
    append: true,
  });
  const path = join(folder, 'out.csv');
  mkdirSync(folder);
  writeFileSync(path, '\ufeff"ID"\r\n0');
  await bench.run();
  await bench.attempt({}, { beforeCommit: () => Promise.reject(new Error('stopped')) });
  expect(text()).toBe('\ufeff"ID"\r\n0\r\n1\r\n');
  const outrun = await bench.attempt(
    {},
    { beforeCommit: async () => appendFileSync(path, '7\r\n') },
  );
  expect([outrun.error.code, text()]).toEqual(['file-changed', '\ufeff"ID"\r\n0\r\n1\r\n7\r\n']);
  writeFileSync(path, 'id,name\n0,a\n');
  expect((await bench.attempt()).error.message).toBe(
    'Rows cannot be appended to out.csv, since its header is not id.',
  );

  Object.assign(target, {
    table: 'out.csv.gz',
    format: { kind: 'delimited', encoding: 'utf-16le' },
  });
  await Promise.all([bench.run(), bench.run(), bench.run()]);
  expect(gunzipSync(bytes()).toString('utf16le')).toBe('\ufeffid\n1\n1\n1\n');
  expect(readdirSync(folder)).toEqual(['out.csv', 'out.csv.gz']);

  bench.mapping.nodes[0].load = { type: 'incremental', changedAt: 'id' };
  expect((await bench.attempt()).error.message).toContain('would be appended twice');
});

test('a name takes the date of the run or its plan, and the value of a port', async () => {
  const rows = [
    [1, 'EU'],
    [2, 'US'],
    [3, 'EU'],
  ];
  const { bench, folder, text } = await exporting('id INTEGER, region TEXT', rows, {
    table: '{YYYY}/sales_*_{MMDD}.csv',
    namePort: 'region',
    nameTimeZone: 'Asia/Kolkata',
    append: true,
  });
  const plan = await bench.plan({ clock: '2025-12-31 20:00:00' });
  expect(existsSync(folder)).toBe(false);
  expect((await plan.apply()).inserted).toBe(3);
  expect((await plan.apply()).error.code).toBe('stale-plan');
  expect(['EU', 'US'].map((region) => text(`2026/sales_${region}_0101.csv`))).toEqual([
    'id\n1\n3\n',
    'id\n2\n',
  ]);
  for (const [region, code] of [
    ["'../up'", 'bad-row'],
    ['NULL', 'bad-row'],
    ["'eu'", 'bad-name'],
  ]) {
    await bench.src.exec(`UPDATE t SET region = ${region} WHERE id = 2`);
    expect([region, (await bench.attempt()).error.code]).toEqual([region, code]);
  }
});

test('two connections that lead to one file neither both write it, nor run at once', async () => {
  const { bench, outside, folder, text } = await exporting('id INTEGER', [[1]], { append: true });
  await bench.run();
  const [linked, files] = [join(outside, 'linked'), bench.connections.files];
  symlinkSync(folder, linked);
  const locks = new FileLocks();
  await locks.take([join(linked, 'OUT.csv')], 0);
  expect((await bench.attempt({ lockTimeoutMilliseconds: 1 })).error.code).toBe('lock-timeout');
  locks.release();

  bench.connections.again = { ...files, path: linked };
  bench.add('target', 'twin', { connection: 'again', table: 'Out.csv' }, 'src');
  expect((await bench.attempt()).error.message).toContain('Two targets would both write');
  expect([readdirSync(folder), text()]).toEqual([['out.csv'], 'id\n1\n']);
});

test('the NULL of an only column is not lost as an empty line', async () => {
  const { bench, target, text } = await exporting('id INTEGER', [[1], [null]]);
  expect((await bench.attempt()).error.message).toContain('Give a text for NULL');
  target.format = { kind: 'delimited', nullText: 'NULL' };
  await bench.run();
  expect(text()).toBe('id\n1\nNULL\n');
});
