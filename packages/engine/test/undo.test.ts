import { DATABASES, POSTGRES, SQLITE } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { customers, dimension } from './customers.ts';
import { DELETE, flagged, INSERT, lines, UPDATE } from './support.ts';

const TABLE =
  'CREATE TABLE t (id INTEGER PRIMARY KEY, up INTEGER); INSERT INTO t VALUES (1, NULL), (2, 1)';
const CHILD = 'CREATE TABLE child (id INTEGER REFERENCES t ON DELETE CASCADE)';

const renaming = (where, old) =>
  ['X', old].map((name) => `UPDATE dim SET name = '${name}' WHERE ${where}`);

/** Changes after a run, what takes each back, and the refusal. */
const SINCE = [
  [
    ...renaming('id = 4', 'Di'),
    /^1 row that it inserted into \S*dim has been changed or deleted since: sk = \d.$/,
  ],
  [
    'CREATE TABLE gone AS SELECT * FROM dim WHERE sk = 2; DELETE FROM dim WHERE sk = 2',
    'INSERT INTO dim SELECT * FROM gone',
    /^1 row that it updated in \S*dim has been changed or deleted since: sk = 2.$/,
  ],
  [...renaming('sk = 2', 'Bo'), /^1 row that it updated/],
  [
    'ALTER TABLE dim ADD more TEXT',
    'ALTER TABLE dim DROP COLUMN more',
    /^The columns of \S*dim have changed since.$/,
  ],
];

for (const kind of DATABASES) {
  describe.skipIf(!kind.available)(`Undo on ${kind.name}`, () => {
    test('restores the rows and the watermark, and the next run takes new keys', async () => {
      const bench = await customers(kind, { changedAt: 'at' });
      const before = await dimension(bench);
      const run = await bench.undoable();
      await run.undo();
      expect(await dimension(bench)).toEqual(before);
      await run.undo();
      const again = await bench.run();
      expect(again).toMatchObject({
        inserted: 2,
        updated: 1,
        state: [{ before: run.state[0].before }],
      });
      expect(await lines(bench.dwh, 'SELECT sk FROM dim ORDER BY 1')).toEqual([
        '1',
        '2',
        '3',
        '6',
        '7',
      ]);
    });

    test('is refused while its rows or columns have changed, and leaves other rows alone', async () => {
      const bench = await customers(kind);
      const run = await bench.undoable();
      for (const [change, reversal, message] of SINCE) {
        await bench.dwh.exec(change);
        const before = await dimension(bench);
        await expect(run.undo(), change).rejects.toThrow(message);
        expect(await dimension(bench)).toEqual(before);
        await bench.dwh.exec(reversal);
      }
      await bench.dwh.exec("UPDATE dim SET name = 'X' WHERE id = 1");
      await run.undo();
      expect(await lines(bench.dwh, 'SELECT name FROM dim ORDER BY sk')).toEqual(['X', 'Bo', 'Cy']);
    });

    test('is refused after a later run that the history does not have, until that is undone', async () => {
      const bench = await customers(kind);
      const before = await dimension(bench);
      const first = await bench.undoable();
      await bench.src.exec("INSERT INTO customer VALUES (5, 'Ed', NULL, NULL)");
      const second = await bench.undoable();
      await expect(first.undo()).rejects.toThrow('Only the latest run can be undone');
      await second.undo();
      await first.undo();
      expect(await dimension(bench)).toEqual(before);
    });

    test('is refused if a deleted key has come back, or an emptied table has other rows', async () => {
      const bench = await flagged(kind, TABLE, { t: [[DELETE, 2, null]] });
      const deleting = await bench.undoable();
      await bench.dwh.exec('INSERT INTO t VALUES (2, 9)');
      await expect(deleting.undo()).rejects.toThrow(/have been inserted since: id = 2/);
      bench.mapping.nodes.at(-1).truncate = true;
      const emptying = await bench.undoable();
      await bench.dwh.exec('INSERT INTO t VALUES (7, 7)');
      await expect(emptying.undo()).rejects.toThrow('has been given other rows');
    });

    test('never cascades into rows that have come to refer to the inserted ones', async () => {
      const bench = await flagged(kind, `${TABLE}; ${CHILD}`, { t: [[INSERT, 3, null]] });
      const run = await bench.undoable();
      await bench.dwh.exec('INSERT INTO child VALUES (3)');
      await expect(run.undo()).rejects.toThrow(/^Rows of \S*child have come to refer/);
      await bench.dwh.exec('UPDATE child SET id = 1');
      await run.undo();
      expect(await lines(bench.dwh, 'SELECT id FROM child')).toEqual(['1']);
    });

    test('takes back parents, children and rows that refer to each other', async () => {
      const tables = `CREATE TABLE t (id INTEGER PRIMARY KEY, up INTEGER REFERENCES t ON DELETE CASCADE);
        CREATE TABLE u (id INTEGER PRIMARY KEY, up INTEGER REFERENCES t);
        INSERT INTO t VALUES (1, NULL), (2, 1); INSERT INTO u VALUES (10, 2)`;
      const bench = await flagged(
        kind,
        tables,
        {
          u: [[INSERT, 11, 3]],
          t: [
            [INSERT, 3, 4],
            [INSERT, 4, null],
          ],
        },
        { truncate: true },
      );
      await (await bench.undoable()).undo();
      expect(await lines(bench.dwh, 'SELECT * FROM t UNION SELECT * FROM u ORDER BY 1')).toEqual([
        '1|',
        '2|1',
        '10|2',
      ]);
    });

    test('is said to be impossible before anything is written', async () => {
      const bench = await flagged(kind, TABLE, {
        t: [
          [UPDATE, 1, 5],
          [UPDATE, 2, 5],
        ],
      });
      const heard = [];
      const onProgress = ({ phase, notUndoable }) => heard.push(notUndoable ?? phase);
      const { notUndoable } = await bench.undoable({ undo: { rows: 1 } }, { onProgress });
      expect(notUndoable).toBe('it changes more than the 1 rows that are kept');
      expect(heard.slice(0, heard.indexOf(notUndoable))).not.toContain('writing');
      expect(await bench.undoable({ undo: { megabytes: 0 } })).toMatchObject({
        updated: 2,
        notUndoable: expect.stringContaining('0 MB'),
      });
    });

    test('is impossible after a delete that cascades, or with a trigger', async () => {
      const bench = await flagged(kind, `${TABLE}; ${CHILD}; INSERT INTO child VALUES (2)`, {
        t: [[DELETE, 2, null]],
      });
      expect((await bench.undoable()).notUndoable).toMatch(/^its deletes change rows of \S*child/);
      await bench.dwh.exec(
        kind === SQLITE
          ? 'CREATE TRIGGER noting AFTER UPDATE ON t BEGIN SELECT 1; END'
          : 'CREATE TRIGGER noting BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()',
      );
      expect((await bench.undoable()).notUndoable).toMatch(/t has a trigger$/);
    });
  });
}

test('Undo on SQLite gives back values of any kind in any column', async () => {
  const table = `CREATE TABLE t (id INTEGER, up INTEGER, odd, twice AS (id * 2));
    INSERT INTO t VALUES (1, 0, '1'), (1, 0, 1), (1, 0, 1.0), (1, 'text', x'00ff'), (1, 0.1 + 0.2, 9e999), (1, -9223372036854775808, char(8232))`;
  const bench = await flagged(
    SQLITE,
    table,
    {
      t: [
        [DELETE, 1, null],
        [INSERT, 1, 1],
      ],
    },
    { key: ['id'] },
  );
  const all = () => lines(bench.dwh, 'SELECT quote(up), quote(odd), twice FROM t ORDER BY 1, 2');
  const before = await all();
  await (await bench.undoable()).undo();
  expect(await all()).toEqual(before);
});

describe.skipIf(!POSTGRES.available)('Undo on PostgreSQL', () => {
  test('gives back identities and native values, in partitions too', async () => {
    const table = `CREATE TABLE t (n int GENERATED ALWAYS AS IDENTITY, id int, up int, doc json, at timestamptz DEFAULT clock_timestamp(), f float8, a int[])
        PARTITION BY LIST (id);
      CREATE TABLE one PARTITION OF t FOR VALUES IN (1); CREATE TABLE rest PARTITION OF t DEFAULT;
      INSERT INTO t (id, up, doc, at, f, a) VALUES (1, 1, '{ "a":1 }', 'infinity', 'NaN', '{1,NULL}'), (2, 2, NULL, '0044-03-15 BC', 0.1::float8 + 0.2, NULL)`;
    const bench = await flagged(
      POSTGRES,
      table,
      {
        t: [
          [DELETE, 1, null],
          [UPDATE, 2, 7],
          [INSERT, 1, 1],
          [INSERT, 3, 1],
        ],
      },
      { key: ['id'] },
    );
    const all = () => lines(bench.dwh, 'SELECT * FROM t ORDER BY n');
    const before = await all();
    const run = await bench.undoable();
    expect(run).toMatchObject({ inserted: 2, updated: 1, deleted: 1 });
    await run.undo();
    expect(await all()).toEqual(before);
  });
});
