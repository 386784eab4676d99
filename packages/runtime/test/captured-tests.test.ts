import { POSTGRES, SOME_DATABASES, SQLITE } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { captureTest, newMapping, runMappingTest } from '../src/index.ts';
import { Demo } from './demo-jobs.ts';
import { COLUMNS, Site, source, target, wired } from './site.ts';

/** Saves the preview of a mapping as a test, which must pass. */
async function capture({ workspace, project }, name, as) {
  const saved = await captureTest(workspace, { name, as });
  const result = await runMappingTest(workspace, saved);
  expect(result).toMatchObject({ problems: [], differences: [], status: 'passed' });
  return { ...saved, ...project.read('test', saved.name).content };
}

const sorted = ({ rows }) => rows.map((row) => JSON.stringify(row)).sort();

describe.skipIf(!POSTGRES.available)('a test that is saved from a preview of PostgreSQL', () => {
  test.each([
    ['shop', ['shop_totals', 'shop_prices']],
    ['india', ['india_watermark']],
  ])('expects the rows that a real run of %s leaves', async (system, mappings) => {
    const demo = await Demo.on(POSTGRES, system);
    for (const mapping of mappings) {
      const { expected } = await capture(demo, mapping);
      await demo.attempt(mapping);
      const { given } = await capture(demo, mapping);
      const tables = Object.keys(expected).filter((name) => name in given);
      expect(tables).not.toEqual([]);
      expect([mapping, ...tables.map((name) => sorted(expected[name]))]).toEqual([
        mapping,
        ...tables.map((name) => sorted(given[name])),
      ]);
    }
  });
});

test("a task's test has the lookups of its mapplets, and its saved values", async () => {
  const demo = await Demo.on(SQLITE, 'erp');
  await demo.run('plan_projects');
  await demo.nextDay();
  const { state, given } = await capture(demo, 'pa_cost', {
    workflow: 'sa_projects',
    task: 'pa_cost',
  });
  expect(Object.keys(state)).toEqual(['$LastRunTime']);
  expect(given['mplt_find#lkp_target'].rows).toHaveLength(given['warehouse:PA_COST'].rows.length);
});

/** The connection `big` has 3,000 customers. */
async function siteWithCustomers(kind) {
  const site = await Site.open();
  const big = site.database('big', await kind.open());
  await big.exec(`CREATE TABLE customer (id INTEGER PRIMARY KEY, city VARCHAR(20));
    WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000)
    INSERT INTO customer SELECT i, 'c' || i FROM n`);
  return { site, big };
}

for (const kind of SOME_DATABASES) {
  describe.skipIf(!kind.available)(`a test that is saved from large tables on ${kind.name}`, () => {
    test('has a sample of the source, and the versions of its keys', async () => {
      const { site, big } = await siteWithCustomers(kind);
      const [from, to] = ['customer', 'dim'].map((table) => ({ connection: 'big', table }));
      await newMapping(site.workspace, {
        kind: 'scd2',
        name: 'm',
        source: from,
        target: to,
        createTarget: true,
      });
      await site.succeed('m');
      await big.exec("UPDATE customer SET city = 'moved'");
      const { given, expected, state, notes, clock } = await capture(site, 'm');
      const ids = ({ columns, rows }) => rows.map((row) => row[columns.indexOf('id')]).sort();
      expect(ids(given.customer)).toHaveLength(100);
      expect(ids(given.dim)).toEqual(ids(given.customer));
      expect(Object.values(state)).toEqual(['3001']);
      expect(expected.dim.rows).toHaveLength(200);
      expect(expected.dim.rows[100]).toEqual(expect.arrayContaining(['3001', 'moved']));
      expect([notes, clock.length]).toEqual([['It has only some rows of customer, dim.'], 19]);
    });

    test('has the rows that a call finds, ignores what is random, and keeps to its limit', async () => {
      const { site } = await siteWithCustomers(kind);
      const calling = (argument) => ({
        nodes: [
          source('customer'),
          {
            ...source('customer', { kind: 'lookup', name: 'lkp', connection: 'big' }),
            conditions: [{ column: 'id', operator: '=', input: 'wanted' }],
            inputs: [{ name: 'wanted' }],
            onMultiple: 'error',
            returns: 'city',
          },
          {
            kind: 'expression',
            name: 'exp',
            inputs: [{ name: 'id' }],
            outputs: [
              { name: 'city', expression: `:LKP.lkp(${argument})` },
              { name: 'luck', expression: 'RAND()' },
            ],
          },
          target('result', { columns: [...COLUMNS, { name: 'luck', type: 'double' }] }),
        ],
        links: [
          ...wired('exp', 'tgt'),
          { from: 'src.id', to: 'exp.id' },
          { from: 'exp.luck', to: 'tgt.luck' },
        ],
      });
      site.save('mapping', 'm', calling('id'));
      const { given, expected } = await capture(site, 'm');
      expect(given['big:customer'].rows.join(' ')).toBe('1,c1 2,c2 3,c3');
      expect(expected.result.ignore).toEqual(['luck']);
      site.save('mapping', 'm', calling('id + 1'));
      await expect(capture(site, 'm')).rejects.toThrow(
        'More than 1,000 rows of big:customer matter',
      );
      expect(site.project.list('test')).toEqual(['m_1']);
    });
  });
}
