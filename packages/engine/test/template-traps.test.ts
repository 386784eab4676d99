import { analyse, refreshColumns, removeNodes } from '@rowloom/mapping';
import { POSTGRES, SQLITE } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { Bench, lines } from './support.ts';

async function people(options) {
  const bench = await Bench.on(SQLITE);
  await bench.src.exec(`CREATE TABLE p (id INTEGER, name TEXT, pay INTEGER, at TIMESTAMP);
    INSERT INTO p VALUES (1, 'Ann', 20, '2020-02-01 00:00:00')`);
  await bench.template('scd2', 'p', 'dim', { key: ['id'], createTarget: true, ...options });
  await bench.run();
  return bench;
}

describe('A generated dimension', () => {
  test('makes no version for the stamp of a type 1 change', async () => {
    const bench = await people({ changedAt: 'at', overwrite: ['name'] });
    await bench.src.exec("UPDATE p SET name = 'Anna', at = '2020-03-01 00:00:00'");
    expect(await bench.run()).toMatchObject({ inserted: 0, updated: 1 });
  });

  test('does not fall back on an older row when the latest cannot be read', async () => {
    const bench = await people({ orderBy: 'at' });
    await bench.src.exec(
      "UPDATE p SET pay = 'n/a'; INSERT INTO p VALUES (1, 'Ann', 10, '2020-01-01 00:00:00')",
    );
    for (const filter of [undefined, 'id > 0']) {
      bench.mapping.nodes[0].filter = filter;
      expect((await bench.attempt({ errorLimit: 5 })).error.message).toMatch(
        /'n\/a'.*No error limit allows/,
      );
    }
    expect(await lines(bench.dwh, 'SELECT pay, valid_to FROM dim')).toEqual(['20|']);
  });

  test('keeps its history setting when the target that had it is deleted', async () => {
    const { mapping } = await people();
    const { name, history } = mapping.nodes.find((node) => node.history);
    removeNodes(mapping, [name]);
    expect(mapping.nodes.flatMap((node) => node.history ?? [])).toEqual([history]);
  });

  test('still tells of a column that was added to both ends, after a refresh', async () => {
    const bench = await people();
    await bench.src.exec('ALTER TABLE p ADD COLUMN grade TEXT');
    await bench.dwh.exec('ALTER TABLE dim ADD COLUMN grade TEXT');
    const shapes = new Map();
    for (const { name, connection, table } of bench.mapping.nodes.filter((node) => node.table))
      shapes.set(name, [await bench.shape(connection, table)]);
    refreshColumns(bench.mapping, shapes);
    expect(analyse(bench.mapping).diagnostics.map(({ message }) => message)).toContain(
      'The source and dim both have grade, which nothing loads.',
    );
  });
});

describe.skipIf(!POSTGRES.available)('A dimension whose column rounds, on PostgreSQL', () => {
  async function rounding(from, to, value) {
    const bench = await Bench.on(POSTGRES);
    await bench.src.exec(
      `CREATE TABLE x (id int PRIMARY KEY, v ${from}); INSERT INTO x VALUES (1, '${value}')`,
    );
    await bench.dwh.exec(
      `CREATE TABLE y (sk bigint PRIMARY KEY, id int, v ${to}, valid_from timestamp, valid_to timestamp)`,
    );
    await bench.template('scd2', 'x', 'y');
    await bench.run();
    return bench.run();
  }

  test.for([
    ['time', 'time(0)', '10:00:00.5678'],
    ['interval', 'interval(0)', '1.6 seconds'],
    ['numeric[]', 'numeric(5,2)[]', '{1.005}'],
    ['numeric', 'numeric(5,-2)', '1234'],
  ])('refuses to compare %s with %s', async (given) => {
    await expect(rounding(...given)).rejects.toThrow('v cannot be compared');
  });

  test.for([
    ['time(3)', 'time', '10:00:00.567'],
    ['numeric', 'numeric(50,2)', '1.005'],
    ['numeric', 'numeric(3,5)', '0.0012345'],
  ])('sees no change from %s to %s', async (given) => {
    expect(await rounding(...given)).toMatchObject({ inserted: 0, updated: 0 });
  });
});
