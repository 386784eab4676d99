import { IS_THOROUGH, SOME_DATABASES, SQLITE } from '@rowloom/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Bench, insert } from './support.ts';

const fates = ({ steps }) => steps.map(({ node, fate }) => `${node} ${fate}`);
const at = ({ steps }, node) => steps.find((step) => step.node === node);

/** Ann is as she was, Bo has moved, and Cy is new. */
async function dimension(kind, template = 'scd2', options = {}) {
  const bench = await Bench.on(kind);
  await bench.src.exec(`CREATE TABLE c (id INTEGER PRIMARY KEY, name TEXT, city TEXT, at TIMESTAMP);
    INSERT INTO c VALUES (1, 'Ann', 'Oslo', '2019-01-01 00:00:00'), (2, 'Bo', 'Rome', '2020-01-01 00:00:00')`);
  await bench.template(template, 'c', 'dim', { createTarget: true, ignore: ['at'], ...options });
  await bench.run();
  await bench.src.exec(
    `UPDATE c SET city = NULL WHERE id = 2; INSERT INTO c VALUES (3, 'Cy', 'Bern', '2020-01-02 00:00:00')`,
  );
  return bench;
}

for (const kind of SOME_DATABASES) {
  describe.skipIf(!kind.available)(`The way of a row on ${kind.name}`, () => {
    test('gives the lookup row, the conditions that held, and the columns that made it an update', async () => {
      const bench = await dimension(kind);
      const moved = await bench.trace({ node: 'src_c', key: { ID: '002' } });
      expect(moved.verdict).toBe('It differs in city. It is inserted into dim. It updates dim.');
      expect(at(moved, 'lkp_dim').values).toContainEqual({
        port: 'lkp_city',
        value: 'Rome',
        isNew: true,
      });
      expect(at(moved, 'rtr_changes').conditions.map(({ group, holds }) => [group, holds])).toEqual(
        [
          ['NEW', false],
          ['CHANGED', true],
        ],
      );
      expect(moved.steps.find(({ fate }) => fate === 'insert').changes[0]).toEqual({
        column: 'city',
        old: 'Rome',
        value: null,
      });

      const [same, fresh, absent] = [
        await bench.trace({ node: 'src_c', key: { id: '1' } }),
        await bench.trace({ node: 'src_c', key: { name: 'Cy' } }),
        await bench.trace({ node: 'src_c', key: { id: '9' } }),
      ];
      expect(same.verdict).toContain(
        'At rtr_changes: No condition holds, so it goes to DEFAULT, which is wired to nothing.',
      );
      expect([at(fresh, 'lkp_dim').summary, fresh.verdict]).toEqual([
        'No row of dim matches.',
        'It is inserted into dim.',
      ]);
      expect(absent).toMatchObject({ steps: [], verdict: "src_c has no row with id = '9'." });
      const unchanged = { node: 'rtr_changes', group: 'CHANGED', key: { id: '1' } };
      expect((await bench.trace(unchanged)).verdict).toBe(
        "rtr_changes.CHANGED has no row with id = '1'.",
      );
      await expect(bench.trace({ node: 'src_c', key: { id: 'x' } })).rejects.toThrow(
        "so it is never 'x'",
      );
    });

    test('is found from each row of a plan, and tells a row that the watermark leaves out', async () => {
      const bench = await dimension(kind, 'scd2', { changedAt: 'at' });
      const { rows, columns } = await (await bench.plan()).rows();
      const ids = [];
      for (const { node, values } of rows) {
        const shown = Object.fromEntries(
          columns.map(({ name }, position) => [name, values[position]]),
        );
        ids.push((await bench.trace({ node, values: shown })).steps[0].values[0].value);
      }
      expect(ids).toEqual(rows.map(({ values }) => values[1]));
      const old = await bench.trace({ node: 'src_c', key: { id: '1' } });
      expect(old.verdict).toContain(
        'It is in c, but is not read: it has not changed since the watermark.',
      );
    });

    test('shows in a preview as old values, and as the misses of a lookup', async () => {
      for (const template of ['scd1', 'scd2']) {
        const bench = await dimension(kind, template);
        const { nodes, counts } = await bench.previewAll(['src_c', 'rtr_changes.CHANGED'], {
          withSql: true,
        });
        expect(nodes[0].rows.flatMap(({ values, old }) => (old ? [[values[0], old]] : []))).toEqual(
          [['2', { 2: 'Rome' }]],
        );
        expect(nodes[1].rows.map(({ old }) => Object.values(old))).toEqual([['Rome']]);
        expect([counts.lkp_dim, counts['lkp_dim:missed']]).toEqual([3, 1]);
        expect(nodes[1].sql).toMatch(/^"rtr_changes_\w+" AS \(/);
      }
    });
  });
}

describe('A row that never arrives', () => {
  async function sales() {
    const bench = await Bench.on(SQLITE);
    await bench.src.exec(`CREATE TABLE sale (id INTEGER PRIMARY KEY, shop INTEGER, qty INTEGER);
      ${insert('sale', [
        [1, 1, 2],
        [2, 1, 5],
        [3, 9, 1],
        [4, 1, 0],
        [5, 1, -1],
        [6, 1, 'x'],
        [7, 0, 1],
      ])}
      CREATE TABLE shop (nr INTEGER, town TEXT); INSERT INTO shop VALUES (1, 'Oslo')`);
    await bench.dwh.exec('CREATE TABLE total (town TEXT, units INTEGER)');
    await bench.source('sale', 'sale', { filter: 'shop > 0' });
    await bench.source('shop', 'shop');
    bench.add('filter', 'sold', { condition: '10 / qty > 0' }, 'sale');
    bench.add('joiner', 'joined');
    bench.wire('shop', 'joined.master');
    bench.wire('sold', 'joined.detail');
    bench.mapping.nodes.at(-1).conditions = [{ master: 'nr', detail: 'shop' }];
    bench.add(
      'aggregator',
      'summed',
      { groupBy: ['town'], outputs: [{ name: 'units', expression: 'SUM(qty)' }] },
      'joined',
    );
    await bench.target('total', 'total', {}, 'summed');
    return bench;
  }

  test('ends where it is dropped or goes bad', async () => {
    const bench = await sales();
    const ofSale = (id) => bench.trace({ node: 'sale', key: { id } });
    expect(fates(await ofSale('3'))).toEqual(['sale passed', 'sold passed', 'joined dropped']);
    expect(fates(await ofSale('4'))).toEqual(['sale passed', 'sold bad']);
    expect(fates(await ofSale('5'))).toEqual(['sale passed', 'sold dropped']);
    expect((await ofSale('6')).verdict).toMatch(/^It goes bad at sale.qty: 'x'/);
    expect((await ofSale('7')).verdict).toContain('is not read: its filter does not hold');
    const counted = await ofSale('1');
    expect(at(counted, 'total').values.map(({ value }) => value)).toEqual(['Oslo', '7']);
    const [{ ordinal }] = (await bench.preview('total')).rows;
    expect(at(await bench.trace({ node: 'total', ordinal }), 'sale').summary).toBe(
      'It is made of 2 rows from sale.',
    );
    bench.mapping.nodes.find(({ name }) => name === 'joined').conditions = [];
    expect((await ofSale('1')).verdict).toContain('cannot be followed into joined');
  });
});

describe('The way of a row that depends on others', () => {
  async function keyed() {
    const bench = await Bench.on(SQLITE);
    await bench.src.exec(`CREATE TABLE s (id INTEGER PRIMARY KEY, k INTEGER, v INTEGER);
      INSERT INTO s VALUES (1, 10, 1), (2, 10, 2), (3, 20, 3), (4, 30, NULL)`);
    await bench.dwh.exec(
      'CREATE TABLE u (k INTEGER PRIMARY KEY, v INTEGER); INSERT INTO u VALUES (10, 7)',
    );
    await bench.source('s', 's');
    return [bench, (id) => bench.trace({ node: 's', key: { id } })];
  }

  test('counts the rows before it in a sequence that a condition reads', async () => {
    const [bench, why] = await keyed();
    bench.add('filter', 'late', { condition: 'NEXTVAL > 2' }, 's');
    bench.add('sequence', 'seq');
    bench.wire('seq', 'late');
    await bench.target('u', 'u', {}, 'late');
    expect(fates(await why('3')).at(-1)).toBe('u insert');
    expect(fates(await why('2')).at(-1)).toBe('late dropped');
  });

  test('tells of rows with the same key, and of a delete that finds none', async () => {
    const [bench, why] = await keyed();
    const target = await bench.target('u', 'u', { treatRowsAs: 'update' }, 's');
    expect((await why('1')).verdict).toContain('Its key also comes with 1 other row');
    target.treatRowsAs = 'delete';
    expect((await why('4')).verdict).toContain('be deleted from u, but no row there has its key');
  });

  test('is not said to end in a query, and has all the flags of the rows made of it', async () => {
    const [bench, why] = await keyed();
    bench.add('sql', 'query', { groups: [{ name: 't', inputs: [] }] });
    bench.wire('s', 'query.t');
    Object.assign(bench.mapping.nodes.at(-1), {
      query: 'SELECT 1 AS n',
      ports: [{ name: 'n', type: 'integer' }],
    });
    expect((await why('1')).verdict).toBe(
      'It goes into the query of query, and cannot be followed beyond that.',
    );
    const fields = [{ name: 'x', occurrences: ['id', 'v'] }];
    Object.assign(bench.add('normalizer', 'twice', {}, 's'), { fields });
    bench.add(
      'updateStrategy',
      'flag',
      { expression: 'IIF(GCID_x = 1, DD_INSERT, DD_DELETE)' },
      'twice',
    );
    expect(at(await why('3'), 'flag').summary).toContain('flagged to insert and to delete');
  });
});

describe('Seeking', () => {
  test('finds in the whole source just the rows that a preview of all of it flags, and each is traced to that flag', async () => {
    const bench = await Bench.on(SQLITE);
    await bench.src.exec('CREATE TABLE s (id INTEGER PRIMARY KEY, flag INTEGER)');
    await bench.dwh.exec(
      `CREATE TABLE t (id INTEGER PRIMARY KEY, flag INTEGER); ${insert(
        't',
        Array.from({ length: 20 }, (_, id) => [id, 9]),
      )}`,
    );
    await bench.source('src', 's');
    bench.add('sorter', 'sorted', { keys: [{ port: 'id', descending: true }] }, 'src');
    bench.add('updateStrategy', 'flagged', { expression: 'flag' }, 'sorted');
    await bench.target('tgt', 't', {}, 'flagged');
    const marks = ['insert', 'update', 'delete', 'reject'];
    const flags = fc.array(fc.integer({ min: 0, max: 3 }), { minLength: 8, maxLength: 20 });
    const property = fc.asyncProperty(flags, fc.nat(3), async (codes, code) => {
      await bench.src.exec(`DELETE FROM s; ${insert('s', [...codes.entries()])}`);
      const wanted = [...codes.keys()].filter((id) => codes[id] === code);
      const { rows, totals } = await bench.preview('src', { sample: 2, seek: marks[code] });
      expect([rows.map(({ values }) => Number(values[0])), totals[marks[code]]]).toEqual([
        wanted.slice(0, 2),
        wanted.length,
      ]);
      for (const { ordinal } of rows)
        expect((await bench.trace({ node: 'src', ordinal })).steps.at(-1).fate).toBe(marks[code]);
    });
    await fc.assert(property, { seed: 7, numRuns: IS_THOROUGH ? 10 : 3 });
  });
});
