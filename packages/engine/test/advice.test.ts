import { MARIADB, POSTGRES, SQLITE } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { Bench } from './support.ts';

/** Makes the ids from 0 to 99,999. */
function large(table) {
  const digits = `(${[...Array(10).keys()].map((one) => `SELECT ${one} AS n`).join(' UNION ALL ')})`;
  const places = [0, 1, 2, 3, 4];
  return `CREATE TABLE ${table} (id INTEGER, name VARCHAR(9));
    INSERT INTO ${table} SELECT ${places.map((at) => `d${at}.n * ${10 ** at}`).join(' + ')}, 'old'
    FROM ${places.map((at) => `${digits} d${at}`).join(', ')}`;
}

const advised = ({ notes = [] }) =>
  notes.map(({ node, message }) => [node, message.split(': ')[1]]);

for (const kind of [SQLITE, POSTGRES, MARIADB]) {
  describe.skipIf(!kind.available)(`a run on ${kind.name}`, () => {
    test('proposes the indexes that it lacks, which work, and times its nodes', async () => {
      const bench = await Bench.on(kind);
      await bench.src.exec(large('facts'));
      await bench.dwh.exec(`${large('names')}; ${large('copy')}`);
      await bench.source('src', 'facts', { filter: 'id < 3' });
      const conditions = [{ column: 'lkp_id', operator: '=', input: 'own' }];
      bench.expression('exp', { own: 'id' }, 'src');
      await bench.lookup('lkp', 'names', { conditions, inputs: [{ name: 'own' }] });
      bench.link('src.id', 'lkp.own');
      await bench.target('tgt', 'copy', { key: ['id'], treatRowsAs: 'update' });
      bench.link('exp.own', 'tgt.id');
      bench.link('lkp.lkp_name', 'tgt.name');

      const report = await bench.run();
      const all = advised(report);
      expect(all.map(([node]) => node).sort()).toEqual(['lkp', 'src', 'tgt']);
      expect(report.nodeMilliseconds).toMatchObject({
        src: { read: expect.any(Number) },
        lkp: { read: expect.any(Number) },
        tgt: { write: expect.any(Number) },
      });
      for (const [node, statement] of all)
        await bench[node === 'src' ? 'src' : 'dwh'].exec(statement);
      expect(advised(await bench.run())).toEqual([]);
    });
  });
}

test('no index is proposed for a view, or to find many rows', async () => {
  const bench = await Bench.on(SQLITE);
  await bench.src.exec(`${large('facts')}; CREATE VIEW seen AS SELECT * FROM facts`);
  await bench.dwh.exec('CREATE TABLE copy (id INTEGER)');
  const source = await bench.source('src', 'facts', { filter: 'id < 6000' });
  await bench.target('tgt', 'copy', {}, 'src');
  expect(advised(await bench.run())).toEqual([]);
  Object.assign(source, { table: 'seen', filter: 'id < 3' });
  expect(advised(await bench.run())).toEqual([]);
});
