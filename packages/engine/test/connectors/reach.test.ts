import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Folder } from '@rowloom/connectors';
import { DUCKDB, MARIADB, SQLITE, temporaryFolder } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { runScript } from '../../src/index.ts';
import { exporting } from '../exporting.ts';
import { Bench, lines } from '../support.ts';

async function besideAFile(kind) {
  const [bench, folder] = [await Bench.on(kind), temporaryFolder()];
  await bench.dwh.exec('CREATE TABLE t (v TEXT)');
  const file = join(folder, 'other.csv');
  writeFileSync(file, 'a\n1\n');
  const perform = (...statements) =>
    runScript({
      connections: bench.connections,
      script: { connection: 'dwh', statements },
      wanted: 1,
    });
  return { bench, folder, file, fresh: join(folder, 'new'), perform };
}

describe('the SQL of a user reaches no other file', () => {
  test('on SQLite', async () => {
    const { bench, folder, fresh, perform } = await besideAFile(SQLITE);
    const attach = `ATTACH '${fresh}' AS other`;
    const refused = [
      attach,
      `--select\n/*/ select */;\ufeff${attach.toLowerCase()}`,
      `VACUUM INTO '${fresh}'`,
      `PRAGMA temp_store_directory = '${folder}'`,
      `EXPLAIN PRAGMA main."temp_store_directory" = '${folder}'`,
      'PRAGMA journal_mode = OFF',
      'COMMIT',
    ];
    for (const sql of refused) await expect(perform(sql), sql).rejects.toThrow('is not allowed');
    await expect(perform(`SELECT 1; ${attach}`)).rejects.toThrow('more than one statement');
    await expect(perform(`SELECT load_extension('${fresh}')`)).rejects.toThrow('not authorized');
    await expect(bench.shape('dwh', '', attach)).rejects.toThrow('syntax error');
    await expect(bench.shape('dwh', '', `SELECT 1); ${attach}; SELECT (1`)).rejects.toThrow(
      'more than one statement',
    );
    expect(readdirSync(folder)).toEqual(['other.csv']);
    expect(await perform('/* a */ PRAGMA user_version = 7', 'pragma USER_VERSION')).toEqual(['7']);
  });

  test('on DuckDB', async () => {
    const { bench, folder, file, fresh, perform } = await besideAFile(DUCKDB);
    const refused = [
      `ATTACH '${fresh}' AS other`,
      `COPY t TO '${fresh}'`,
      `FROM read_text('${file}')`,
      `LOAD '${fresh}.duckdb_extension'`,
      'SET enable_external_access = true',
    ];
    for (const sql of refused) await expect(perform(sql), sql).rejects.toThrow(/disabled|locked/);
    await expect(bench.shape('dwh', '', `FROM read_csv('${file}')`)).rejects.toThrow('disabled');
    expect(readdirSync(folder)).toEqual(['other.csv']);
  });

  test.skipIf(!MARIADB.available)('on MariaDB', async () => {
    const { bench, file, perform } = await besideAFile(MARIADB);
    await expect(perform(`LOAD DATA LOCAL INFILE '${file}' INTO TABLE t`)).rejects.toThrow(
      'LOAD DATA LOCAL is not allowed',
    );
    expect(await lines(bench.dwh, 'SELECT * FROM t')).toEqual([]);
  });
});

describe('a folder that has a project in it', () => {
  function withProject(above) {
    const root = join(above, 'etl');
    for (const name of ['rowloom.json', '.rowloom/secrets/dwh.bin', 'connections/dwh.json']) {
      mkdirSync(dirname(join(root, name)), { recursive: true });
      writeFileSync(join(root, name), '{}');
    }
    return root;
  }
  const folderAt = (path) => new Folder('files', { kind: 'file', path });

  test("gives no name for the project's own files", () => {
    const above = temporaryFolder();
    const root = withProject(above);
    symlinkSync(join(root, 'connections'), join(above, 'link'));
    const own = [
      'etl/rowloom.json',
      'etl/Connections/dwh.json',
      'etl\\workflows\\new.json',
      'etl/data/../environments/live/connections/dwh.json',
      'etl/mappings',
      'link/dwh.json',
      'other/ROWLOOM.json',
    ];
    for (const name of own) expect(() => folderAt(above).pathOf(name), name).toThrow('own files');
    for (const name of ['etl/.rowloom/secrets/dwh.bin', 'etl\\.rowloom\\key', 'C:\\a', '..\\a'])
      expect(() => folderAt(above).pathOf(name), name).toThrow('within the folder');
    for (const name of ['etl/data/tests/a.json', 'tests/a.json', 'etl/a.json'])
      expect(folderAt(above).pathOf(name)).toBe(join(above, name));

    const secrets = folderAt(join(root, '.rowloom', 'secrets'));
    expect(() => secrets.pathOf('dwh.bin')).toThrow('own files');
    expect([secrets.files(), folderAt(root).files()]).toEqual([[], []]);
  });

  test('is not written there by a name that comes from the rows', async () => {
    const { bench, folder } = await exporting('id INTEGER, name TEXT', [[1, 'rowloom']], {
      table: 'etl/*.json',
      namePort: 'name',
    });
    const root = withProject(folder);
    expect((await bench.attempt()).error.message).toContain('own files');
    expect(readFileSync(join(root, 'rowloom.json'), 'utf8')).toBe('{}');
  });
});
