import { SQLITE } from '@rowloom/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runScript } from '../../src/index.ts';
import { Bench } from '../support.ts';
import { scriptedMssql } from './scripted/mssql.ts';
import { failure } from './scripted/script.ts';
import { typed } from './scripted/tds.ts';

async function withColumn(native, values) {
  const rows = values.map((value) => [value]);
  const server = await scriptedMssql({ T: { columns: { V: native }, key: 'V', rows } });
  const [file, { script }] = [await SQLITE.open(), server];
  onTestFinished(() => file.close());
  await file.exec("CREATE TABLE T (V TEXT); INSERT INTO T VALUES ('Ω')");
  return { script, reading: new Bench(server, file), writing: new Bench(file, server) };
}

describe('the real driver of SQL Server, against a scripted server', () => {
  test.each([
    ['money', Buffer.from('8000000000000000', 'hex'), '-922337203685477.5808', 'BINARY(8)'],
    ['money', Buffer.from('0000000000000007', 'hex'), '0.0007', 'BINARY(8)'],
    ['decimal(38,0)', '9'.repeat(38), '9'.repeat(38), 'NVARCHAR(50)'],
    ['datetime2(7)', '9999-12-31 23:59:59.9999999', '9999-12-31 23:59:59.999999', 'NVARCHAR(50)'],
    [
      'datetimeoffset(7)',
      '2025-01-01 05:45:00.0000010 +05:45',
      '2025-01-01 00:00:00.000001+00:00',
      'NVARCHAR(40)',
    ],
    ['real', Math.fround(1.1), '1.1'],
    ['varbinary(max)', Buffer.from([0, 255]), '\\x00ff'],
    ['nvarchar(max)', '"🧵,\r\n', '"🧵,\r\n'],
  ])('reads a %s exactly', async (native, sent, value, type) => {
    const { script, reading } = await withColumn(native, [sent, null]);
    await reading.source('src', 'T');
    expect((await reading.preview('src')).rows.map(({ values }) => values)).toEqual([
      [value],
      [null],
    ]);
    expect(/WITH RESULT SETS \(\(c0 (.*), c1/.exec(script.sent.join('\n'))?.[1]).toBe(type);
  });

  test('streams more rows than one batch has, and refuses a type that it would round', async () => {
    const numbers = Array.from({ length: 5000 }, (_, at) => String(at));
    const { script, reading } = await withColumn('int', numbers);
    await reading.template('copy', 'T', 'COPY', { createTarget: true });
    await reading.run();
    expect((await reading.dwh.rows('SELECT V FROM COPY')).flat()).toEqual(numbers);
    script.tables.T.columns.V = 'sql_variant';
    await reading.template('copy', 'T', 'OTHER', { createTarget: true });
    await expect(reading.run()).rejects.toThrow('The type of V cannot be read without loss');
  });

  test('8. reads back past a seventh digit, and finds no change in it', async () => {
    const { script, reading } = await withColumn('datetime2(7)', ['2025-01-01 07:30:11.2500004']);
    await reading.template('append', 'T', 'COPY', {
      key: ['V'],
      changedAt: 'V',
      createTarget: true,
    });
    reading.mapping.nodes[0].load.lookBack = 0;
    expect([(await reading.run()).inserted, (await reading.run()).inserted]).toEqual([1, 0]);
    expect(script.sent.at(-1)).toContain(
      "DATEADD(millisecond, -4, CAST(CAST(N''2025-01-01 07:30:11.25",
    );
  });

  test('compares a time with a datetime, unless that would round it', async () => {
    const { writing } = await withColumn('datetime', []);
    await writing.src.exec(`DROP TABLE T; CREATE TABLE T (V TIMESTAMP);
      INSERT INTO T VALUES ('2025-01-01 10:00:00.007'), ('2025-01-01 10:00:00.005')`);
    await writing.template('append', 'T', 'T', { key: ['V'] });
    expect((await writing.attempt()).error.message).toMatch(
      /^Row 2 .*\.005000 must be in the steps/,
    );
  });

  test('makes a bad row of a character that the code page lacks', async () => {
    const { script, writing } = await withColumn('varchar(9)', []);
    script.on(/^SELECT MIN\(CASE WHEN CONVERT/, [['0']]);
    await writing.template('copy', 'T', 'T');
    expect((await writing.attempt()).error).toMatchObject({
      code: 'bad-row',
      message: expect.stringContaining('V is varchar(9), and cannot hold it'),
    });
    expect(script.sent).not.toContain('COMMIT TRANSACTION');
  });

  test.each([
    [/sp_getapplock/, [['-1']], /^Another writer has held .*T for more than/],
    [/@@TRANCOUNT/, [['0']], /has ended the transaction in SQL Server \(dwh\)/],
    [/^DELETE/, failure('Permission denied', { number: 229 }), /says: Permission denied\.$/],
  ])('commits nothing after a bad answer to %s', async (statement, answer, message) => {
    const { script, writing } = await withColumn('nvarchar(9)', []);
    await writing.template('copy', 'T', 'T');
    script.on(statement, answer);
    await expect(writing.run()).rejects.toThrow(message);
    expect(script.sent).not.toContain('COMMIT TRANSACTION');
  });

  test('does not take a lost connection for the end of the rows', async () => {
    const { script, reading } = await withColumn('int', ['1']);
    await reading.template('copy', 'T', 'COPY', { createTarget: true });
    script.on(/^SELECT "V"/, 'hang up');
    await expect(reading.run()).rejects.toThrow('Connection src was lost');
  });

  test('gives the values of a SQL task exactly, or not at all', async () => {
    const { script, writing } = await withColumn('int', []);
    const given = async (info, hex) => {
      script.on(/^SELECT top/, [[typed(info, hex)]]);
      const task = { connection: 'dwh', statements: ['SELECT top'] };
      return (await runScript({ connections: writing.connections, script: task, wanted: 1 }))[0];
    };
    const [decimal, datetime2, date, time] = [0x6a, 0x2a, 0x28, 0x29];
    expect(await given([decimal, 9, 18, 8], '000a00000000000000')).toBe('-0.0000001');
    expect(await given([decimal, 9, 18, 0], '016400000000000000')).toBe('100');
    expect(await given([datetime2, 7], 'ffbf692ac9dab937')).toBe('9999-12-31 23:59:59.999999');
    expect(await given([date], 'dab937')).toBe('9999-12-31');
    expect(await given([time, 7], '0a00000000')).toBe('00:00:00.000001');
    await expect(given([decimal, 9, 18, 0], '010100000000002000')).rejects.toThrow('Cast it');
  });

  test.each([
    ['uniqueidentifier', "LEN(REPLACE(REPLACE(c0, '{', ''), '}', '')) > 36"],
    ['time(0)', 'TRY_CONVERT(time(0), c0) <> TRY_CONVERT(TIME, c0)'],
  ])('asks whether a %s would change its text', async (native, condition) => {
    const { script, writing } = await withColumn(native, []);
    await writing.template('copy', 'T', 'T');
    await writing.run();
    expect(script.sent.find((sql) => sql.startsWith('SELECT MIN(CASE'))).toContain(condition);
  });

  test.each([
    [[18456], 'refused the password of user loader'],
    [[4060, 18456], 'has no database dwh'],
  ])('explains a login that fails with %j', async (numbers, explanation) => {
    const { script, reading } = await withColumn('int', []);
    script.refusals = numbers.map((number) => failure('Login failed.', { number }));
    await expect(reading.shape('src', 'T')).rejects.toThrow(explanation);
  });
});
