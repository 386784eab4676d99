import { expect, test } from 'vitest';
import { contentsOf, imported } from './imported.ts';
import { field, instance, node, port, reading, settings, tag, wire } from './xml.ts';

const PORTS = ['id integer', 'city string'];
const passing = PORTS.map((one) => port(one));

function table(kind, NAME, id = { KEYTYPE: 'PRIMARY KEY' }) {
  const fields = [field(`${kind}FIELD`, 'id int', id), field(`${kind}FIELD`, 'city varchar')];
  return tag(kind, { NAME, DATABASETYPE: 'Oracle' }, fields);
}

const TABLES = [
  table('SOURCE', 'customer'),
  table('SOURCE', 'visit', { REFERENCEDTABLE: 'customer', REFERENCEDFIELD: 'id' }),
  table('TARGET', 'copy'),
];

async function siteWith(parts, ...folder) {
  const mapping = tag('MAPPING', { NAME: 'm' }, parts);
  const site = await imported({ Sales: [TABLES, mapping, folder] }, { isConnected: true });
  await site.db.exec(`CREATE TABLE copy (id INTEGER, city TEXT); CREATE TABLE visit (id INTEGER, city TEXT);
    INSERT INTO visit VALUES (2, 'Bern'), (1, 'Graz'), (2, 'Bern')`);
  return site;
}

test.each([
  [{}, '1 Graz,2 Bern,2 Bern'],
  [{ 'Select Distinct': 'YES', 'Number Of Sorted Ports': 1 }, '1 Graz,2 Bern'],
  [{ 'Source Filter': "customer.city = 'Oslo'" }, '1 Graz'],
  [{ 'User Defined Join': 'customer.id = visit.id + 2' }, '3 Graz'],
  [
    {
      'User Defined Join': '{ customer LEFT OUTER JOIN visit ON customer.id = visit.id }',
      'Source Filter': 'customer.id <> 2',
    },
    '1 Graz,3 ',
  ],
])('a qualifier joins two sources, with %j', async (all, rows) => {
  const site = await siteWith([
    instance('customer', 'Source Definition'),
    instance('visit', 'Source Definition'),
    node('SQ', 'Source Qualifier', passing, settings(all)),
    instance('copy', 'Target Definition'),
    wire('customer', 'SQ', 'id'),
    wire('visit', 'SQ', 'city'),
    wire('SQ', 'copy', 'id city'),
  ]);
  await site.loadHere();
  expect((await site.rows('copy')).join()).toBe(rows);
});

test.each([
  [{}, '1 Oslo,2 Rome', 0],
  [{ Delete: 'NO' }, '1 Oslo,2 Rome,3 old', 1],
  [{ 'Update as Update': 'NO', 'Update as Insert': 'YES' }, '1 Oslo,2 old,2 Rome', 0],
  [{ Insert: 'NO', 'Update as Update': 'NO' }, '2 old', 2],
])('a target with %j takes, changes or rejects flags', async (all, rows, rejected) => {
  const writer = tag('SESSIONEXTENSION', { SINSTANCENAME: 'copy' }, settings(all, 'ATTRIBUTE'));
  const site = await siteWith(
    [
      reading('customer', PORTS),
      node('UPD', 'Update Strategy', passing, settings({ 'Update Strategy Expression': 'id - 1' })),
      instance('copy', 'Target Definition'),
      wire('SQ', 'UPD', 'id city'),
      wire('UPD', 'copy', 'id city'),
    ],
    tag('SESSION', { NAME: 's', MAPPINGNAME: 'm' }, writer),
  );
  await site.db.exec("INSERT INTO copy VALUES (2, 'old'), (3, 'old')");
  expect([(await site.loadHere()).rejected, (await site.rows('copy')).join()]).toEqual([
    rejected,
    rows,
  ]);
});

test('pre-SQL and post-SQL run around their own load order, in its transaction', async () => {
  const counting = (name) => `INSERT INTO log SELECT '${name} ' || count(*) FROM copy`;
  const target = (name, ORDER) => [
    instance(
      name,
      'Target Definition',
      { TRANSFORMATION_NAME: 'copy' },
      settings({ 'Pre SQL': counting(`before ${name}`), 'Post SQL': counting(`after ${name}`) }),
    ),
    tag('TARGETLOADORDER', { TARGETINSTANCE: name, ORDER }),
  ];
  const site = await siteWith([
    reading('customer', PORTS, settings({ 'Pre SQL': 'DELETE FROM customer WHERE id = $$GONE' })),
    instance('visit', 'Source Definition'),
    node('SQ2', 'Source Qualifier', passing),
    target('B', 2),
    target('A', 1),
    field('MAPPINGVARIABLE', '$$GONE integer', { DEFAULTVALUE: 3 }),
    wire('visit', 'SQ2', 'id city'),
    wire('SQ', 'A', 'id city'),
    wire('SQ2', 'B', 'id city'),
  ]);
  await site.db.exec(
    "CREATE TRIGGER no BEFORE INSERT ON log WHEN new.note LIKE 'after B%' BEGIN SELECT raise(ABORT, 'no'); END",
  );
  expect((await site.run('m')).error).toContain('Post-SQL of B');
  expect([await site.log(), (await site.rows('customer')).length]).toEqual([[], 3]);
  await site.db.exec('DROP TRIGGER no');
  await site.loadHere();
  expect(await site.log()).toEqual(['before A 0', 'after A 2', 'before B 2', 'after B 5']);
});

test.each([
  [
    'Source Pre Load',
    { kind: 'procedure', schema: 'etl', procedure: 'tidy', arguments: '1, 2', when: 'before' },
  ],
  ['Normal', { kind: 'unsupported', what: 'A procedure that is called for each row' }],
])('a procedure of the type %s', (type, expected) => {
  const procedure = node(
    'SP',
    'Stored Procedure',
    settings({ 'Stored Procedure Type': type, 'Call Text': 'etl.tidy(1, 2)' }),
  );
  expect(contentsOf(tag('MAPPING', { NAME: 'm' }, procedure)).m.nodes).toMatchObject([expected]);
});

test.each([
  ["INSERT INTO copy VALUES (9, 'a;commit;'); COMMIT;", '9 a;commit;'],
  ['commit', ''],
])('the COMMIT in %s is left to the load', async (sql, rows) => {
  const site = await siteWith([
    reading('customer', PORTS, settings({ 'Source Filter': '1 = 0' })),
    instance('copy', 'Target Definition', {}, settings({ 'Pre SQL': sql })),
    wire('SQ', 'copy', 'id city'),
  ]);
  await site.loadHere();
  expect((await site.rows('copy')).join()).toBe(rows);
});

test.each([
  [
    'source',
    [
      ['', '5'],
      ['5', ''],
    ],
  ],
  [
    'unsupported',
    [
      ['', '5'],
      ['6', ''],
    ],
  ],
  [
    'unsupported',
    [
      ['1', '5'],
      ['5', ''],
    ],
  ],
])('a qualifier is a node of the kind %s if its partitions read %j', (kind, ranges) => {
  const partitions = ranges.map(([STARTRANGE, ENDRANGE]) =>
    tag('PARTITION', {}, tag('KEYRANGE', { NAME: 'id', STARTRANGE, ENDRANGE })),
  );
  const { m } = contentsOf(
    TABLES,
    tag(
      'MAPPING',
      { NAME: 'm' },
      reading('customer', PORTS),
      instance('copy', 'Target Definition'),
      wire('SQ', 'copy', 'id'),
    ),
    tag(
      'SESSION',
      { NAME: 's', MAPPINGNAME: 'm' },
      tag('SESSTRANSFORMATIONINST', { SINSTANCENAME: 'SQ' }, partitions),
    ),
  );
  expect(m.nodes.find(({ name }) => name === 'SQ').kind).toBe(kind);
});
