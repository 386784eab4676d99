import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { storedFormOf } from '@rowloom/mapping';
import { expect, test } from 'vitest';
import { captureTest, newMapping, refreshGraph, runMappingTest, uploadFile } from '../src/index.ts';
import { COLUMNS, copy, Site } from './site.ts';

async function siteWithFolder() {
  const site = await Site.open();
  site.connect('files', `file:${join(site.root, 'in')}`);
  return site;
}

test('a dimension is made from a file, loaded, tested and refreshed', async () => {
  const site = await siteWithFolder();
  site.write('in/c.csv', 'Customers\nid;city;since\n1;Oslo;03/04/2025\n2;Rome;05/04/2025');
  const request = {
    kind: 'scd2',
    name: 'dim',
    source: { connection: 'files', table: 'c.csv' },
    target: { connection: 'db', table: 'dim' },
    key: ['id'],
    deletes: true,
    createTarget: true,
  };
  await expect(newMapping(site.workspace, request)).rejects.toThrow(
    "Line 3 of c.csv: '03/04/2025' may be 2025-04-03 or 2025-03-04. Set the file's date order (--date-order).",
  );
  expect(
    await newMapping(site.workspace, { ...request, sourceFile: { dateOrder: 'dmy' } }),
  ).toEqual(['c.csv is read with the header in line 2.']);
  await site.succeed('dim');
  site.write('in/c.csv', 'City,ID,Since,zip\nBergen,1,03/04/2025,0150');
  expect(
    await runMappingTest(site.workspace, await captureTest(site.workspace, { name: 'dim' })),
  ).toMatchObject({ status: 'passed' });
  await site.succeed('dim');
  expect(await site.db.rows('SELECT city, since FROM dim WHERE valid_to IS NULL')).toEqual([
    ['Bergen', '2025-04-03'],
  ]);
  expect(await refreshGraph(site.workspace, 'dim')).toContainEqual({
    node: 'src_c_csv',
    column: 'zip',
    after: 'string',
  });
});

test('what goes to a column of text is read as it is written, and an unproven header is named', async () => {
  const site = await siteWithFolder();
  const copy = (name, table) =>
    newMapping(site.workspace, {
      kind: 'copy',
      name,
      source: { connection: 'files', table: `${name}.csv` },
      target: { connection: 'db', table },
    });
  site.write('in/a.csv', 'id,city\n1,1.1\n2,1.10\n3,2');
  expect(await copy('a', 'customer')).toEqual([]);
  await site.succeed('a');
  expect(await site.rows('customer')).toEqual(['1 1.1', '2 1.10', '3 2']);
  site.write('in/b.csv', 'note\nfirst');
  expect(await copy('b', 'log')).toEqual([
    'b.csv is read with line 1 as its header: note. If that is a row, add --no-header.',
  ]);
});

test('an upload stays in its folder, and replaces a file only when told to', async () => {
  const site = await siteWithFolder();
  const upload = (name, text, options) =>
    uploadFile(site.workspace, 'files', {
      name,
      content: Readable.from([Buffer.from(text)]),
      ...options,
    });
  const saved = () => readFileSync(join(site.root, 'in/a.csv'), 'utf8');
  await upload('a.csv', 'first');
  await expect(upload('a.csv', 'second')).rejects.toThrow('has a file a.csv already');
  expect(saved()).toBe('first');
  await upload('a.csv', 'third', { replaces: true });
  expect(saved()).toBe('third');
  await expect(upload('../a.csv', '')).rejects.toThrow('within the folder');
  await expect(upload('b.csv', '', { bytes: 2 ** 31 + 1 })).rejects.toThrow('larger than 2,048 MB');
  expect(readdirSync(join(site.root, 'in'))).toEqual(['a.csv']);
});

test("a target's file is shown in its format, and an ending that does not fit is pointed out", async () => {
  const site = await siteWithFolder();
  const columns = COLUMNS.map((column) => ({ ...column, width: 8 }));
  for (const kind of ['fixed', 'delimited', 'excel']) {
    const write = { connection: 'files', columns, format: { kind, header: false } };
    const mapping = copy('customer', `${kind}.dat`, { write });
    const [, node] = mapping.nodes;
    site.save('mapping', 'm', mapping);
    await site.succeed('m');
    const page = await site.workspace.readTablePage({
      ...node,
      ...storedFormOf(node),
      offset: 0,
      limit: 1,
    });
    expect(page).toMatchObject({ total: 3, columns: [{ name: 'id' }, { name: 'city' }] });
    expect(page.rows[0].values.map((value) => value.trim())).toEqual(['1', 'Oslo']);
    expect(site.problems('m').join().includes('does not fit its format')).toBe(kind === 'excel');
  }
});

test('what is wrong with a file is said in the words of files', async () => {
  const site = await siteWithFolder();
  const read = { connection: 'files' };
  site.save('mapping', 'm', copy('c.csv', 'copied', { read }));
  site.write('in/c.csv', 'id,city\n1,Oslo\n2,Rome,Italy\n');
  expect((await site.run('m')).error).toMatch(/^At src: Line 3 of c.csv has 3 fields/);
  site.write('in/c.csv', 'id,city\nx,Oslo\n2,Rome\n');
  expect((await site.run('m')).error).toMatch(/^At src.id: Line 2 of c.csv: 'x'/);
  site.save('mapping', 'm', copy('c.csv', 'copied', { read: { ...read, columns: [] } }));
  expect(site.problems('m').join()).toContain('Correct the format, or choose another file.');
});
