import { SOME_DATABASES, SQLITE } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { aggregator, created, join, staff } from './staff.ts';
import { Bench, insert, lines } from './support.ts';

describe.each(SOME_DATABASES)('on $name', (kind) => {
  test.skipIf(!kind.available).each([
    ['normal', ['ann|Rome', 'Bob|Oslo', 'cy|Rome']],
    ['masterOuter', ['ann|Rome', 'Bob|Oslo', 'cy|Rome', 'Dee|']],
    ['detailOuter', ['ann|Rome', 'Bob|Oslo', 'cy|Rome', '|Bern']],
    ['fullOuter', ['ann|Rome', 'Bob|Oslo', 'cy|Rome', 'Dee|', '|Bern']],
  ])('a %s join keeps the rows that PowerCenter keeps', async (type, expected) => {
    const bench = await staff(kind);
    expect(join(bench, { join: type }).conditions).toEqual([{ master: 'dept_2', detail: 'dept' }]);
    created(bench, 'jnr');
    await bench.run();
    expect(await lines(bench.dwh, 'SELECT name, city FROM result')).toEqual(expected);
  });
});

test('the missing side takes its defaults', async () => {
  const bench = await staff();
  const { master, detail } = join(bench, { join: 'fullOuter' });
  master[1].default = "'nowhere'";
  detail[1].default = "'nobody'";
  expect((await bench.values('jnr', 'name', 'city')).slice(3)).toEqual([
    'Dee|nowhere',
    'nobody|Bern',
  ]);
});

test('a bad row after a join is named by the rows that it is made of, in a run and in their previews', async () => {
  const bench = await staff();
  join(bench);
  bench.expression('exp', { share: '100 / (sal - 1000)' }, 'jnr');
  created(bench, bench.add('sorter', 'srt', { keys: [{ port: 'name' }] }, 'exp').name);
  const cause = "exp.share: '0.00' causes a division by zero";
  expect((await bench.attempt()).error).toMatchObject({
    message: `Row 3 of emp (id = 3) with row 2 of dept (dept = 20), at ${cause}.`,
    row: 3,
  });
  const outcomes = async (key) =>
    (await bench.preview(key)).rows.map(({ flags, error }) => error ?? flags.join());
  expect(await outcomes('emp')).toEqual(['insert', 'insert', cause, '']);
  expect(await outcomes('dept')).toEqual(['insert', cause, '']);
});

test('a preview joins its sample with all of a large master, and says what it cannot know', async () => {
  const bench = await staff();
  const more = Array.from({ length: 3000 }, (_, at) => [at - 5000, 'far']);
  await bench.src.exec(insert('dept', more));
  join(bench, { join: 'masterOuter' });
  aggregator(bench, ['city'], { n: 'COUNT(*)' }, 'jnr');
  const { nodes, caveats } = await bench.previewAll(['jnr', 'agg', 'dept'], { sample: 3 });
  expect(nodes.map(({ rows }) => rows.map(({ values }) => values[1]))).toEqual([
    ['ann', 'Bob', 'cy'],
    ['1', '2'],
    ['far', 'far', 'far'],
  ]);
  expect(nodes[1].rows.map(({ values }) => values[0])).toEqual(['Oslo', 'Rome']);
  expect(caveats).toEqual([
    'In a run, jnr and agg will see every row, and may give other results.',
    'These are the first 3 of the 3,003 rows of dept.',
  ]);
});

test('an empty side does not empty the target unasked', async () => {
  const bench = await staff();
  join(bench);
  created(bench, 'jnr', { truncate: true });
  await bench.run();
  await bench.src.exec('DELETE FROM dept');
  expect((await bench.attempt()).error.message).toMatch(
    /^The source is empty, so this run would remove the 3 rows/,
  );
});

test('the order holds through a chain of joins whose ordinals would not fit 64 bits', async () => {
  const bench = await Bench.on(SQLITE);
  const crowd = Array.from({ length: 2000 }, () => [0, 0]);
  await bench.src.exec(`CREATE TABLE start (k INTEGER, n INTEGER); CREATE TABLE pairs (k INTEGER, n INTEGER);
    ${insert('start', [
      [1, 0],
      [2, 0],
      [1, 1],
    ])} ${insert('pairs', [[1, 0], ...crowd, [1, 1]])}`);
  await bench.source('start', 'start');
  await bench.source('pairs', 'pairs');
  const joiners = Array.from({ length: 7 }, (_, at) => `j${at}`);
  for (const [at, name] of joiners.entries()) {
    bench.add('joiner', name);
    bench.wire(joiners[at - 1] ?? 'start', `${name}.detail`);
    bench.wire('pairs', `${name}.master`);
  }
  created(bench, 'j6');
  await bench.run();
  const digits = ['n', ...joiners.map((_, at) => `n_${at + 2}`)].join(' || ');
  expect(await lines(bench.dwh, `SELECT ${digits} FROM result ORDER BY rowid`)).toEqual(
    Array.from({ length: 256 }, (_, at) => at.toString(2).padStart(8, '0')),
  );
});

test('a Union gives its ports their common type, and carries a bad row on', async () => {
  const bench = await staff();
  bench.expression('exp', { amount: '100 / (id - 2)' }, 'emp');
  bench.add('union', 'un', { inputs: [{ name: 'amount' }, { name: 'city' }] });
  bench.link('exp.amount', 'un.IN1.amount');
  bench.link('dept.dept', 'un.IN2.amount');
  bench.link('dept.city', 'un.IN2.city');
  expect(await bench.values('un', 'amount', 'city')).toEqual([
    '-100|',
    "exp.amount: '0' causes a division by zero",
    '100|',
    '50|',
    '10|Oslo',
    '20|Rome',
    '30|Bern',
  ]);
  created(bench, 'un');
  expect((await bench.attempt()).error.message).toMatch(/^Row 2 of emp \(id = 2\), at exp.amount/);
});
