import { expect, test } from 'vitest';
import { Site, source, target } from './site.ts';

const SEQUENCE = { kind: 'sequence', name: 'seq', start: 1, increment: 1, shared: 'ids' };

/** The mapping `to_table` numbers the customers into the database `other`, and `to_file` into a file. */
async function numbering() {
  const site = await Site.open();
  const other = site.database('other');
  site.connect('out', 'file:out');
  const targets = {
    to_table: target('t', { connection: 'other' }),
    to_file: target('t.csv', { connection: 'out' }),
  };
  const links = [
    { from: 'seq.NEXTVAL', to: 'tgt.id' },
    { from: 'src.city', to: 'tgt.city' },
  ];
  for (const [name, node] of Object.entries(targets))
    site.save('mapping', name, { nodes: [source('customer'), SEQUENCE, node], links });
  const inFile = () => site.read('out/t.csv').match(/^\d+/gm);
  return { site, other, inFile };
}

test('simultaneous runs into a database and a file draw different values from a shared sequence', async () => {
  const { site, other, inFile } = await numbering();
  await Promise.all([site.succeed('to_table'), site.succeed('to_file')]);
  const drawn = [...(await other.rows('SELECT id FROM t')).flat(), ...inFile()];
  expect(drawn.map(Number).sort()).toEqual([1, 2, 3, 4, 5, 6]);
});

test('the values of a load that got as far as its commit are not drawn again', async () => {
  const { site, other, inFile } = await numbering();
  await other.exec(`CREATE TABLE known (id INTEGER PRIMARY KEY);
    CREATE TABLE t (id INTEGER REFERENCES known DEFERRABLE INITIALLY DEFERRED, city TEXT)`);
  expect((await site.run('to_table')).status).toBe('failed');
  await site.succeed('to_file');
  expect(inFile()).toEqual(['4', '5', '6']);
});
