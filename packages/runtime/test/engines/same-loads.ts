import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY } from '@rowloom/testing';
import { expect, test } from 'vitest';
import { adoptGraph, graphOf, SMALL } from '../../../engine/test/model/seeded-graphs.ts';
import { insert, rejectsOf } from '../../../engine/test/support.ts';
import { Demo } from '../demo-jobs.ts';
import { contentsOf, SEED } from './places.ts';

const TIMEOUT = { timeout: 600_000 };
const CLOCKS = ['2021-03-04 05:06:07.123456', '2021-03-05 00:00:00', '2021-03-06 00:00:00'];

/** What no engine may change of a task's report. */
function gist(report) {
  const { status, read, counts, tables, error, warnings, bad, rejectFile } = report;
  return {
    status,
    read,
    counts,
    tables,
    error,
    warnings,
    bad,
    rejects: rejectFile && rejectsOf(report),
  };
}

/** Has a story told with the embedded engine and with another, and expects the same of both. */
async function expectSame(place, story) {
  const outcomes = [];
  for (const options of [{ engine: 'embedded' }, place.options]) {
    const [bench, seen] = [await place.bench(), []];
    const note = async (report) => {
      expect(report.engine ?? options.engine).toBe(options.engine);
      seen.push({ ...gist(report), stored: await contentsOf(bench.dwh) });
      return report;
    };
    const run = async (own) =>
      note(await bench.undoable({ ...options, clock: CLOCKS[seen.length], ...own }));
    await story({ bench, run, note, options, seen });
    outcomes.push(seen);
  }
  expect(outcomes[1]).toEqual(outcomes[0]);
  return outcomes[0];
}

const LONG = 'a name that has all of the sixty-three bytes that one may have!';

async function people(bench, kind, options) {
  await bench.src.exec(`CREATE TABLE person (id INTEGER PRIMARY KEY, "${LONG}" VARCHAR(20), code CHAR(4),
      pay NUMERIC(38,10), free NUMERIC, share REAL, rate FLOAT8, born DATE, seen TIMESTAMP, met TIMESTAMPTZ,
      ok BOOLEAN, uid UUID, doc JSONB, photo BYTEA);
    ${insert('person', [
      [
        1,
        "O'Al\\\t😀",
        'ab',
        `${'9'.repeat(28)}.0000000001`,
        '1.50',
        '0.1',
        '1e300',
        '0001-01-01',
        '9999-12-31 23:59:59.999999',
        '2020-06-01 12:00:00.000001+02',
        't',
        '5b1e0a52-6a3c-4d3e-9d0e-0123456789ab',
        '{"a": [1]}',
        '\\x00ff',
      ],
      [
        2,
        '',
        '',
        '0',
        '0',
        '0',
        '0.1',
        '1582-10-10',
        '1969-12-31 23:59:59.000001',
        '1900-01-01 00:00:00+00',
        'f',
        null,
        'null',
        '',
      ],
      [3, ...Array(13).fill(null)],
    ])}`);
  await bench.template(kind, 'person', 'dim', { createTarget: true, ...options });
}

const NEXT_DAY = `UPDATE person SET "${LONG}" = NULL WHERE id = 2; UPDATE person SET seen = seen - INTERVAL '1 microsecond' WHERE id = 1;
  DELETE FROM person WHERE id = 3; INSERT INTO person (id, code) VALUES (4, 'new')`;

export function sameDimensions(place, variants) {
  test.each(variants)(
    '%s with %j loads, plans and undoes as the embedded engine does',
    TIMEOUT,
    async (kind, settings) => {
      const seen = await expectSame(place, async ({ bench, run, note, options, seen }) => {
        await people(bench, kind, settings);
        await run();
        await bench.src.exec(NEXT_DAY);
        await (await run({ force: true })).undo();
        expect((await contentsOf(bench.dwh)).dim).toEqual(seen[0].stored.dim);
        const plan = await bench.plan({ ...options, force: true, clock: CLOCKS[2] });
        const rows = plan.report.error ?? (await plan.rows());
        await note(await plan.apply({ force: true }));
        seen.push(rows);
      });
      expect(seen.slice(0, 3)).toMatchObject([
        { status: 'succeeded', tables: [{ inserted: 3 }] },
        { status: 'succeeded', tables: [{ updated: expect.toSatisfy((count) => count >= 2) }] },
        { status: 'succeeded' },
      ]);
    },
  );
}

export function sameRejects(place) {
  test(
    'bad, flagged and refused rows are the same, and so is the error beyond the limit',
    TIMEOUT,
    async () => {
      const seen = await expectSame(place, async ({ bench, run }) => {
        await bench.src.exec(`CREATE TABLE sale (id INTEGER PRIMARY KEY, amount TEXT, flag INTEGER, rate FLOAT8 DEFAULT 0.1);
        ${insert('sale (id, amount, flag)', [
          [1, '5', 0],
          [2, 'x', 0],
          [3, '-1', 0],
          [4, '7', 3],
          [5, '8', 0],
          [6, '12345', 0],
          [7, '9', 1],
        ])}`);
        await bench.dwh.exec(`CREATE TABLE fact (id INTEGER PRIMARY KEY, amount NUMERIC(4,1) CHECK (amount > 0), n SERIAL, rate FLOAT8);
        INSERT INTO fact VALUES (5, 1, 0)`);
        await bench.source('src', 'sale');
        bench.add('updateStrategy', 'upd', { expression: 'flag' }, 'src');
        await bench.target('tgt', 'fact', {}, 'upd');
        for (const errorLimit of [0, 3, 4]) await run({ errorLimit });
      });
      expect(seen).toMatchObject([
        { status: 'failed', error: { code: 'bad-row', row: 2 } },
        { status: 'failed' },
        { status: 'warning', bad: 4, tables: [{ inserted: 1, missed: 1 }], rejects: { length: 5 } },
      ]);
    },
  );
}

export function sameQuotients(place) {
  test('a quotient has all the decimal places of its port', TIMEOUT, async () => {
    const [{ stored }] = await expectSame(place, async ({ bench, run }) => {
      await bench.src.exec(`CREATE TABLE t (a NUMERIC, b NUMERIC);
        INSERT INTO t VALUES (2000000000000000, 3), (-0.0000000001, 0.0000000007), (NULL, 0)`);
      await bench.dwh.exec('CREATE TABLE quotient (q NUMERIC(38,18))');
      await bench.source('src', 't');
      const outputs = [{ name: 'q', type: 'decimal(38,18)', expression: 'a / b' }];
      bench.add('expression', 'exp', { outputs }, 'src');
      await bench.target('tgt', 'quotient', {}, 'exp');
      await run();
    });
    expect(stored.quotient).toEqual([
      '["-0.142857142857142857"]',
      '["666666666666666.666666666666666667"]',
      '[null]',
    ]);
  });
}

/** @param count of the graphs that are accepted and run to their end */
export function sameGraphs(place, count) {
  test(
    'random mappings give the same rows, counts and rejects, if they are accepted',
    TIMEOUT,
    async () => {
      let accepted = 0;
      for (let seed = SEED; accepted < count && seed < SEED + count * 10; seed++) {
        const outcomes = [];
        for (const options of [place.options, { engine: 'embedded' }]) {
          const bench = await place.bench();
          await adoptGraph(bench, graphOf(seed, SMALL).graph);
          const report = await bench.attempt(options);
          if (/^The mapping cannot be computed/.test(report.error?.message)) break;
          outcomes.push({ ...gist(report), stored: await contentsOf(bench.dwh) });
        }
        expect.soft(outcomes[0], `graph ${seed}`).toEqual(outcomes[1]);
        if (outcomes[0]?.tables.length > 0) accepted++;
      }
      expect(accepted).toBe(count);
    },
  );
}

const JOBS = [
  ['wf_emp_type1', 'hr', 'day-2'],
  ['wf_emp_type2', 'hr', 'day-2'],
  ['wf_india', 'india', 'india-next-day'],
  ['wf_sales', 'erp', 'erp-next-day'],
  ['plan_projects', 'erp', 'erp-next-day'],
];

/** Finds the tables of the source in their schema, and drops the one target that is a file. */
function forEveryEngine(mapping, source) {
  mapping.nodes = mapping.nodes.filter(({ name }) => name !== 'tgt_file');
  mapping.links = mapping.links.filter(({ to }) => !to.startsWith('tgt_file.'));
  for (const node of mapping.nodes) if (node.connection === source) node.schema = 'apart';
}

export function sameJobs(place, count = JOBS.length) {
  test.each(JOBS.slice(0, count))(
    '%s gives the same on two days',
    TIMEOUT,
    async (workflow, source, change) => {
      const outcomes = [];
      for (const engine of ['embedded', place.engine]) {
        const [demo, seen] = [await Demo.on(await place.kind(true), source), []];
        for (const name of demo.project.list('mapping'))
          demo.edit('mapping', name, (mapping) => forEveryEngine(mapping, source));
        if (place.url)
          demo.workspace.connections.save('cluster', place.options.cluster.settings, 'create');
        for (const script of [undefined, change]) {
          if (script)
            await demo.source.exec(
              readFileSync(join(REPOSITORY, `examples/demo/sql/${script}.sql`), 'utf8'),
            );
          const report = await demo.run(workflow, { engine });
          expect(report.engine).toBe(engine);
          seen.push(Object.values(report.tasks).map(gist), await contentsOf(demo.warehouse));
        }
        outcomes.push(seen);
      }
      expect(outcomes[1]).toEqual(outcomes[0]);
    },
  );
}
