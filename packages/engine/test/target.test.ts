import { DATABASES, IS_THOROUGH } from '@rowloom/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Bench, DELETE, INSERT, insert, lines, REJECT, rejectsOf, UPDATE } from './support.ts';

async function flagged(kind, changes, stored, settings = {}) {
  const bench = await Bench.on(kind);
  await bench.src.exec(
    `CREATE TABLE change (flag INTEGER, id INTEGER, a TEXT); ${insert('change', changes)}`,
  );
  await bench.dwh.exec(
    `CREATE TABLE item (id INTEGER UNIQUE, a VARCHAR(5), b TEXT DEFAULT 'dflt'); ${insert('item', stored)}`,
  );
  await bench.source('src', 'change');
  bench.add('updateStrategy', 'upd', { expression: 'flag' }, 'src');
  await bench.target('tgt', 'item', { key: ['id'], ...settings }, 'upd');
  return bench;
}

const items = (bench) => lines(bench.dwh, 'SELECT * FROM item ORDER BY id NULLS LAST');
const many = (count) => Array.from({ length: count }, (_, id) => [id, 'a', 'b']);

for (const kind of DATABASES) {
  describe.skipIf(!kind.available)(`Target on ${kind.name}`, () => {
    test('applies each flag, sets only linked columns, and keeps rejected rows', async () => {
      const changes = [
        [INSERT, 3, 'new'],
        [UPDATE, 1, 'upd'],
        [DELETE, 2, 'too long'],
        [REJECT, 9, 'too long'],
        [7, 4, 'odd'],
        [null, 5, 'null'],
      ];
      const bench = await flagged(kind, changes, [
        [1, 'old', 'kept'],
        [2, 'old', 'gone'],
      ]);
      expect((await bench.preview('upd')).rows.map((row) => row.flags.join())).toEqual([
        'insert',
        'update',
        'delete',
        'reject',
        'insert',
        'insert',
      ]);
      const report = await bench.run();
      expect(report).toMatchObject({
        status: 'succeeded',
        read: 6,
        inserted: 3,
        updated: 1,
        deleted: 1,
        rejected: 1,
      });
      expect(await items(bench)).toEqual(['1|upd|kept', '3|new|dflt', '4|odd|dflt', '5|null|dflt']);
      expect(rejectsOf(report)[0]).toEqual({
        at: 'tgt',
        reason: 'It was flagged DD_REJECT.',
        source: 'src',
        node: 'tgt',
        row: 4,
        values: { id: '9', a: 'too long' },
      });
    });

    test('an update or delete that finds no row makes the run a warning', async () => {
      const bench = await flagged(
        kind,
        [
          [UPDATE, 8, 'x'],
          [DELETE, 9, 'x'],
          [UPDATE, null, 'found'],
        ],
        [[null, 'a', 'b']],
      );
      expect(await bench.run()).toMatchObject({
        status: 'warning',
        updated: 1,
        deleted: 0,
        tables: [{ missed: 2 }],
      });
      expect(await items(bench)).toEqual(['|found|b']);
    });

    test('update else insert inserts a key once and updates it after that', async () => {
      const bench = await flagged(
        kind,
        [
          [UPDATE, 1, 'one'],
          [UPDATE, 2, 'first'],
          [UPDATE, 2, 'last'],
        ],
        [[1, 'a', 'b']],
        { updateElseInsert: true },
      );
      expect((await bench.preview('tgt')).rows.map((row) => row.flags.join())).toEqual([
        'update',
        'insert',
        'update',
      ]);
      expect(await bench.run()).toMatchObject({ status: 'succeeded', inserted: 1, updated: 1 });
      expect(await items(bench)).toEqual(['1|one|b', '2|last|dflt']);
    });

    test('a value that does not fit names its row, and nothing is written', async () => {
      const bench = await flagged(
        kind,
        [
          [DELETE, 1, ''],
          [INSERT, 2, 'fine'],
          [INSERT, 3, 'too long'],
          [INSERT, 4, 'longer yet'],
        ],
        [[1, 'a', 'b']],
      );
      expect((await bench.attempt()).error).toMatchObject({
        node: 'tgt',
        port: 'a',
        row: 3,
        value: 'too long',
        message:
          "Row 3 of src, at tgt.a: 'too long' is longer than the 5 characters of string(5). There is 1 more bad row.",
      });
      expect(await items(bench)).toEqual(['1|a|b']);
    });

    test('a row that the database refuses is named, and what came before it is rolled back', async () => {
      const changes = [
        [UPDATE, 1, 'upd'],
        [INSERT, 2, 'a\nb\nc'],
        [INSERT, 7, 'twice'],
        [INSERT, 3, 'fine'],
      ];
      const bench = await flagged(kind, changes, [
        [1, 'a', 'b'],
        [7, 'a', 'b'],
      ]);
      const { error } = await bench.attempt();
      expect(error).toMatchObject({ node: 'tgt', port: 'id', row: 3, value: '7' });
      expect(error.message).toMatch(
        /^Row 3 of src, at tgt.id: '7' was refused by the database: .*unique/i,
      );
      expect(await items(bench)).toEqual(['1|a|b', '7|a|b']);
    });

    test.each([
      ['update', UPDATE, 'id'],
      ['delete', DELETE, 'id'],
      ['insert', INSERT, 'id + 100'],
    ])('an %s that breaks a constraint names its row', async (_, flag, id) => {
      const bench = await flagged(
        kind,
        many(9).map(([key]) => [flag, key, key === 6 ? 'bad' : 'ok']),
        [],
      );
      await bench.src.exec(`UPDATE change SET id = ${id}`);
      await bench.dwh.exec(`DROP TABLE item; CREATE TABLE word (a TEXT PRIMARY KEY); INSERT INTO word VALUES ('a'), ('ok');
        CREATE TABLE item (id INTEGER UNIQUE, a TEXT REFERENCES word, b TEXT); ${insert('item', many(9))}
        CREATE TABLE child (id INTEGER REFERENCES item (id)); INSERT INTO child VALUES (6)`);
      const before = await items(bench);
      expect((await bench.attempt()).error).toMatchObject({
        node: 'tgt',
        row: 7,
        message: expect.stringMatching(/foreign key/i),
      });
      expect(await items(bench)).toEqual(before);
    });

    test('a key matches exactly, whatever the collation of its column', async () => {
      const bench = await flagged(
        kind,
        [
          [UPDATE, 1, 'a'],
          [DELETE, 2, 'b'],
        ],
        [],
        { key: ['a'] },
      );
      const loose = kind.name === 'SQLite' ? 'TEXT COLLATE NOCASE' : 'citext';
      if (loose === 'citext') await bench.dwh.exec('CREATE EXTENSION citext');
      await bench.dwh.exec(
        `DROP TABLE item; CREATE TABLE item (id INTEGER, a ${loose}); ${insert('item', [
          [5, 'a'],
          [6, 'A'],
          [7, 'b'],
          [8, 'B'],
        ])}`,
      );
      expect(await bench.run()).toMatchObject({ status: 'succeeded', updated: 1, deleted: 1 });
      expect(await items(bench)).toEqual(['1|a', '6|A', '8|B']);
    });

    test('a table is not emptied when every row is rejected, or none can be inserted', async () => {
      const bench = await flagged(kind, [[REJECT, 1, 'x']], many(2), { truncate: true });
      expect((await bench.attempt()).error.code).toBe('guard');
      bench.mapping.nodes[1].expression = 'DD_UPDATE';
      expect((await bench.attempt()).error.code).toBe('truncate-without-insert');
    });

    test('NULL in a NOT NULL column is a bad row, whether or not the column is linked', async () => {
      const bench = await flagged(kind, [[INSERT, 1, null]], []);
      await bench.dwh.exec('DROP TABLE item; CREATE TABLE item (id INTEGER, a TEXT NOT NULL)');
      expect((await bench.attempt()).error.message).toBe(
        'Row 1 of src, at tgt.a: NULL is not allowed, because the column is NOT NULL.',
      );
      bench.link(undefined, 'tgt.a');
      expect((await bench.attempt()).error.message).toContain(
        'the column is NOT NULL, and nothing is linked to it',
      );
    });

    test('a table is not emptied for an empty source, unless forced', async () => {
      const bench = await flagged(kind, [], many(2), { truncate: true });
      expect((await bench.attempt()).error.code).toBe('guard');
      expect(await items(bench)).toHaveLength(2);
      expect(await bench.run({ force: true })).toMatchObject({ deleted: 2 });
      expect(await items(bench)).toEqual([]);
    });

    test.each([
      [21, 11, 'failed'],
      [22, 11, 'succeeded'],
      [20, 20, 'succeeded'],
    ])('of %i rows, deleting %i has %s', async (size, count, status) => {
      const bench = await flagged(
        kind,
        many(count).map(([id]) => [DELETE, id, '']),
        many(size),
      );
      expect((await bench.attempt()).status).toBe(status);
      expect(await items(bench)).toHaveLength(status === 'failed' ? size : size - count);
    });

    test('emptying a table never cascades', async () => {
      const bench = await flagged(kind, [[INSERT, 1, 'new']], many(2), { truncate: true });
      await bench.dwh.exec(
        'CREATE TABLE child (id INTEGER REFERENCES item (id) ON DELETE CASCADE); INSERT INTO child VALUES (1)',
      );
      expect((await bench.attempt({ force: true })).error.code).toBe('cascade');
      expect(await lines(bench.dwh, 'SELECT * FROM child')).toEqual(['1']);
    });

    test('a table is created by the run, and not by a preview or a run that fails', async () => {
      const bench = await flagged(
        kind,
        [
          [INSERT, 1, 'x'],
          [INSERT, 1, 'y'],
        ],
        [],
        { createTable: true },
      );
      await bench.dwh.exec('DROP TABLE item');
      expect((await bench.preview('tgt')).totals.insert).toBe(2);
      expect((await bench.attempt()).error.code).toBe('bad-row');
      await expect(items(bench)).rejects.toThrow(/item/);
      await bench.src.exec("DELETE FROM change WHERE a = 'y'");
      await bench.run();
      expect(await items(bench)).toEqual(['1|x|']);
    });

    test('random operations through two instances end as they would row by row', async () => {
      const bench = await Bench.on(kind);
      await bench.src.exec(
        'CREATE TABLE change (n INTEGER PRIMARY KEY, side INTEGER, flag INTEGER, id INTEGER, v TEXT)',
      );
      await bench.dwh.exec("CREATE TABLE item (id INTEGER, a TEXT, b TEXT DEFAULT 'dflt', c TEXT)");
      await bench.source('src', 'change', { sql: 'SELECT * FROM change ORDER BY n' });
      bench.add('updateStrategy', 'upd', { expression: 'flag' }, 'src');
      bench.add(
        'router',
        'rtr',
        { groups: [0, 1].map((side) => ({ name: `S${side}`, condition: `side = ${side}` })) },
        'upd',
      );
      const sets = [
        ['a', 'c'],
        ['b', 'c'],
      ];
      const targets = [];
      for (const [side, columns] of sets.entries()) {
        targets.push(await bench.target(`t${side}`, 'item', { key: ['id'] }, `rtr.S${side}`));
        for (const column of columns) bench.link(`rtr.S${side}.v`, `t${side}.${column}`);
      }

      const id = fc.constantFrom(1, 2, null);
      const change = fc.tuple(
        fc.nat(1),
        fc.constantFrom(INSERT, UPDATE, UPDATE, DELETE),
        id,
        fc.boolean(),
      );
      const property = fc.asyncProperty(
        fc.array(id, { maxLength: 3 }),
        fc.array(change, { maxLength: 10, size: 'max' }),
        fc.tuple(fc.boolean(), fc.boolean()),
        async (ids, drawn, upserts) => {
          const changes = drawn.map(([side, flag, key, isNull], n) => [
            n,
            side,
            flag,
            key,
            isNull && n % 3 === 0 ? null : `v${n}`,
          ]);
          await bench.src.exec(`DELETE FROM change; ${insert('change', changes)}`);
          await bench.dwh.exec(
            `DELETE FROM item; ${insert(
              'item',
              ids.map((key) => [key, 'a', 'b', 'c']),
            )}`,
          );
          for (const [side, target] of targets.entries()) target.updateElseInsert = upserts[side];

          let model = ids.map((key) => ({ id: key, a: 'a', b: 'b', c: 'c' }));
          for (const [, side, flag, key, value] of changes) {
            const values = Object.fromEntries(sets[side].map((column) => [column, value]));
            const found = model.filter((row) => row.id === key);
            if (flag === DELETE) model = model.filter((row) => row.id !== key);
            else if (flag === INSERT || (upserts[side] && found.length === 0))
              model.push({ id: key, a: null, b: 'dflt', c: null, ...values });
            else for (const row of found) Object.assign(row, values);
          }
          await bench.run();
          expect((await items(bench)).sort()).toEqual(
            model.map((row) => Object.values(row).join('|')).sort(),
          );
        },
      );
      await fc.assert(property, {
        seed: 5 + DATABASES.indexOf(kind),
        numRuns: IS_THOROUGH ? 25 : 12,
      });
    });
  });
}
