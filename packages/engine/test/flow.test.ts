import { SOME_DATABASES, SQLITE } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { Bench, insert, lines } from './support.ts';

async function numbers(kind) {
  const bench = await Bench.on(kind);
  await bench.src.exec(`CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER, word TEXT);
    ${insert('t', [
      [1, 10, 'a'],
      [2, 0, 'B'],
      [3, null, 'b'],
      [4, 40, null],
    ])}`);
  await bench.dwh.exec(
    'CREATE TABLE one (sk INTEGER PRIMARY KEY, id INTEGER, n INTEGER); CREATE TABLE two (sk INTEGER, id INTEGER)',
  );
  return bench;
}

for (const kind of SOME_DATABASES) {
  describe.skipIf(!kind.available)(`Source and Sequence Generator on ${kind.name}`, () => {
    test.each([
      [{ filter: 'n >= 10 OR ISNULL(n)' }, ['1', '3', '4']],
      [{ filter: "word = 'b'" }, ['3']],
      [{ filter: "UPPER(word) = 'B' AND NOT ISNULL(n)" }, ['2']],
      [{ filter: "word LIKE 'a%' OR word = 'why?'", nativeFilter: true }, ['1']],
      [{ sql: 'SELECT id FROM t WHERE n > 0 ORDER BY id DESC;' }, ['4', '1']],
    ])('reads with %j', async (settings, ids) => {
      const bench = await numbers(kind);
      await bench.source('src', 't', settings);
      expect(await bench.values('src', 'id')).toEqual(ids);
    });

    test('SQL in a source cannot write', async () => {
      const bench = await numbers(kind);
      await bench.source('src', 't', {
        filter: '1 = 1)) TO STDOUT; DELETE FROM t; SELECT ((1',
        nativeFilter: true,
      });
      await expect(bench.preview('src')).rejects.toMatchObject({
        code: 'database',
        place: { node: 'src' },
      });
      expect(await lines(bench.src, 'SELECT count(*) FROM t')).toEqual(['4']);
    });

    test('one sequence gives two targets different values, above the key, and goes on in the next run', async () => {
      const bench = await numbers(kind);
      await bench.dwh.exec('INSERT INTO one (sk) VALUES (103)');
      await bench.source('src', 't', { filter: 'id <= 2' });
      bench.add('sequence', 'seq', { start: 10, increment: 10 });
      for (const name of ['one', 'two']) {
        await bench.target(name, name, {}, 'src');
        bench.link('seq.NEXTVAL', `${name}.sk`);
      }
      await bench.run();
      await bench.dwh.exec('DELETE FROM one');
      await bench.run();
      expect(await lines(bench.dwh, 'SELECT sk, id FROM one ORDER BY sk')).toEqual([
        '150|1',
        '160|2',
      ]);
      expect(await lines(bench.dwh, 'SELECT sk FROM two ORDER BY sk')).toEqual([
        '130',
        '140',
        '170',
        '180',
      ]);
    });
  });
}

test('a row goes to every group that it meets, and to the default group if it meets none', async () => {
  const bench = await numbers(SQLITE);
  await bench.source('src', 't');
  bench.add(
    'router',
    'rtr',
    {
      groups: [
        { name: 'ANY', condition: 'n' },
        { name: 'BIG', condition: 'n > 20' },
      ],
    },
    'src',
  );
  expect(await bench.values('rtr.ANY', 'id')).toEqual(['1', '4']);
  expect(await bench.values('rtr.BIG', 'id')).toEqual(['4']);
  expect(await bench.values('rtr.DEFAULT', 'id')).toEqual(['2', '3']);
});

test('a filter drops rows whose condition is 0 or NULL', async () => {
  const bench = await numbers(SQLITE);
  await bench.source('src', 't');
  bench.add('filter', 'fil', { condition: 'n' }, 'src');
  expect(await bench.values('fil', 'id')).toEqual(['1', '4']);
});

test('a bad row fails the run even though a filter would have dropped it', async () => {
  const bench = await numbers(SQLITE);
  await bench.source('src', 't');
  bench.expression('exp', { ratio: '100 / n' }, 'src');
  bench.add('filter', 'fil', { condition: 'ratio > 5' }, 'exp');
  await bench.target('tgt', 'two', {}, 'fil');
  const message = "Row 2 of src (id = 2), at exp.ratio: '0' causes a division by zero.";
  expect((await bench.attempt()).error.message).toBe(message);
  expect((await bench.previewAll(['fil'])).failure.message).toBe(message);
});

test('branches of one source pair up row by row, and an unlinked output fails nothing', async () => {
  const bench = await numbers(SQLITE);
  await bench.source('src', 't');
  bench.expression('left', { doubled: 'n * 2', unused: '1 / n' }, 'src');
  bench.expression('right', { next: 'id + 100' }, 'src');
  await bench.target('tgt', 'one');
  bench.link('left.doubled', 'tgt.n');
  bench.link('right.next', 'tgt.sk');
  await bench.run();
  expect(await lines(bench.dwh, 'SELECT sk, n FROM one')).toEqual([
    '101|20',
    '102|0',
    '103|',
    '104|80',
  ]);
});

test('a sequence that passes through an expression gives its targets the same values', async () => {
  const bench = await numbers(SQLITE);
  await bench.source('src', 't');
  bench.add('sequence', 'seq', { reset: true });
  bench.expression('exp', { sk: 'NEXTVAL' }, 'src');
  bench.wire('seq', 'exp');
  await bench.target('one', 'one', { truncate: true }, 'exp');
  await bench.target('two', 'two', { truncate: true }, 'exp');
  await bench.run();
  await bench.run();
  expect(await lines(bench.dwh, 'SELECT one.sk, id FROM one JOIN two USING (sk, id)')).toEqual([
    '1|1',
    '2|2',
    '3|3',
    '4|4',
  ]);
});

test('a preview samples the source and says so, but sees all of a lookup', async () => {
  const bench = await numbers(SQLITE);
  await bench.dwh.exec(
    insert('two', [
      [7, 9],
      [7, 8],
      [7, 7],
      [5, 2],
    ]),
  );
  await bench.source('src', 't');
  await bench.lookup('lkp', 'two', {}, 'src');
  const { sample, nodes } = await bench.previewAll(['lkp'], { sample: 2 });
  expect(sample).toBe(2);
  expect(nodes[0].rows.map(({ values }) => values[3])).toEqual([null, '5']);
  expect((await bench.previewAll(['lkp'], { sample: 4 })).sample).toBeUndefined();
});

test('a chain of 120 expressions, each of which can fail, runs', async () => {
  const bench = await numbers(SQLITE);
  await bench.source('src', 't');
  let from = 'src.id';
  for (let step = 0; step < 120; step++) {
    bench.add('expression', `e${step}`, {
      inputs: [{ name: 'x' }],
      outputs: [{ name: 'y', expression: 'x + x - x + 1' }],
    });
    bench.link(from, `e${step}.x`);
    from = `e${step}.y`;
  }
  bench.add('filter', 'fil', { inputs: [{ name: 'id' }], condition: 'id > 122' });
  bench.link(from, 'fil.id');
  await bench.target('tgt', 'two', {}, 'fil');
  await bench.run();
  expect(await lines(bench.dwh, 'SELECT id FROM two')).toEqual(['123', '124']);
});

test('targets in two databases are both written, or neither is', async () => {
  const bench = await numbers(SQLITE);
  await bench.src.exec('CREATE TABLE mirror (id INTEGER CHECK (id < 4))');
  await bench.source('src', 't');
  await bench.target('far', 'two', {}, 'src');
  await bench.table('target', 'near', 'src', 'mirror', {}, 'src');
  const sizes = async () => [
    ...(await lines(bench.dwh, 'SELECT count(*) FROM two')),
    ...(await lines(bench.src, 'SELECT count(*) FROM mirror')),
  ];
  expect((await bench.attempt()).error).toMatchObject({ node: 'near', row: 4 });
  expect(await sizes()).toEqual(['0', '0']);
  await bench.src.exec('DELETE FROM t WHERE id = 4');
  await bench.run();
  expect(await sizes()).toEqual(['3', '3']);
});
