import { connectorFor } from '@rowloom/connectors';
import { SQLITE } from '@rowloom/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { listRoutines, listTables, readTablePage } from '../../src/index.ts';
import { Bench, DELETE, INSERT, insert, rejectsOf, UPDATE } from '../support.ts';
import { scriptedMssql } from './scripted/mssql.ts';
import { scriptedOracle } from './scripted/oracle.ts';
import { failure } from './scripted/script.ts';

const SERVERS = {
  mssql: {
    open: scriptedMssql,
    types: ['int', 'varchar(20)', 'datetime2(6)'],
    duplicate: failure('Violation of PRIMARY KEY constraint', { number: 2627 }),
  },
  oracle: {
    open: scriptedOracle,
    types: ['NUMBER(9,0)', 'VARCHAR2(20)', 'TIMESTAMP(6)'],
    duplicate: failure('ORA-00001: unique constraint violated', { code: 'ORA-00001' }),
  },
};

const [MONDAY, TUESDAY, clock] = [3, 4, 5].map((day) => `2025-03-0${day} 00:00:00`);

for (const [name, { open, types, duplicate }] of Object.entries(SERVERS)) {
  const [whole, text, time] = types;
  const TABLES = {
    CUSTOMER: {
      columns: { ID: whole, CITY: text, STAMP: time },
      key: 'ID',
      rows: [
        ['1', "O'Fallon", TUESDAY],
        ['2', null, TUESDAY],
      ],
    },
    DIM: {
      columns: { SK: whole, ID: whole, CITY: text, VALID_FROM: time, VALID_TO: time },
      key: 'SK',
      rows: [['7', '1', 'Oslo', MONDAY, null]],
    },
    STOCK: { columns: { NR: whole, ID: whole, CITY: text }, key: 'NR', counted: 'NR' },
  };

  /** The server has the targets, and SQLite the sources. */
  async function opened() {
    const [source, server] = [await SQLITE.open(), await open(TABLES)];
    onTestFinished(() => source.close());
    const bench = new Bench(source, server);
    const { script } = server;
    await source.exec(`CREATE TABLE CUSTOMER (ID INTEGER PRIMARY KEY, CITY VARCHAR(20), STAMP TIMESTAMP);
      ${insert('CUSTOMER', TABLES.CUSTOMER.rows)}`);
    const expectSent = (file, options) =>
      expect(script.transcript(options)).toMatchFileSnapshot(`statements/${name}/${file}.sql`);
    return { bench, script, expectSent };
  }

  /** Rows with their flags, for the table STOCK. */
  async function changing(rows, settings) {
    const all = await opened();
    const { bench } = all;
    await bench.src.exec(
      `CREATE TABLE T (FLAG INTEGER, NR INTEGER, ID INTEGER, CITY TEXT); ${insert('T', rows)}`,
    );
    await bench.source('src', 'T');
    bench.add('updateStrategy', 'upd', { expression: 'FLAG' }, 'src');
    await bench.target('tgt', 'STOCK', { key: ['NR'], ...settings }, 'upd');
    return all;
  }

  describe(`the statements for ${name}`, () => {
    test('that ask the catalogue', async () => {
      const { bench, script, expectSent } = await opened();
      const request = { connection: 'dwh', settings: bench.connections.dwh };
      script.once(/'V(IEW)?'.* ORDER BY/s, [['SALES', 'V', 1]]);
      expect(await listTables(request)).toEqual([{ schema: 'SALES', name: 'V', kind: 'view' }]);
      script.once(/sys\.parameters|all_arguments/, [['SALES', 'NOTE', 1, 'WHAT TEXT', 0]]);
      expect(await listRoutines(request)).toMatchObject([{ name: 'NOTE', kind: 'procedure' }]);
      script.once(/^SELECT count/, [['2']]);
      const page = await readTablePage({ ...request, table: 'CUSTOMER', offset: 10, limit: 5 });
      expect(page).toMatchObject({ total: 2, rows: [{ values: TABLES.CUSTOMER.rows[0] }, {}] });
      const { columns } = await bench.shape('dwh', 'query', 'SELECT "CITY" FROM "CUSTOMER"');
      expect(columns).toMatchObject([{ name: 'CITY', type: { length: 20 } }]);
      await expect(bench.shape('dwh', 'MISSING')).rejects.toMatchObject({ code: 'unknown-table' });
      const session = await connectorFor('dwh', request.settings).openWriter();
      for (const question of ['checks', 'dependants', 'opacityOf'])
        await session[question]({ schema: "O'Neil", name: 'DIM' });
      await session.close();
      await expectSent('catalogue', { withCatalogue: true });
    });

    test('that read a source: filtered, from a watermark, and as a sample', async () => {
      const { bench, script, expectSent } = await opened();
      bench.connections = { src: bench.connections.dwh, dwh: bench.connections.src };
      await bench.template('scd1', 'CUSTOMER', 'COPY', { changedAt: 'STAMP', createTarget: true });
      bench.mapping.nodes[0].filter = "ID > 0 AND (CITY = 'Oslo' OR ID = 1 OR ISNULL(CITY))";
      expect(await bench.run({ clock })).toMatchObject({ inserted: 2 });
      expect(await bench.run({ clock })).toMatchObject({ read: 2, inserted: 0, updated: 0 });
      await bench.preview('src_CUSTOMER');
      expect(script.sent.join()).toMatch(/2025-03-03 23:00:00/);
      await expectSent('source');
    });

    test('that plan a type 2 load, run it and take it back', async () => {
      const { bench, script, expectSent } = await opened();
      script.on(/^SELECT max\("SK"\)/, [['7']]).on(/^SELECT DISTINCT CASE/, [['0']]);
      await bench.template('scd2', 'CUSTOMER', 'DIM');
      expect((await bench.plan({ clock })).report).toMatchObject({ inserted: 2, updated: 1 });
      script.on(/ s\."VALID_TO" AS rowloom_0/, [[...TABLES.DIM.rows[0], clock]]);
      const run = await bench.undoable({ clock });
      expect(run).toMatchObject({ status: 'succeeded', inserted: 2, updated: 1 });
      await run.undo();
      await expectSent('type-2');
    });

    test('that create a table of every type', async () => {
      const { bench, script, expectSent } = await opened();
      await bench.src.exec(`CREATE TABLE "all types" (id INTEGER PRIMARY KEY, "a b" TEXT, n DECIMAL_TEXT(38,10),
          d DOUBLE, day DATE, t TIMESTAMP, yes BOOLEAN, bytes BLOB);
        INSERT INTO "all types" VALUES (9007199254740993, '🧵' || char(10), '9999999999999999999999999999.0000000001',
          1e308, '0001-01-01', '9999-12-31 23:59:59.999999', 1, X'00ff'), (1, '', NULL, NULL, NULL, NULL, NULL, NULL)`);
      await bench.template('scd1', 'all types', 'FRESH', { createTarget: true });
      expect(await bench.run({ clock })).toMatchObject({ inserted: 2 });
      expect(script.sent.join()).toContain('"9999999999999999999999999999.0000000001"');
      await expectSent('create');
    });

    test('that delete, empty a table, and leave a key to an identity', async () => {
      const { bench, script, expectSent } = await changing([
        [INSERT, 5, 1, 'a'],
        [DELETE, 6, 2, 'b'],
      ]);
      script.on(/^SELECT t\."NR"|^SELECT "NR", "ID", "CITY"/, [['6', '2', 'b']]);
      script.on(/^SELECT count(_big)?\(\*\)(?! OVER)/, [['1']]);
      const first = await bench.undoable({ clock });
      expect(first).toMatchObject({ status: 'succeeded', inserted: 1, deleted: 1 });
      await first.undo();
      await bench.src.exec('DELETE FROM T WHERE FLAG = 2');
      bench.link(undefined, 'tgt.NR');
      bench.mapping.nodes.at(-1).truncate = true;
      bench.mapping.nodes[1].expression = 'DD_INSERT';
      expect(await bench.undoable({ clock })).toMatchObject({ status: 'succeeded', inserted: 1 });
      await expectSent('delete');
    });

    test('that run an override, a procedure and pre-SQL', async () => {
      const { bench, script, expectSent } = await changing([[UPDATE, 5, 1, 'a']], {
        updateOverride: 'UPDATE STOCK SET ID = ID + :TU.ID WHERE NR = :TU.NR',
      });
      script.on(/sys\.parameters|all_arguments/, [['SALES', 'NOTE', 1, '', 1]]);
      bench.add('procedure', 'call', { connection: 'dwh', procedure: 'NOTE', arguments: "'x'" });
      const variant = { preSql: [{ sql: 'DELETE FROM STOCK WHERE ID IS NULL' }] };
      expect(await bench.run({ clock, variant })).toMatchObject({ updated: 1 });
      await expectSent('own-sql');
    });

    test('that find the rows which a constraint refuses', async () => {
      const { bench, script, expectSent } = await changing([
        [INSERT, 5, 1, 'a'],
        [INSERT, 6, 2, 'b'],
      ]);
      script.once(/^INSERT INTO (?:"dbo"\.)?"STOCK"/, duplicate);
      script.on(/check_constraints|search_condition/, [['positive', '"ID" > 0']]);
      script.once(/turn > 1/, [['2']]);
      const report = await bench.attempt({ clock, errorLimit: 1 });
      expect(report).toMatchObject({ status: 'warning', inserted: 1, rejected: 1 });
      expect(rejectsOf(report)).toHaveLength(1);
      await expectSent('refusal');
    });
  });
}
