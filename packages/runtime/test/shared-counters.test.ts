import { join } from 'node:path';
import { rowloom, temporaryFolder } from '@rowloom/testing';
import { expect, test } from 'vitest';
import { backUp, editSaved, listSaved, restoreBackup } from '../src/index.ts';
import { Site, source, target } from './site.ts';

const SEQUENCE = { kind: 'sequence', name: 'seq', start: 1, increment: 1, shared: 'ids' };

/** The mapping `to_table` numbers the customers into the database `other`, and `to_file` into a file. */
async function numbering(ofFile = {}) {
  const site = await Site.open();
  const other = site.database('other');
  site.connect('out', 'file:out');
  const targets = {
    to_table: [SEQUENCE, target('t', { connection: 'other' })],
    to_file: [{ ...SEQUENCE, ...ofFile }, target('t.csv', { connection: 'out', append: true })],
  };
  const links = [
    { from: 'seq.NEXTVAL', to: 'tgt.id' },
    { from: 'src.city', to: 'tgt.city' },
  ];
  for (const [name, nodes] of Object.entries(targets))
    site.save('mapping', name, { nodes: [source('customer'), ...nodes], links });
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

test('a sequence goes back only by force', async () => {
  const { site, inFile } = await numbering();
  await site.succeed('to_file');
  await expect(editSaved(site.workspace, 'ids', null)).rejects.toThrow('is at 4. Cleared, it may');
  await expect(editSaved(site.workspace, 'ids', '3')).rejects.toThrow('is at 4. From 3, it may');
  await site.succeed('to_file');
  expect((await rowloom(site.root, 'state', 'set', 'ids', '2', '--force')).status).toBe(0);
  await site.succeed('to_file');
  expect(inFile().join('')).toBe('123456234');
});

test('a sequence that the project keeps is listed and set, and a restore does not move it back', async () => {
  const { site, inFile } = await numbering({ shared: undefined });
  await site.succeed('to_file');
  const backup = join(temporaryFolder(), 'backup.zip');
  await backUp(site.project, backup);
  await editSaved(site.workspace, 'seq', '10');
  await editSaved(site.workspace, 'ids', '50');
  await site.succeed('to_file');
  expect(inFile()).toEqual(['1', '2', '3', '10', '11', '12']);
  expect(await listSaved(site.workspace)).toMatchObject([
    { kind: 'sequence', owner: 'shared', label: 'ids', value: '50' },
    { kind: 'sequence', owner: 'to_file', label: 'seq', value: '13' },
  ]);

  await site.workspace.close();
  const restored = async () => {
    await restoreBackup(site.project, backup);
    return (await rowloom(site.root, 'state', 'list')).stdout;
  };
  expect(await restored()).toBe('sequence//ids: 50\nsequence/to_file/seq: 13\n');
  site.write('.rowloom/history.db', 'damaged');
  expect(await restored()).toBe('sequence//ids: none\nsequence/to_file/seq: 4\n');
});

test('simultaneous runs of one mapping append different values of its own sequence', async () => {
  const { site, inFile } = await numbering({ shared: undefined });
  await Promise.all([site.succeed('to_file'), site.succeed('to_file')]);
  expect(inFile()).toEqual(['1', '2', '3', '4', '5', '6']);
});

test("a Normalizer's key is kept, and so locked, only if it is linked", async () => {
  const { site } = await numbering({ shared: undefined });
  const fields = [{ name: 'v', occurrences: ['city'] }];
  const normalizer = { kind: 'normalizer', name: 'nrm', inputs: [{ name: 'city' }], fields };
  const isKept = async (port) => {
    site.save('mapping', 'to_file', {
      nodes: [source('customer'), normalizer, target('t.csv', { connection: 'out' })],
      links: [
        { from: 'src.city', to: 'nrm.city' },
        { from: `nrm.${port}`, to: 'tgt.id' },
      ],
    });
    return (await listSaved(site.workspace)).some(({ label }) => label === 'nrm');
  };
  expect([await isKept('GCID_v'), await isKept('GK_v')]).toEqual([false, true]);
});
