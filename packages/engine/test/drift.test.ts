import { analyse, isTableNode, refreshColumns } from '@rowloom/mapping';
import { DATABASES } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { Bench, lines } from './support.ts';

const NOTHING = { status: 'succeeded', inserted: 0, updated: 0, deleted: 0 };
const SOURCE =
  'id INTEGER PRIMARY KEY, name VARCHAR(40), zone TEXT, price DECIMAL(7,3), seen INTEGER';
const TARGET =
  'sk BIGINT PRIMARY KEY, id INTEGER, name VARCHAR(40), zone TEXT, price DECIMAL(7,3), valid_from TIMESTAMP, valid_to TIMESTAMP';

async function loaded(kind, { target = TARGET, template = 'scd2', ...options } = {}) {
  const bench = await Bench.on(kind);
  await bench.src.exec(
    `CREATE TABLE t (${SOURCE}); INSERT INTO t VALUES (1, 'Al', 'north', 1.256, 1)`,
  );
  await bench.dwh.exec(`CREATE TABLE d (${target})`);
  await bench.template(template, 't', 'd', options);
  await bench.run();
  return bench;
}

/** SQLite cannot change the type of a column in place. */
function retype(database, table, column, type, value = column) {
  return database.exec(`ALTER TABLE ${table} ADD COLUMN other ${type}; UPDATE ${table} SET other = ${value};
    ALTER TABLE ${table} DROP COLUMN ${column}; ALTER TABLE ${table} RENAME COLUMN other TO ${column}`);
}

async function refresh(bench) {
  const shapes = new Map();
  for (const { name, connection, table, sql } of bench.mapping.nodes.filter(isTableNode))
    shapes.set(name, [await bench.shape(connection, table, sql)]);
  refreshColumns(bench.mapping, shapes);
}

async function notesOf(bench) {
  const { problems } = await bench.previewAll(['src_t']);
  return problems.map(({ severity, message }) => `${severity}: ${message}`);
}

for (const kind of DATABASES) {
  describe.skipIf(!kind.available)(`tables that have changed on ${kind.name}`, () => {
    test('33(a). a new column is noted, with the backfill that fills it once', async () => {
      const options = { changedAt: 'seen' };
      const bench = await loaded(kind, options);
      await bench.src.exec(`ALTER TABLE t ADD COLUMN grade TEXT; UPDATE t SET grade = 'A';
        INSERT INTO t (id, seen, grade) VALUES (2, 50000, 'B')`);
      await bench.dwh.exec('ALTER TABLE d ADD COLUMN grade TEXT');
      expect(await notesOf(bench)).toEqual([
        expect.stringMatching(
          /^note: t has a new column grade\..* backfill the older rows with a full run/,
        ),
        expect.stringMatching(/^note: d has a new column grade\./),
      ]);
      expect(await bench.run()).toMatchObject({ ...NOTHING, inserted: 1 });
      await refresh(bench);
      expect(await notesOf(bench)).toEqual([]);

      await bench.template('scd2', 't', 'd', options);
      expect(await bench.run({ isFull: true })).toMatchObject({ inserted: 2, updated: 2 });
      expect(await bench.run({ isFull: true })).toMatchObject(NOTHING);
      expect(
        await lines(bench.dwh, 'SELECT grade FROM d WHERE valid_to IS NULL ORDER BY id'),
      ).toEqual(['A', 'B']);
    });

    test('33(b). all missing columns are named before anything is written, and no refresh turns them into NULL', async () => {
      const bench = await loaded(kind, { target: TARGET.replace('(7,3)', '(7,2)') });
      await bench.src.exec(
        'ALTER TABLE t DROP COLUMN price; ALTER TABLE t RENAME COLUMN zone TO zones',
      );
      expect((await bench.attempt()).error).toMatchObject({
        node: 'src_t',
        code: 'unknown-column',
        message:
          "t has no column zone. Did you mean zones? t has no column price. t has a new column zones. Refresh the node's columns.",
      });
      await refresh(bench);
      expect(analyse(bench.mapping).diagnostics).toMatchObject([
        { severity: 'error', code: 'unlinked-input', port: 'zone' },
        { severity: 'error', code: 'unlinked-input', port: 'price' },
      ]);
      expect(await lines(bench.dwh, 'SELECT zone, valid_to FROM d')).toEqual(['north|']);
    });

    test('33(c). short values leave the columns of the target as they are', async () => {
      const bench = await loaded(kind);
      const { columns } = await bench.shape('dwh', 'd');
      expect(columns.find(({ name }) => name === 'name').type).toEqual({
        kind: 'string',
        length: 40,
      });
    });

    test('a target column that now rounds stops the run, and after a refresh is no change', async () => {
      const bench = await loaded(kind, { deletes: true, unknownMember: true });
      await retype(bench.dwh, 'd', 'price', 'DECIMAL(7,1)', 'round(price, 1)');
      expect((await bench.attempt()).error).toMatchObject({
        code: 'type-changed',
        message: "price is decimal(7,1) in d, but decimal(7,3) here. Refresh the node's columns.",
      });
      await refresh(bench);
      expect(await bench.run()).toMatchObject(NOTHING);
      expect([await notesOf(bench), analyse(bench.mapping).diagnostics]).toEqual([[], []]);
    });

    test('a target column that rounds no longer stops the run, and after a refresh gets every digit', async () => {
      const bench = await loaded(kind, {
        template: 'scd1',
        target: TARGET.replace('(7,3)', '(7,1)'),
      });
      await retype(bench.dwh, 'd', 'price', 'DECIMAL(7,3)');
      expect((await bench.attempt()).error.code).toBe('type-changed');
      await refresh(bench);
      expect(await bench.run()).toMatchObject({ ...NOTHING, updated: 1 });
      expect(await lines(bench.dwh, 'SELECT price FROM d')).toEqual(['1.256']);
    });

    test('a wider source column is a note, and after a refresh its values are fitted', async () => {
      const bench = await loaded(kind);
      await retype(bench.src, 't', 'price', 'DECIMAL(9,5)');
      expect(await notesOf(bench)).toEqual([
        expect.stringMatching(/^note: price is decimal\(9,5\) in t/),
      ]);
      await bench.src.exec('UPDATE t SET price = 1.25601');
      expect((await bench.attempt()).error.code).toBe('bad-row');
      await refresh(bench);
      expect(await bench.run()).toMatchObject(NOTHING);
    });

    test('text where a number was stops the run, unless the port has its type on purpose', async () => {
      const bench = await loaded(kind);
      await retype(bench.src, 't', 'price', 'TEXT');
      expect((await bench.attempt()).error.code).toBe('type-changed');
      const { columns } = bench.mapping.nodes[0];
      columns.find(({ name }) => name === 'price').stored = 'string';
      await refresh(bench);
      expect(bench.mapping.nodes[0].columns.at(-1)).toMatchObject({ type: 'decimal(7,3)' });
      expect(await bench.run()).toMatchObject(NOTHING);
    });

    test('a copy does not turn a code that has become text into a number', async () => {
      const bench = await loaded(kind, { template: 'copy', target: 'id INTEGER, seen TEXT' });
      await retype(bench.src, 't', 'seen', 'TEXT', "'007'");
      expect((await bench.attempt()).error.code).toBe('type-changed');
      await refresh(bench);
      await bench.run();
      expect(await lines(bench.dwh, 'SELECT seen FROM d')).toEqual(['007']);
    });

    test('a new required column of the target stops the run', async () => {
      const bench = await loaded(kind);
      await bench.dwh.exec(`DROP TABLE d; CREATE TABLE d (${TARGET}, owner TEXT NOT NULL)`);
      expect((await bench.attempt()).error).toMatchObject({
        code: 'required-column',
        message: expect.stringContaining('new column owner, which is NOT NULL'),
      });
    });
  });
}
