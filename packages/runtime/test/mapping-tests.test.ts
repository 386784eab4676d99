import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runMappingTest, validateTests } from '../src/index.ts';
import { COLUMNS, copy, load, Site, source, target, text, wired } from './site.ts';

const rows = (columns, ...values) => ({ columns: columns.split(' '), rows: values });
const cities = (...values) => rows('id city', ...values);
const [OSLO, ROME] = [
  ['1', 'Oslo'],
  ['2', 'Rome'],
];
const PG = { connection: 'pg' };

/** A project with the mapping `m`. Its PostgreSQL connections name a host by a variable that is not set. */
async function siteWith(mapping) {
  const site = await Site.open();
  for (const name of ['pg', 'other']) {
    const settings = { kind: 'postgres', host: `\${UNSET_${name}}`, port: 1, tls: 'off' };
    site.save('connection', name, { settings: { ...settings, database: name, user: 'u' } });
  }
  site.connect('out', 'file:out');
  site.save('mapping', 'm', mapping);
  site.test = (content, options) => {
    if (content) site.save('test', 't', { mapping: 'm', ...content });
    return runMappingTest(site.workspace, { name: 't' }, options);
  };
  site.passes = async (content) => {
    const result = await site.test(content);
    expect(result).toMatchObject({ problems: [], differences: [], status: 'passed' });
    return result;
  };
  return site;
}

function through(node, { read, write, parameters } = {}) {
  const inputs = COLUMNS.map(({ name }) => ({ name }));
  return {
    parameters,
    nodes: [source('a', read), { name: 'mid', inputs, ...node }, target('b', write)],
    links: wired('src', 'mid', 'tgt'),
  };
}

function computing(expression, type, settings = {}) {
  const write = { columns: [COLUMNS[0], { name: 'city', type }], ...settings.write };
  const mapping = through(
    { kind: 'expression', outputs: [{ name: 'made', expression }] },
    { ...settings, write },
  );
  mapping.links.at(-1).from = 'mid.made';
  return mapping;
}

test('a test needs no connection, and leaves nothing behind', async () => {
  const site = await siteWith(copy('a', 'b', { read: PG, write: PG }));
  await site.passes({ given: { a: cities(OSLO, ROME) }, expected: { b: cities(ROME, OSLO) } });
  expect(readdirSync(join(site.root, '.rowloom/scratch'))).toEqual([]);
  expect(await site.monitor.latest({ mapping: 'm' })).toBeUndefined();
});

test('a failure shows missing, unexpected and changed rows, and an update accepts them', async () => {
  const site = await siteWith(copy('a', 'b'));
  const given = { a: cities(OSLO, ['2', ''], ['3', 'Bern']) };
  const expected = { tgt: cities(OSLO, ['2', null], ['4', 'Graz']) };
  expect(await site.test({ given, expected })).toMatchObject({
    status: 'failed',
    differences: [
      {
        table: 'b',
        key: ['id'],
        missing: [['4', 'Graz']],
        unexpected: [['3', 'Bern']],
        changed: [{ expected: ['2', null], actual: ['2', ''] }],
      },
    ],
  });
  expect((await site.test(undefined, { update: true })).status).toBe('updated');
  expect(site.read('tests/t.json')).toContain(
    '"tgt": {\n      "columns": ["id", "city"],\n      "rows": [\n        ["1", "Oslo"],\n        ["2", ""],\n',
  );
  await site.passes();
});

test('a row counts as often as it is there, and an ignored column not at all', async () => {
  const columns = COLUMNS.map(({ key, ...column }) => column);
  const site = await siteWith(copy('a', 'b', { write: { columns } }));
  const given = { a: cities(OSLO, OSLO) };
  const { differences } = await site.test({ given, expected: { b: cities(OSLO) } });
  expect(differences).toMatchObject([{ missing: [], unexpected: [OSLO] }]);
  await site.passes({
    given,
    expected: { b: { ...cities(['1', 'x'], ['1', 'y']), ignore: ['CITY'] } },
  });
});

test('values stay exact, however they are spelled', async () => {
  const cases = [
    ['bigint', '9223372036854775807', '9223372036854775807', '9223372036854775806'],
    ['decimal(38,9)', '12345678901234567890.1', '12345678901234567890.10', '12345678901234567890'],
    ['decimal(9,8)', '0.00000001', '1e-8', '0'],
    ['decimal', '0.1234567891', '.1234567891', '0.123456789'],
    ['double', '0.30000000000000004', '3.0000000000000004e-1', '0.3'],
    ['char(5)', 'N7   ', 'N7', ' N7'],
    ['string', '007', '007', '7'],
    ['string(9)', "a\0'\n ", "a\0'\n ", "a\0'\n"],
    ['boolean', 'true', '1', '0'],
    ['date', '2025-02-03', '2025-02-03 00:00:00', '2025-03-02'],
    ['timestamp', '2025-02-03T04:05:06.000070', '2025-02-03 04:05:06.00007', '2025-02-03 04:05:06'],
    ['timestamptz', '2025-02-03 01:00:00+02', '2025-02-02 23:00:00Z', '2025-02-03 01:00:00'],
    ['binary', '\\x00FF', '\\x00ff', '\\x00'],
  ];
  const columns = cases.map(([type], at) => ({ name: `c${at}`, type }));
  const links = columns.map(({ name }) => ({ from: `src.${name}`, to: `tgt.${name}` }));
  const site = await siteWith({
    ...copy('a', 'b', { read: { columns }, write: { columns } }),
    links,
  });
  const row = (at) => ({
    columns: columns.map(({ name }) => name),
    rows: [cases.map((one) => one[at])],
  });
  await site.passes({ given: { a: row(1) }, expected: { b: row(2) } });
  const { differences } = await site.test({ given: { a: row(1) }, expected: { b: row(3) } });
  const [{ missing, unexpected }] = differences;
  expect(missing[0].filter((cell, at) => cell === unexpected[0][at])).toEqual([]);
});

test('a value must fit the type of its column, even one that SQLite does not have', async () => {
  const site = await siteWith(computing('id * 40000', 'smallint'));
  const given = { a: cities(OSLO) };
  const failed = await site.test(
    { given, expected: { b: cities(['1', '40000']) } },
    { update: true },
  );
  expect(failed).toMatchObject({ status: 'failed', canAccept: false });
  expect(failed.problems).toEqual([expect.stringMatching(/^The run failed.*40000.*smallint/)]);
  await site.passes({ given, expectedFailure: 'smallint', expected: { b: cities() } });
  expect((await site.test({ given, expectedFailure: 'too long' })).problems).toEqual([
    expect.stringContaining('The run was to fail with "too long", but it failed so:'),
  ]);
  expect((await site.test({ expectedFailure: 'smallint' })).problems).toEqual([
    'The run was to fail with "smallint", but it succeeded.',
  ]);
});

test('tables of one name in two schemas and two connections stay apart', async () => {
  const side = (name, from, to) => ({
    nodes: [source('t', { name: `src_${name}`, ...from }), target('t', { name, ...to })],
    links: wired(`src_${name}`, name),
  });
  const first = side('one', { ...PG, schema: 'stage' }, { ...PG, schema: 'dwh' });
  const second = side(
    'two',
    { ...PG, schema: 'dwh' },
    { connection: 'other', schema: 'dwh', loadOrder: 2 },
  );
  const site = await siteWith({
    nodes: [...first.nodes, ...second.nodes],
    links: [...first.links, ...second.links],
  });
  await site.passes({
    given: { 'stage.t': cities(OSLO), 'pg:dwh.t': cities(ROME) },
    expected: { 'pg:dwh.t': cities(OSLO, ROME), 'other:dwh.t': cities(OSLO, ROME) },
  });
});

test('a source joins the given rows of its tables', async () => {
  const read = {
    ...PG,
    schema: 'x',
    joins: [
      { schema: 'y', table: 'a', name: 'j', type: 'left', on: [{ left: 'id', right: 'ref' }] },
    ],
    columns: [
      COLUMNS[0],
      { name: 'ref', column: 'id', type: 'bigint', of: 'j' },
      { ...COLUMNS[1], of: 'j' },
    ],
  };
  const site = await siteWith(copy('a', 'b', { read }));
  await site.passes({
    given: { 'x.a': rows('id', ['1'], ['3']), 'y.a': cities(OSLO, ROME) },
    expected: { b: cities(OSLO, ['3', null]) },
  });
});

test.each([
  { sql: 'SELECT id::bigint, city FROM generate_cities()', filter: 'id > 0' },
  { nativeFilter: true, filter: "city ~* '^o'" },
])('the rows of a node with its own SQL are given as the result of that', async (read) => {
  const site = await siteWith(copy('a', 'b', { read: { ...PG, ...read } }));
  expect(await site.test({ expected: { b: cities() } })).toMatchObject({
    status: 'invalid',
    problems: [expect.stringContaining('Give the rows of its result as "src".')],
  });
  const { notes } = await site.passes({
    given: { src: cities(ROME) },
    expected: { b: cities(ROME) },
  });
  expect(notes).toEqual(['The SQL of src was not run. Its given rows are the result.']);
});

test('the rows of a file are compared in their order, and no file is written', async () => {
  const sorter = { kind: 'sorter', keys: [{ port: 'city', descending: true }] };
  const site = await siteWith(through(sorter, { write: { connection: 'out', table: 'b.csv' } }));
  const given = { a: cities(OSLO, ROME) };
  await site.passes({ given, expected: { 'b.csv': cities(ROME, OSLO) } });
  expect((await site.test({ given, expected: { 'b.csv': cities(OSLO, ROME) } })).problems).toEqual([
    'b.csv has its rows in another order, from row 1 on.',
  ]);
  expect(site.read('out/b.csv')).toBeUndefined();
});

test('the clock, parameters and variables are those of the test', async () => {
  const parameters = [text('WORD', 'usual'), text('TOP', '', { aggregation: 'max' })];
  const made =
    "$$WORD || ' ' || TO_CHAR(SESSSTARTTIME, 'YYYY HH24') || ' ' || SETMAXVARIABLE($$TOP, city)";
  const site = await siteWith(computing(made, 'string', { parameters }));
  const content = {
    clock: '2001-02-03 06:00:00+02:00',
    parameters: { WORD: 'own' },
    state: { $$TOP: 'Pisa' },
    given: { a: cities(OSLO, ROME) },
    expected: { b: cities(['1', 'own 2001 04 Pisa'], ['2', 'own 2001 04 Rome']) },
  };
  await site.passes({ ...content, expectedState: { $$TOP: 'Rome' } });
  expect((await site.test({ ...content, expectedState: { $$TOP: 'Oslo' } })).problems).toEqual([
    '$$TOP is saved as "Rome", and not as "Oslo".',
  ]);
});

test('an incremental source reads from the watermark of the test', async () => {
  const read = { load: { type: 'incremental', changedAt: 'id', lookBack: 0 } };
  const site = await siteWith(copy('a', 'b', { read, write: { updateElseInsert: true } }));
  await site.passes({
    state: { src: '2' },
    given: { a: cities(OSLO, ROME, ['3', 'Bern']) },
    expected: { b: cities(ROME, ['3', 'Bern']) },
    expectedState: { src: '3' },
  });
});

test('a reject that is not expected fails the test', async () => {
  const strategy = { kind: 'updateStrategy', expression: 'IIF(id = 1, DD_REJECT, DD_INSERT)' };
  const site = await siteWith(through(strategy));
  const content = { given: { a: cities(OSLO, ROME) }, expected: { b: cities(ROME) } };
  expect((await site.test(content)).differences).toMatchObject([
    { table: 'tgt', of: 'rejects', unexpected: [[...OSLO, expect.any(String)]] },
  ]);
  await site.passes({ ...content, expectedRejects: { tgt: rows('id', ['1']) } });
});

test('bad rows within the error limit of a test, or of its task, are rejects', async () => {
  const site = await siteWith(copy('a', 'b'));
  site.save('workflow', 'wf', { tasks: [load('m', { errorLimit: 2 })] });
  const content = {
    given: { a: cities(OSLO, ['two', 'Rome'], ['3', 'Bern']), b: cities(['3', 'Graz']) },
    expected: { b: cities(OSLO, ['3', 'Graz']) },
    expectedRejects: { src: rows('city', ['Rome']), tgt: cities(['3', 'Bern']) },
  };
  await site.passes({ ...content, errorLimit: 2 });
  const as = { workflow: 'wf', task: 'm' };
  await site.passes({ ...content, as });
  expect((await site.test({ ...content, as, errorLimit: 1 })).problems).toEqual([
    expect.stringMatching(/^The run failed/),
  ]);
});

describe('what needs the real database', () => {
  const updateOverride = "UPDATE b SET city = city || '/' || :TU.city WHERE id = :TU.id";
  const write = { updateOverride, treatRowsAs: 'update' };
  const given = { a: cities(['1', 'Rome']), b: cities(OSLO) };

  test('an update override runs if it was written for SQLite', async () => {
    const site = await siteWith(copy('a', 'b', { write }));
    await site.passes({ given, expected: { b: cities(['1', 'Oslo/Rome']) } });
  });

  test('is refused until the test skips it, and is named even then', async () => {
    const mapping = copy('a', 'b', { write: { ...write, ...PG } });
    mapping.nodes.push({ kind: 'procedure', name: 'sp', ...PG, procedure: 'tidy', when: 'after' });
    const site = await siteWith(mapping);
    site.save('workflow', 'wf', { tasks: [load('m', { postSql: [{ sql: 'ANALYZE b' }] })] });
    const content = { as: { workflow: 'wf', task: 'm' }, given, expected: { b: cities(OSLO) } };
    const { status, problems } = await site.test(content);
    expect([status, ...problems.map((one) => /add "(\w+)"/.exec(one)[1])]).toEqual([
      'invalid',
      'sp',
      'tgt',
      'postSql',
    ]);
    const { notes } = await site.passes({ ...content, skip: ['sp', 'tgt', 'postSql'] });
    expect(notes.slice(0, 3)).toEqual([
      'It skipped the procedure tidy.',
      'It skipped the update override of tgt.',
      'It skipped the post-SQL of the task.',
    ]);
  });
});

test('a bad test is not valid, and its message names the place and the cause', async () => {
  const site = await siteWith(copy('a', 'b'));
  const expected = { b: cities() };
  const cases = [
    [{ mapping: 'mm' }, 'At mapping: The project has no mapping mm. Did you mean m?'],
    [
      { given: { a: cities([1, 'x']) } },
      /given\.a\.rows\[0\]\[0\]: A value is null or text in quotes/,
    ],
    [{ given: { a: cities(OSLO, ['2']) } }, 'given.a.rows[1]: It has 1 value for 2 columns.'],
    [
      { given: { customers: cities() } },
      'The mapping starts from no table customers. There is a, b.',
    ],
    [{ given: { a: cities(), src: cities() } }, 'At given.src: It is the same table as a.'],
    [{ given: { a: rows('cty') } }, 'no column cty of a. Did you mean city?'],
    [{ expected: { a: cities() } }, 'At expected.a: The mapping writes no table a.'],
    [{ expected: { b: { ...rows('id'), ignore: ['id'] } } }, 'No column is left to compare.'],
    [{ expected: {} }, 'The test expects nothing yet.'],
    [{ clock: '01/02/2025' }, 'at clock: This is not a time such as'],
    [{ parameters: { X: '1' } }, 'At parameters.X: The mapping has no parameter $$X.'],
    [{ state: { src: '1' } }, 'At state.src: Nothing is saved under this name.'],
    [
      { state: { $LastRunTime: 'noon' } },
      'At state.$LastRunTime: This is not a value of timestamp.',
    ],
    [{ skip: ['tgt'] }, 'tgt is nothing that a test must skip.'],
  ];
  for (const [content, message] of cases) {
    site.write(
      'tests/t.json',
      JSON.stringify({ formatVersion: 1, mapping: 'm', expected, ...content }),
    );
    const [{ valid, diagnostics }] = validateTests(site.project);
    expect(diagnostics[0].message).toMatch(message);
    expect([valid, (await site.test()).status === 'passed']).toEqual([false, false]);
  }
  const { problems } = await site.test({ given: { b: cities(OSLO, OSLO) }, expected });
  expect(problems).toEqual([
    expect.stringMatching(/^At given.b.rows\[1\]: b cannot hold this row/),
  ]);
  await site.passes({
    given: { b: { ...cities(OSLO, OSLO), primaryKey: [] } },
    expected: { b: cities(OSLO, OSLO) },
  });
});
