import { checksIn } from '@rowloom/connectors';
import { DATABASES, IS_THOROUGH, POSTGRES, SOME_DATABASES } from '@rowloom/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  Bench,
  DELETE,
  flagged,
  INSERT,
  insert,
  lines,
  REJECT,
  rejectsOf,
  UPDATE,
} from './support.ts';

const PARENTS = 'CREATE TABLE p (id INTEGER PRIMARY KEY); INSERT INTO p VALUES (1), (2), (-1)';
const STRICT = `${PARENTS}; CREATE TABLE t (id INTEGER PRIMARY KEY, up INTEGER NOT NULL REFERENCES p CHECK (up > 0), tag INTEGER UNIQUE)`;

async function dividing(kind, expression = '6 / up') {
  const bench = await Bench.on(kind);
  await bench.src.exec(
    'CREATE TABLE s (id INTEGER, up INTEGER); INSERT INTO s VALUES (1, 2), (2, 0), (3, 3), (4, 0)',
  );
  await bench.source('src', 's');
  bench.expression('exp', { share: expression }, 'src');
  bench.add('target', 'tgt', { connection: 'dwh', table: 't' }, 'exp');
  return bench;
}

for (const kind of SOME_DATABASES) {
  describe.skipIf(!kind.available)(`The error limit with rows from ${kind.name}`, () => {
    test('lets so many bad rows be left out, and keeps them with their reasons', async () => {
      const bench = await dividing(kind);
      const beyond = await bench.attempt({ errorLimit: 1 });
      expect(beyond.error.message).toMatch(
        /^Row 2 of src, .* There is 1 more bad row. That passes the error limit of 1.$/,
      );
      const report = await bench.run({ errorLimit: 2 });
      expect(report).toMatchObject({
        status: 'warning',
        read: 4,
        inserted: 2,
        rejected: 2,
        bad: 2,
      });
      expect(await lines(bench.dwh, 'SELECT id FROM t')).toEqual(['1', '3']);
      expect(rejectsOf(report)[1]).toEqual({
        at: 'src',
        node: 'exp',
        reason: expect.stringMatching(/^share: .*zero/),
        source: 'src',
        row: 4,
        values: { id: '4', up: '0' },
      });
      expect(rejectsOf(beyond)).toEqual(rejectsOf(report));
    });

    test('does not allow for ABORT', async () => {
      const bench = await dividing(kind, "IIF(id = 3, ABORT('Stop'), 6 / up)");
      expect((await bench.attempt({ errorLimit: 10 })).error).toMatchObject({
        code: 'aborted',
        row: 3,
      });
    });

    test('names both sources of a joined row', async () => {
      const bench = await Bench.on(kind);
      await bench.src.exec(
        'CREATE TABLE a (id INTEGER, n INTEGER); CREATE TABLE b (id INTEGER, d INTEGER); INSERT INTO a VALUES (1, 6), (2, 7); INSERT INTO b VALUES (2, 0), (1, 3)',
      );
      bench.add('joiner', 'jnr');
      for (const table of ['a', 'b']) {
        await bench.source(table, table);
        bench.wire(table, table === 'a' ? 'jnr.detail' : 'jnr.master');
      }
      bench.expression('exp', { share: 'n / d' }, 'jnr');
      bench.add('target', 'tgt', { connection: 'dwh', table: 't' }, 'exp');
      expect(rejectsOf(await bench.run({ errorLimit: 1 }))).toMatchObject([
        { values: { 'a.n': '7', 'b.d': '0' } },
      ]);
    });
  });
}

for (const kind of DATABASES) {
  describe.skipIf(!kind.available)(`The error limit on ${kind.name}`, () => {
    test.each([
      ['does not fit', 'VARCHAR(4)'],
      ['is refused', 'TEXT CHECK (length(city) < 5)'],
    ])('closes no version whose successor %s', async (_, type) => {
      const bench = await Bench.on(kind);
      await bench.src.exec(
        "CREATE TABLE s (id INTEGER PRIMARY KEY, city TEXT); INSERT INTO s VALUES (1, 'Lisbon'), (2, 'Bern')",
      );
      await bench.dwh.exec(`CREATE TABLE d (sk INTEGER PRIMARY KEY, id INTEGER, city ${type}, valid_from TIMESTAMP, valid_to TIMESTAMP);
        INSERT INTO d VALUES (1, 1, 'Rome', '2020-01-01', NULL), (2, 2, 'Rome', '2020-01-01', NULL)`);
      await bench.template('scd2', 's', 'd');
      expect(await bench.run({ errorLimit: 1 })).toMatchObject({
        inserted: 1,
        updated: 1,
        rejected: 1,
      });
      expect(
        await lines(bench.dwh, 'SELECT city FROM d WHERE valid_to IS NULL ORDER BY id'),
      ).toEqual(['Rome', 'Bern']);
    });

    test('leaves out just the inserts that the database would refuse one by one', async () => {
      const row = fc.tuple(
        fc.nat(14),
        fc.constantFrom(1, 1, 2, 2, 9, -1, null),
        fc.option(fc.nat(14)),
      );
      const bench = await flagged(
        kind,
        STRICT,
        { t: [] },
        { columns: 'id INTEGER, up INTEGER, tag INTEGER' },
      );
      const all = () => lines(bench.dwh, 'SELECT * FROM t ORDER BY id');
      for (const rows of fc.sample(fc.array(row, { minLength: 12, maxLength: 16 }), {
        seed: 3 + DATABASES.indexOf(kind),
        numRuns: IS_THOROUGH ? 6 : 2,
      })) {
        await bench.dwh.exec('DELETE FROM t; INSERT INTO t VALUES (0, 1, 0)');
        const refused = [];
        for (const [at, one] of rows.entries())
          await bench.dwh.exec(insert('t', [one])).catch(() => refused.push(at + 1));
        const expected = await all();
        await bench.dwh.exec('DELETE FROM t WHERE id > 0');
        await bench.src.exec(
          `DELETE FROM t; ${insert(
            't',
            rows.map((one) => [INSERT, ...one]),
          )}`,
        );
        const run = await bench.undoable({ errorLimit: 100 });
        expect(await all()).toEqual(expected);
        expect(rejectsOf(run).map((one) => one.row)).toEqual(refused);
        expect(run).toMatchObject({
          inserted: rows.length - refused.length,
          tables: [{ rejected: refused.length }],
        });
        await run.undo();
        expect(await all()).toEqual(['0|1|0']);
      }
    });

    test('finds refused updates and deletes, and blames the last row of a key', async () => {
      const tables = `${STRICT}; INSERT INTO t VALUES (1, 1, 1), (2, 1, 2), (3, 1, 3), (4, 1, 4), (5, 1, 5), (6, 1, 6);
        CREATE TABLE child (id INTEGER REFERENCES t); INSERT INTO child VALUES (5)`;
      const changes = [
        [UPDATE, 1, 2, 1],
        [UPDATE, 1, -1, 1],
        [UPDATE, 2, 9, 2],
        [UPDATE, 3, 1, 4],
        [DELETE, 5, 1, 1],
        [DELETE, 6, 1, 1],
        [REJECT, 7, 1, 1],
      ];
      const bench = await flagged(
        kind,
        tables,
        { t: changes },
        { columns: 'id INTEGER, up INTEGER, tag INTEGER' },
      );
      const report = await bench.run({ errorLimit: 4 });
      expect(report).toMatchObject({ updated: 1, deleted: 1, rejected: 5, bad: 4 });
      expect(
        rejectsOf(report).map(({ row, reason }) =>
          `${row} ${/DD_REJECT|check|foreign|unique/i.exec(reason)}`.toLowerCase(),
        ),
      ).toEqual(['7 dd_reject', '2 check', '3 foreign', '4 unique', '5 foreign']);
      expect(await lines(bench.dwh, 'SELECT up FROM t WHERE id = 1')).toEqual(['2']);
    });

    test('of 0 fails the run, and lists all the rows that break a constraint', async () => {
      const rows = Array.from({ length: 30_000 }, (_, at) => [INSERT, at, at % 10 === 3 ? 9 : 1]);
      const report = await (await flagged(kind, STRICT, { t: rows })).attempt();
      expect(report.error.message).toMatch(
        /^Row 4 of src_t, at tgt_t.up: '9' was refused .* There are 2,999 more bad rows.$/,
      );
      expect(rejectsOf(report)).toHaveLength(3000);
    });

    test('does not empty a table for rows that are all bad', async () => {
      const bench = await flagged(
        kind,
        `${STRICT}; INSERT INTO t VALUES (1, 1, 1)`,
        { t: [[INSERT, 2, 9]] },
        { truncate: true },
      );
      expect((await bench.attempt({ errorLimit: 5 })).error.message).toMatch(
        /^Every row is rejected/,
      );
    });
  });
}

describe.skipIf(!POSTGRES.available)('The error limit on PostgreSQL', () => {
  test('allows for text that a native type refuses, in inserts and in updates', async () => {
    const good = 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11';
    const rows = Array.from({ length: 50_000 }, (_, at) => [
      INSERT,
      at + 3,
      at === 100 ? 'nonsense' : good,
    ]);
    const table = 'CREATE TABLE t (id int PRIMARY KEY, up uuid); INSERT INTO t VALUES (1), (2)';
    const bench = await flagged(
      POSTGRES,
      table,
      { t: [[UPDATE, 1, 'x'], [UPDATE, 2, good], ...rows] },
      { columns: 'id int, up text' },
    );
    const report = await bench.run({ errorLimit: 2 });
    expect(report).toMatchObject({ inserted: 49_999, updated: 1 });
    expect(rejectsOf(report).map(({ row }) => row)).toEqual([1, 103]);
  });
});

describe('The checks in the text of a SQLite table', () => {
  test('are found past quotes, comments and brackets', () => {
    const text = `CREATE TABLE "check (" (a CHECK(a IN (')', 1)), -- check (no)\n recheck(3), b, CONSTRAINT c check /* ( */ ((b > 0)))`;
    expect(checksIn(text).map(({ condition }) => condition)).toEqual(["a IN (')', 1)", '(b > 0)']);
  });

  test('are parts of any text', () => {
    const pieces = fc.constantFrom(
      'check',
      '(',
      ')',
      "'",
      '"',
      '[',
      ']',
      '--',
      '/*',
      '*/',
      '\n',
      ' ',
      'a',
    );
    const texts = fc.array(pieces, { maxLength: 30 }).map((parts) => parts.join(''));
    fc.assert(
      fc.property(texts, (text) =>
        checksIn(text).every(({ condition }) => text.includes(`(${condition}`)),
      ),
      { seed: 1, numRuns: 2000 },
    );
  });
});
