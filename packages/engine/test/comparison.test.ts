import { POSTGRES, SQLITE, temporaryFolder } from '@rowloom/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareTables } from '../src/index.ts';
import { benchOnFiles } from './file-bench.ts';
import { Bench, insert } from './support.ts';

function compare({ connections }, fresh, old, options) {
  const sideOf = (text) => ({ connection: text.split(':')[0], table: text.split(':')[1] });
  const sides = { new: sideOf(fresh), old: sideOf(old) };
  return compareTables({
    connections,
    scratch: temporaryFolder(),
    limit: 10,
    ...sides,
    ...options,
  });
}

test.skipIf(!POSTGRES.available)(
  'equal values of other types are equal, and the least difference is not',
  async () => {
    const bench = await Bench.on(POSTGRES, SQLITE);
    await bench.src.exec(`CREATE TABLE t (id int PRIMARY KEY, n numeric(30,10), day date, seen timestamptz, code char(4), yes boolean, r float8, note text);
    INSERT INTO t VALUES (1, 100, '2025-01-31', '2025-01-31 02:00+02', 'a', true, 0.1, NULL),
      (2, 12345678901234567890.0000000001, NULL, '2025-01-31 00:00:00.000001Z', 'b', false, 1, '')`);
    await bench.dwh.exec(`CREATE TABLE T (ID INTEGER, N DECIMAL_TEXT(38,12), DAY TIMESTAMP, SEEN TIMESTAMP, CODE TEXT, YES INTEGER, R DECIMAL(5,2), NOTE TEXT);
    INSERT INTO T VALUES (1, '100', '2025-01-31 00:00:00', '2025-01-31', 'a  ', 1, 0.1, NULL),
      (2, '12345678901234567890', NULL, '2025-01-31', 'B', 0, 1, NULL)`);
    const found = await compare(bench, 'src:t', 'dwh:t');
    expect(found).toMatchObject({
      isEqual: false,
      key: ['id'],
      counts: { equal: 1, different: 1 },
    });
    expect(found.rows[0].old).toEqual({
      1: '12345678901234567890.000000000000',
      3: '2025-01-31 00:00:00',
      4: 'B',
      7: null,
    });
    const lenient = { ignore: ['n', 'SEEN', 'code'], isEmptyNull: true };
    expect(await compare(bench, 'src:t', 'dwh:t', lenient)).toMatchObject({
      isEqual: true,
      rows: [],
    });
  },
);

test('the counts are those of a model, also where rows and keys repeat', async () => {
  const bench = await Bench.on(SQLITE);
  const rows = fc.array(
    fc.tuple(fc.constantFrom(1, 2, null), fc.constantFrom('a', '', 'NULL', null)),
    { maxLength: 9 },
  );
  const without = (own, others, identity) => {
    const left = others.map(identity);
    return own.filter((row) => left.splice(left.indexOf(identity(row)) >>> 0, 1).length === 0);
  };
  for (const [fresh, old] of fc.sample(fc.tuple(rows, rows), { seed: 9, numRuns: 12 })) {
    const fill = (given) =>
      `DROP TABLE IF EXISTS t; CREATE TABLE t (k INTEGER, v TEXT); ${insert('t', given)}`;
    await Promise.all([bench.src.exec(fill(fresh)), bench.dwh.exec(fill(old))]);
    const [a, b] = [without(fresh, old, JSON.stringify), without(old, fresh, JSON.stringify)];
    const [extra, missing] = [without(a, b, ([k]) => k).length, without(b, a, ([k]) => k).length];
    const equal = fresh.length - a.length;
    const byKey = await compare(bench, 'src:t', 'dwh:t', { key: ['k'] });
    expect(byKey.counts).toEqual({ equal, different: a.length - extra, extra, missing });
    expect(byKey.rows).toHaveLength(a.length + missing);
    const whole = await compare(bench, 'src:t', 'dwh:t');
    expect(whole.counts).toEqual({ equal, different: 0, extra: a.length, missing: b.length });
  }
});

test('a file takes the kinds of value of its table, with a header or without', async () => {
  const { bench, write } = await benchOnFiles({
    'named.csv': '#ID,Version,Sum\n007,1.10,12.500000000\n8,2,\n',
    'bare.csv': '8,2,\n7,1.10,12.5\n',
    'more.csv': 'id,version,sum,note\n7,1.1,12.5,x\n8,2,,y\n',
  });
  await bench.dwh.exec(`CREATE TABLE t (id INTEGER PRIMARY KEY, version TEXT, sum DECIMAL(5,2));
    INSERT INTO t VALUES (7, '1.10', 12.5), (8, '2', NULL)`);
  for (const file of ['src:named.csv', 'src:bare.csv'])
    expect(await compare(bench, 'dwh:t', file)).toMatchObject({
      isEqual: true,
      counts: { equal: 2 },
    });
  // Between two files, nothing says that 007 is 7.
  expect(await compare(bench, 'src:bare.csv', 'src:named.csv')).toMatchObject({
    counts: { equal: 1, extra: 1, missing: 1 },
  });
  expect(await compare(bench, 'dwh:t', 'src:more.csv')).toMatchObject({
    missingColumns: ['note'],
    rows: [{ old: { 1: '1.1' } }],
  });
  await expect(compare(bench, 'dwh:t', 'src:more.csv', { key: ['note'] })).rejects.toThrow(
    'The key note must be in both',
  );
  await expect(compare(bench, 'dwh:t', 'src:more.csv', { ignore: ['nots'] })).rejects.toThrow(
    'Did you mean note?',
  );
  write('named.csv', 'id,version,sum\n7,1.10,12.5\n8,2\n');
  await expect(compare(bench, 'dwh:t', 'src:named.csv')).rejects.toThrow(
    'Line 3 of named.csv has 2 fields',
  );
});

test.each([
  ['id,d\n1,13/01/2020\n2,02/03/2020', 'id,d\n1,01/13/2020\n2,03/02/2020', 0],
  ['id,d\n1,01/02/2020', 'id,d\n1,01/02/2020', 1],
  ['id,v\n1,12345678901234567891\n2,1e3', 'id,v\n1,12345678901234567892\n2,1e3', 1],
  ['id,v\n1,$5.00', 'id,v\n1,€5.00', 0],
])('two files of text are compared as they are spelled: %j', async (a, b, equal) => {
  const { bench } = await benchOnFiles({ 'a.csv': a, 'b.csv': b });
  expect((await compare(bench, 'src:a.csv', 'src:b.csv')).counts.equal).toBe(equal);
});

test('no row is left out for being taken for a header or a title', async () => {
  const { bench } = await benchOnFiles({
    'a.csv': 'ann,N.Y\nBob,LA',
    'b.csv': 'ANN,NY\nBob,LA',
    'titled.csv': 'Report\n\nname,city\nann,N.Y\nBob,LA',
  });
  await expect(compare(bench, 'src:a.csv', 'src:b.csv')).rejects.toThrow('may be headers or rows');
  await bench.dwh.exec(
    "CREATE TABLE t (name TEXT, city TEXT); INSERT INTO t VALUES ('ann', 'N.Y'), ('Bob', 'LA')",
  );
  expect(await compare(bench, 'dwh:t', 'src:a.csv')).toMatchObject({ isEqual: true, titled: [] });
  expect(await compare(bench, 'dwh:t', 'src:titled.csv')).toMatchObject({
    isEqual: true,
    titled: ['titled.csv'],
  });
});
