import { DATABASES, POSTGRES } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { customers, dimension, state } from './customers.ts';
import { Bench, DELETE, flagged, INSERT, insert, lines, rejectsOf, UPDATE } from './support.ts';

const TABLE = 'CREATE TABLE t (id INTEGER PRIMARY KEY, up INTEGER)';
const many = (count, row) => Array.from({ length: count }, (_, at) => row(at + 1));

const newRow = (sk, id) => [
  `INSERT INTO dim (sk, id, valid_from) VALUES (${sk}, ${id}, '2020-01-01')`,
  `DELETE FROM dim WHERE sk = ${sk}`,
];
const setting = (column, id, value, old) =>
  [value, old].map((one) => `UPDATE dim SET ${column} = ${one} WHERE id = ${id}`);

/** Changes between a plan and its application, what takes each back, and the cause that is named. */
const MEANWHILE = [
  [...setting('city', 1, "'X'", "'Oslo'"), 'dim has changed'],
  // The plan only shows this column, and does not compare it.
  [...setting('at', 2, 'NULL', "'2020-01-02 00:00:00'"), 'dim has changed'],
  [...newRow(-5, 4), 'dim has changed'],
  [...newRow(5, 99), 'seq_sk'],
  ['ALTER TABLE dim ADD more TEXT', 'ALTER TABLE dim DROP COLUMN more', 'dim has changed'],
  [
    "UPDATE rowloom_state SET name = 'x' || name WHERE name LIKE 'refresh%'",
    "UPDATE rowloom_state SET name = substr(name, 2) WHERE name LIKE 'x%'",
    'saved values',
  ],
];

for (const kind of DATABASES) {
  describe.skipIf(!kind.available)(`A plan on ${kind.name}`, () => {
    test('writes nothing, shows old and new values, and is applied as shown though the source has moved on', async () => {
      const bench = await customers(kind, { changedAt: 'at' });
      const before = [await dimension(bench), await state(bench)];
      const plan = await bench.plan();
      expect(plan).toMatchObject({
        approximate: [],
        report: { inserted: 2, updated: 1, notUndoable: undefined },
      });
      expect([await dimension(bench), await state(bench)]).toEqual(before);
      const { rows, columns } = await plan.rows();
      const end = columns.findIndex(({ name }) => name === 'valid_to');
      expect(rows.at(-1)).toMatchObject({ effect: 'update', old: { [end]: null } });
      expect(rows.at(-1).values.slice(0, 4)).toEqual(['2', '2', 'Bo', 'Rome']);

      await bench.src.exec(
        "UPDATE customer SET city = 'Kyiv', at = '2020-03-01 00:00:00' WHERE id = 2",
      );
      expect(await plan.apply()).toMatchObject({ status: 'succeeded', inserted: 2, updated: 1 });
      const stored = await dimension(bench);
      for (const { values } of rows) expect(stored).toContain(values.join('|'));
      expect((await plan.apply()).error.message).toBe('It has been applied already.');
      expect(await bench.run()).toMatchObject({ inserted: 1, updated: 1 });
    });

    test('is refused for as long as anything that it found has changed', async () => {
      const bench = await customers(kind);
      const plan = await bench.plan();
      for (const [change, reversal, cause] of MEANWHILE) {
        await bench.dwh.exec(change);
        const before = await dimension(bench);
        expect((await plan.apply()).error, change).toMatchObject({
          code: 'stale-plan',
          message: expect.stringContaining(cause),
        });
        expect(await dimension(bench)).toEqual(before);
        await bench.dwh.exec(reversal);
      }
      expect(await plan.apply()).toMatchObject({ status: 'succeeded', inserted: 2 });
    });

    test('of a first load creates nothing until it is applied', async () => {
      const bench = await Bench.on(kind);
      await bench.src.exec(
        "CREATE TABLE s (id INTEGER PRIMARY KEY, a TEXT); INSERT INTO s VALUES (1, 'x')",
      );
      await bench.template('scd1', 's', 'd', { createTarget: true });
      const plan = await bench.plan();
      await expect(bench.dwh.rows('SELECT * FROM d')).rejects.toThrow();
      await plan.apply();
      expect(await lines(bench.dwh, 'SELECT * FROM d')).toEqual(['1|1|x']);
    });

    test('is paged and searched across its effects, by old values too', async () => {
      const changes = [
        ...many(30, (id) => [INSERT, 100 + id, id]),
        [UPDATE, 1, 5],
        [UPDATE, 9, 5],
        [DELETE, 2, null],
      ];
      const plan = await (
        await flagged(kind, `${TABLE}; INSERT INTO t VALUES (1, 777), (2, 0)`, { t: changes })
      ).plan();
      const shown = async (question) =>
        (await plan.rows(question)).rows.map(({ effect, values }) => `${effect} ${values}`);
      expect(plan.report).toMatchObject({ status: 'warning', tables: [{ missed: 1 }] });
      expect(await shown({ offset: 29, limit: 3 })).toEqual([
        'insert 130,30',
        'delete 2,0',
        'update 1,5',
      ]);
      expect(await shown({ effect: 'missed' })).toEqual(['missed 9,5']);
      expect(await shown({ search: '777' })).toEqual(['update 1,5']);
      expect(await plan.rows({ search: '11', limit: 2 })).toMatchObject({
        total: 10,
        rows: [{ values: ['110', '10'] }, { values: ['111', '11'] }],
      });
    });

    test('finds rows by keys that the table spells in its own way', async () => {
      const table = `CREATE TABLE t (code CHAR(5), day TIMESTAMP, price NUMERIC(6,2), up INTEGER);
        INSERT INTO t VALUES ('N7', '2020-01-01T10:00:00', 1.5, 1)`;
      const columns = 'code TEXT, day TIMESTAMP, price NUMERIC(8,4), up INTEGER';
      const bench = await flagged(
        kind,
        table,
        { t: [[UPDATE, 'N7', '2020-01-01 10:00:00', '1.5001', 2]] },
        { columns, key: ['code', 'day', 'price'] },
      );
      const plan = await bench.plan();
      expect((await plan.rows()).rows).toMatchObject([{ effect: 'update', old: { 3: '1' } }]);
      expect(await plan.apply()).toMatchObject({ status: 'succeeded', updated: 1 });
    });

    test('fails on a guard or a bad row as a run would, and counts what an error limit leaves out', async () => {
      const stored = insert(
        't',
        many(30, (id) => [id, 0]),
      );
      const bench = await flagged(kind, `${TABLE}; ${stored}`, {
        t: [...many(16, (id) => [DELETE, id, 0]), [INSERT, null, 1]],
      });
      expect((await bench.plan()).report.error.code).toBe('bad-row');
      expect((await bench.plan({ errorLimit: 1 })).report.error.message).toMatch(
        /^This run would delete 16 of the 30 rows/,
      );
      const plan = await bench.plan({ errorLimit: 1, force: true });
      const applied = await plan.apply({ force: true });
      expect(applied).toMatchObject({ status: 'warning', deleted: 16, rejected: 1 });
      expect(rejectsOf(applied)).toEqual(rejectsOf(plan.report));
    });

    test('closes no version before it starts', async () => {
      const bench = await customers(kind);
      const soon = new Date(Date.now() + 30_000).toISOString().slice(0, 19).replace('T', ' ');
      await bench.dwh.exec(`UPDATE dim SET valid_from = '${soon}' WHERE id = 2`);
      await (await bench.plan()).apply();
      expect(await lines(bench.dwh, 'SELECT valid_to FROM dim WHERE sk = 2')).toEqual([
        `${soon}.000001`,
      ]);
    });

    test('is applied whole or not at all if the database refuses a row', async () => {
      const bench = await flagged(kind, TABLE, {
        t: [
          [INSERT, 2, 0],
          [INSERT, 1, 0],
        ],
      });
      const plan = await bench.plan({ errorLimit: 5 });
      await bench.dwh.exec('INSERT INTO t VALUES (1, 0)');
      const { error } = await plan.apply();
      expect(error).toMatchObject({
        node: 'tgt_t',
        port: 'id',
        message: expect.stringContaining("'1' was refused"),
      });
      expect(await lines(bench.dwh, 'SELECT id FROM t')).toEqual(['1']);
    });

    test('says that it is approximate with pre-SQL, and that a run could not be undone', async () => {
      const bench = await flagged(kind, TABLE, { t: [[INSERT, 1, 0]] });
      expect(await bench.plan({ variant: { preSql: [{ sql: 'DROP TABLE t' }] } })).toMatchObject({
        approximate: ['A plan runs none of your SQL, and it has pre-SQL.'],
        report: { inserted: 1, notUndoable: 'it has pre-SQL' },
      });
      expect(await lines(bench.dwh, 'SELECT * FROM t')).toEqual([]);
    });
  });
}

describe.skipIf(!POSTGRES.available)('A plan on PostgreSQL', () => {
  test('takes no lock, and shows a value that its type cannot hold', async () => {
    const table =
      "CREATE TABLE t (id int PRIMARY KEY, up int, until timestamp); INSERT INTO t VALUES (1, 0, 'infinity')";
    const bench = await flagged(POSTGRES, table, { t: [[UPDATE, 1, 2]] });
    await bench.dwh.exec('BEGIN; LOCK TABLE t IN EXCLUSIVE MODE');
    const plan = await bench.plan();
    await bench.dwh.exec('COMMIT');
    expect((await plan.rows()).rows[0].values).toEqual(['1', '2', 'infinity']);
    expect(await plan.apply()).toMatchObject({ updated: 1 });
  });
});
