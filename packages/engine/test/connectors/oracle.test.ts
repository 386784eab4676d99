import { SQLITE } from '@rowloom/testing';
import { FLOATING_DECIMAL } from '@rowloom/values';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { runScript } from '../../src/index.ts';
import { Bench, insert } from '../support.ts';
import { scriptedOracle } from './scripted/oracle.ts';
import { failure } from './scripted/script.ts';

async function withColumn(native, stored, given = ['a'], declared = 'TEXT') {
  const numbered = (values) => values.map((value, at) => [String(at + 1), value]);
  const columns = { ID: 'NUMBER(9,0)', V: native };
  const server = await scriptedOracle({ T: { columns, key: 'ID', rows: numbered(stored) } });
  const [file, { script }] = [await SQLITE.open(), server];
  onTestFinished(() => file.close());
  await file.exec(`CREATE TABLE T (ID INTEGER, V ${declared}); ${insert('T', numbered(given))}`);
  return { script, reading: new Bench(server, file), writing: new Bench(file, server) };
}

describe('the connector of Oracle, against a scripted connection', () => {
  test.each([
    ['NUMBER', '18.0625', '18.0625'],
    ['NUMBER(38,0)', '9'.repeat(38), '9'.repeat(38)],
    ['NUMBER(3,2)', '-.05', '-0.05'],
    ['DATE', '0001-01-01 23:59:59', '0001-01-01 23:59:59'],
    ['TIMESTAMP(9)', '9999-12-31 23:59:59.999999999', '9999-12-31 23:59:59.999999'],
    [
      'TIMESTAMP WITH TIME ZONE',
      '2025-01-01 05:45:00.000001000+05:45',
      '2025-01-01 00:00:00.000001+00:00',
    ],
    ['BINARY_FLOAT', Math.fround(1.1), '1.1'],
    ['RAW(2)', Buffer.from([0, 255]), '\\x00ff'],
  ])('reads a %s exactly', async (native, sent, value) => {
    const { reading } = await withColumn(native, [sent, null]);
    await reading.source('src', 'T');
    expect(await reading.values('src', 'V')).toEqual([value, '']);
  });

  test('keeps the places of a number that a query computes', async () => {
    const { reading } = await withColumn('NUMBER(0,0)', []);
    const { columns } = await reading.shape('src', '', 'SELECT "V" FROM "T"');
    expect(columns).toMatchObject([{ type: FLOATING_DECIMAL, enforced: false }]);
  });

  test('parses nothing but a query before it runs it', async () => {
    const { script, writing } = await withColumn('NUMBER', ['7']);
    const statements = ['RENAME A TO B', '/* last */ SELECT "V" FROM "T"'];
    script.on(/last/, [['7']]);
    const parsing = vi.spyOn(script, 'columnsOf').mockReturnValue([{ name: 'V' }]);
    script.on(/^RENAME/, []);
    const task = { connections: writing.connections, script: { connection: 'dwh', statements } };
    expect(await runScript({ ...task, wanted: 1 })).toEqual(['7']);
    expect(script.sent).toContain(statements[0]);
    expect(parsing).not.toHaveBeenCalledWith(statements[0]);
  });

  test('makes a bad row of a date before the year 1', async () => {
    const { reading } = await withColumn('DATE', ['0044-03-15 00:00:00 BC']);
    await reading.template('copy', 'T', 'COPY', { createTarget: true });
    expect((await reading.attempt()).error).toMatchObject({ code: 'bad-row', port: 'V' });
  });

  test('27. finds no change between empty text and the NULL that it is stored as', async () => {
    const { writing } = await withColumn('VARCHAR2(9)', [null], ['']);
    await writing.template('scd1', 'T', 'T', { key: ['ID'] });
    expect(await writing.run()).toMatchObject({ inserted: 0, updated: 0 });
  });

  test.each([
    ['DATE', 'DATE', '0001-01-01', '"0001-01-01 00:00:00.0"'],
    ['BINARY_DOUBLE', 'TEXT', '-Infinity', '"-INF"'],
    ['CHAR(3)', 'TEXT', '', '" "'],
  ])('binds a %s as text that needs no setting', async (native, declared, value, bound) => {
    const { script, writing } = await withColumn(native, [], [value], declared);
    await writing.template('copy', 'T', 'T');
    await writing.run();
    expect(script.transcript()).toContain(`-- ["1",${bound}]`);
  });

  test.each([
    [/^LOCK TABLE/, 'ORA-00054', /^Another writer has held T for more than/],
    [/^INSERT INTO "T"/, 'ORA-03113', /^Connection dwh was lost/],
    [/^INSERT INTO "T"/, 'ORA-12899', /^Row 1 of src_T.*ORA-12899/],
    [/^DELETE/, 'ORA-01031', /^Oracle \(dwh\) says: ORA-01031/],
  ])('commits nothing when %s fails with %s', async (statement, code, message) => {
    const { script, writing } = await withColumn('VARCHAR2(9)', []);
    await writing.template('copy', 'T', 'T');
    script.on(statement, failure(code, { code }));
    await expect(writing.run()).rejects.toThrow(message);
    expect(script.sent).not.toContain('COMMIT');
  });

  test.each([
    ['VARCHAR2(4000)', 'AL32UTF8', 'é'.repeat(2000), 'VARCHAR2(4000)'],
    ['VARCHAR2(4000)', 'WE8MSWIN1252', 'a'.repeat(3000), 'VARCHAR2(3000)'],
    ['VARCHAR2(4000)', 'WE8MSWIN1252', 'é'.repeat(500), 'NVARCHAR2(1000)'],
    ['NVARCHAR2(2000)', 'AL32UTF8', 'a'.repeat(1001), 'NVARCHAR2(4001)'],
  ])('binds a %s in %s by a size that keeps its place', async (native, charset, value, bound) => {
    const { script, writing } = await withColumn(native, [], [value]);
    script.on(/NLS_CHARACTERSET/, [[charset]]);
    await writing.template('copy', 'T', 'T');
    await writing.run();
    expect(script.transcript()).toContain(`-- ["VARCHAR2(1)","${bound}"]`);
  });

  test('wants a verified certificate from another machine, and explains a refusal', async () => {
    const { script, reading } = await withColumn('DATE', []);
    const remote = new Bench({ url: 'oracle://loader:secret@db.example.org/sales' });
    await remote.shape('src', 'T');
    expect(script.settings).toMatchObject({
      connectString: 'tcps://db.example.org:1521/sales',
      sslServerDNMatch: true,
    });
    script.refusal = failure('invalid credential', { code: 'ORA-01017' });
    await expect(reading.shape('src', 'T')).rejects.toThrow('refused the password of user loader');
  });
});
