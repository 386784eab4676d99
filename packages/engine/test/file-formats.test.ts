import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { benchOnFiles, typesOf } from './file-bench.ts';

function workbook(sheets, { texts = [], properties = '' } = {}) {
  const names = Object.keys(sheets);
  const related = (id, type, target) =>
    `<Relationship Id="${id}" Type="x/${type}" Target="${target}"/>`;
  const listed = names.map((name) => `<sheet name="${name}" r:id="${name}"/>`);
  const relationships = [
    related('a', 'styles', 'styles.xml'),
    related('b', 'sharedStrings', '/xl/texts.xml'),
    ...names.map((name) => related(name, 'worksheet', `${name}.xml`)),
  ];
  const formats =
    '<numFmt numFmtId="164" formatCode="00000"/><numFmt numFmtId="165" formatCode="000\\-00"/>';
  const styles = [0, 22, 164, 165].map((format) => `<xf numFmtId="${format}"/>`);
  const parts = {
    'xl/workbook.xml': `<workbook><workbookPr ${properties}/>${listed.join('')}</workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${relationships.join('')}</Relationships>`,
    'xl/styles.xml': `<styleSheet>${formats}<cellXfs>${styles.join('')}</cellXfs></styleSheet>`,
    'xl/texts.xml': `<sst>${texts.map((text) => `<si>${text}</si>`).join('')}</sst>`,
  };
  for (const [name, rows] of Object.entries(sheets))
    parts[`xl/${name}.xml`] =
      `<worksheet>${rows.map((row) => `<row>${row}</row>`).join('')}</worksheet>`;
  return zipSync(
    Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])),
  );
}

const words = (...texts) =>
  texts.map((text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`).join('');
const number = (text, style = 0) => `<c s="${style}"><v>${text}</v></c>`;

test('a workbook gives what its cells show, from the sheet that has a table', async () => {
  const sheets = {
    Notes: [words('Read me')],
    Orders: [
      words('Orders of March'),
      words('id', 'zip', 'share', 'at', 'note'),
      [
        number('9007199254740993'),
        number(123, 2),
        number('0.30000000000000004'),
        number('45322.520833333336', 1),
        '<c t="s"><v>0</v></c>',
      ].join(''),
      `${number(2)}<c r="C4"><v>1.5E-2</v></c>${number(59, 1)}`,
      `${number(3)}<c><f>A1</f></c>`,
    ],
  };
  const texts = ['<r><t>a_x000A_</t></r><r><t>b</t></r><rPh><t>sound</t></rPh>'];
  const { source, write, rows } = await benchOnFiles({ 'a.xlsx': workbook(sheets, { texts }) });
  const node = await source('a.xlsx');
  expect(node.format).toEqual({ kind: 'excel', sheet: 'Orders' });
  expect(await rows()).toEqual([
    ['9007199254740993', '00123', '0.300', '2024-01-31 12:30:00', 'a\nb'],
    ['2', null, '0.015', '1900-02-28 00:00:00', null],
    expect.stringContaining('Row 5 of a.xlsx has a formula without a result in column 2'),
  ]);
  write('a.xlsx', workbook(sheets, { texts, properties: 'date1904="1"' }));
  expect((await rows())[0][3]).toBe('2028-02-01 12:30:00');
  node.format.sheet = 'April';
  await expect(rows()).rejects.toThrow('a.xlsx has no sheet April. It has Notes, Orders.');
  write('a.xlsx', 'id,zip');
  await expect(rows()).rejects.toThrow('a.xlsx is not a workbook');
});

test('an error in a cell is a bad row, and a code keeps the zeros of its format', async () => {
  const failed = '<c t="e"><v>#N/A</v></c>';
  const sheet = [words('code', 'sum'), number(1234, 3) + number(1.5), number(1, 3) + failed];
  const { source, rows } = await benchOnFiles({ 'a.xlsx': workbook({ sheet }) });
  expect(typesOf(await source('a.xlsx'))).toBe('code string, sum decimal(18,2)');
  expect(await rows()).toEqual([
    ['012-34', '1.50'],
    expect.stringContaining('Row 3 of a.xlsx has the error #N/A in sum'),
  ]);
});

test('a fixed-width header must be the one that was saved', async () => {
  const { source, write, rows } = await benchOnFiles({ 'a.dat': 'id  name amt\n1   a    100\n' });
  await source('a.dat');
  for (const other of ['1   a    100\n2   b    200\n', 'amt name id \n100 a    1  \n']) {
    write('a.dat', other);
    await expect(rows()).rejects.toThrow(/^The header of a.dat has .*, and not id, name, amt\./);
  }
});

test('JSON keeps its digits, as a document or on lines', async () => {
  const items = [
    '{"id": 9007199254740993, "zip": "00123", "sum": 12345678901234567.89, "to": {"city": ""}, "tags": [1.10]}',
    '{"sum": 1e2, "ID": 2, "to": {"city": null}}',
  ];
  const expected = [
    ['9007199254740993', '00123', '12345678901234567.89', '', '[1.10]'],
    ['2', null, '100.00', null, null],
  ];
  const { source, write, rows } = await benchOnFiles({ 'a.json': `{"n": 2, "data": [${items}]}` });
  expect(typesOf(await source('a.json'))).toBe(
    'id bigint, zip string, sum decimal(38,2), to_city string, tags string',
  );
  expect(await rows()).toEqual(expected);
  write('a.json', `${items.join('\r\n\n')}\n{"id": \n{"id": ${'['.repeat(70)}${']'.repeat(70)}}`);
  expect(await rows()).toEqual([
    ...expected,
    expect.stringContaining('Line 4 of a.json is not JSON'),
    expect.stringContaining('Line 5 of a.json is nested more than 64 deep'),
  ]);
  write('a.json', `[${items[1]}]`);
  expect(await rows()).toEqual([expected[1]]);
  write('a.json', '[{"id": 3, "to": {"city": "x"}}]');
  await expect(rows()).rejects.toThrow('a.json has no column sum.');
  write('a.json', `{"n": 2, "data": [${items}, `);
  await expect(rows()).rejects.toThrow('Line 1 of a.json is not JSON');
  write('a.json', `{"errors": [], "result": {"page": 1, "items": [${items}]}}`);
  expect((await source('a.json')).format.rowsAt).toBe('result.items');
  expect(await rows()).toEqual(expected);
});

test('fixed width is proposed from its gaps, and read by offsets and formats', async () => {
  const { source, write, rows } = await benchOnFiles({
    'a.dat': 'id name  born\n01 Zoë😀  31-JAN-99\n02 ***** 01-FEB-03\n03 Al\n',
  });
  const node = await source('a.dat', { format: { header: true } });
  expect(node.columns.map(({ name, offset, width }) => `${name} ${offset} ${width}`)).toEqual([
    'id 0 3',
    'name 3 6',
    'born 9 9',
  ]);
  Object.assign(node.columns[2], { type: 'date', dateFormat: 'DD-MON-RR' });
  node.format.nullText = '*';
  const good = [
    ['01', 'Zoë😀', '1999-01-31'],
    ['02', null, '2003-02-01'],
  ];
  expect(await rows()).toEqual([
    ...good,
    expect.stringContaining('Line 4 of a.dat has 5 characters, and not 18'),
  ]);
  node.format.padShortRows = true;
  expect(await rows()).toEqual([...good, ['03', 'Al', null]]);
  Object.assign(node.format, { header: false, lineEnd: 'none', recordGap: 1 });
  write('a.dat', '01 Zoë😀  31-JAN-99#02 ***** 01-FEB-03#03 Al    31-FEB-03');
  expect(await rows()).toEqual([
    ...good,
    expect.stringContaining("Row 3 of a.dat: '31-FEB-03' is not a date in the form DD-MON-RR"),
  ]);
});

test('without a header, columns bind by position, also once some are removed', async () => {
  const { source, rows } = await benchOnFiles({
    'a.csv': "HEAD'\n1|'a|b'|x\n2|NULL|y\n3|'NULL'|z\nEND",
  });
  const format = { quote: "'", nullText: 'NULL', skipRows: 1, skipLastRows: 1, header: false };
  const node = await source('a.csv', { format });
  node.columns = [node.columns[1]];
  expect(await rows()).toEqual([['a|b'], [null], ['NULL']]);
});

test('Parquet keeps its types, and a value that a port cannot hold is a bad row', async () => {
  const { folder, source, rows } = await benchOnFiles();
  const duckdb = await DuckDBInstance.create();
  const copy = async (values) =>
    (await duckdb.connect()).run(`COPY (SELECT ${values}) TO '${join(folder, 'a[1].parquet')}'`);
  await copy(`9007199254740993 AS id, 12345678901234567890.12 AS sum, '\\x00\\xFF'::BLOB AS bytes, [1, 2] AS list,
    TIMESTAMPTZ '2025-01-31 12:00:00.000001+02' AS seen, 0.1::FLOAT AS share, '' AS note`);
  expect(typesOf(await source('a[1].parquet'))).toBe(
    'id bigint, sum decimal(22,2), bytes binary, list string, seen timestamptz, share double, note string',
  );
  expect(await rows()).toEqual([
    [
      '9007199254740993',
      '12345678901234567890.12',
      '\\x00ff',
      '[1,2]',
      expect.stringMatching(/^2025-01-31 10:00:00.000001/),
      '0.1',
      '',
    ],
  ]);
  await copy("1 AS id, TIMESTAMP_NS '2025-01-31 12:00:00' AS seen");
  await source('a[1].parquet');
  await copy("unnest([1.0, 1.5]) AS id, TIMESTAMP_NS '2025-01-31 12:00:00' AS seen");
  expect(await rows()).toEqual([
    ['1', '2025-01-31 12:00:00'],
    expect.stringContaining("Row 2 of a[1].parquet: '1.5' does not fit integer"),
  ]);
  await copy("1 AS id, TIMESTAMP_NS '2025-01-31 12:00:00.000000001' AS seen");
  expect((await rows())[0]).toContain("'2025-01-31 12:00:00.000000001'");
  duckdb.closeSync();
});
