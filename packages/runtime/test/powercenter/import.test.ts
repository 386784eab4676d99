import { RowloomError } from '@rowloom/values';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { importExports } from '../../../powercenter/src/index.ts';
import { importFiles, migrationReport, refreshGraph } from '../../src/index.ts';
import { contentsOf, EMPTY, fileOf, imported } from './imported.ts';
import {
  exportOf,
  field,
  fileSource,
  fileTarget,
  instance,
  node,
  output,
  port,
  reading,
  settings,
  tag,
  wire,
} from './xml.ts';

const SALES = ['NAME string 20', 'AMOUNT decimal 9 0', 'DAY string 30'];

function sales(expression = 'AMOUNT / 3') {
  const computed = [
    output('SHORT string 4', 'NAME'),
    output('THIRD string 30', expression),
    output('HALF decimal 9 0', 'AMOUNT / 2'),
  ];
  const list = [
    port('v string 7', 'LOCAL VARIABLE', { EXPRESSION: "v || SUBSTR(NAME, 1, 3) || '.'" }),
    output('LIST string 7', 'v'),
  ];
  return [
    fileSource('IN', ['NAME string 20', 'AMOUNT number 9', 'DAY string 30']),
    fileTarget('OUT', [
      'SHORT string',
      'THIRD string 30',
      'HALF number 9 2',
      'DAY string 10',
      'LIST string',
    ]),
    tag(
      'MAPPING',
      { NAME: 'm', DESCRIPTION: 'Café' },
      reading('IN', SALES),
      node(
        'EXP',
        'Expression',
        port(SALES[0]),
        port(SALES[1]),
        port('DAY date/time'),
        computed,
        list,
      ),
      instance('OUT', 'Target Definition'),
      wire('SQ', 'EXP', 'NAME AMOUNT DAY'),
      wire('EXP', 'OUT', 'SHORT THIRD HALF DAY LIST'),
    ),
  ];
}

test('a mapping by itself cuts text, keeps cents, prints 15 digits and skips bad rows, and says so', async () => {
  const site = await imported({ Sales: sales() });
  site.write(
    'files/IN.dat',
    'h\nAlexander,10.25,01/31/2025 10:00:00\nBo,1,someday\nChristine,007\nDee,3,\n',
  );
  const { status, tasks } = await site.succeed('m');
  expect(site.read('files/out.out')).toBe(
    'Alex,3.41666666666667,5.13,01/31/2025,Ale.\nChri,2.33333333333333,3.50,,Ale.Chr\nDee,1,1.50,,Ale.Chr\n',
  );
  expect([status, ...tasks[0].warnings.map(({ message }) => message)]).toEqual([
    'warning',
    expect.stringMatching(/^1 bad row left out\. .*'someday' is not a date/),
    expect.stringMatching(/texts cut to fit, at .*EXP.SHORT \(2\).*OUT.DAY \(1\)/),
  ]);
  expect(site.project.read('mapping', 'm').content.description).toBe('Café');
});

test('delimiters and line breaks are written as they are', async () => {
  const site = await imported({ Sales: sales("'a,\"b' || CHR(10)") });
  site.write('files/IN.dat', 'h\nBo,2,\n');
  await site.succeed('m');
  expect(site.read('files/out.out')).toBe('Bo,a,"b\n,1.00,,Bo.\n');
});

test('a second import changes nothing, and one that differs takes the place of nothing', async () => {
  const site = await imported({ Sales: sales() });
  const again = (expression, options) =>
    importFiles(site.workspace, [fileOf(exportOf({ Sales: sales(expression) }))], options);
  expect(await again()).toEqual([{ kind: 'mapping', name: 'm' }]);
  expect(await again('1')).toEqual([{ kind: 'mapping', name: 'm_2', renamedFrom: 'm' }]);
  await again('AMOUNT * 9', { replace: true });
  expect(site.read('mappings/m.json')).toContain('AMOUNT * 9');
});

const SHARED = [
  tag(
    'EXPRMACRO',
    { NAME: 'loud', EXPRESSION: 'UPPER(word)' },
    field('MACROARGUMENT', 'word string'),
  ),
  tag(
    'TARGET',
    { NAME: 'town', DATABASETYPE: 'Oracle' },
    field('TARGETFIELD', 'sk integer'),
    field('TARGETFIELD', 'name varchar2 20'),
  ),
  tag(
    'MAPPLET',
    { NAME: 'mplt' },
    node('IN', 'Input Transformation', port('WORD string 20', 'OUTPUT')),
    node(
      'EXP',
      'Expression',
      port('WORD string 20', 'INPUT'),
      output('LOUD string 20', ':UDF.loud(WORD) -- why\n|| $$END'),
    ),
    node('OUT', 'Output Transformation', port('WORD string 20', 'INPUT')),
    tag(
      'TRANSFORMATION',
      { NAME: 'mplt', TYPE: 'Mapplet' },
      port('WORD string', 'INPUT', { REF_FIELD: 'WORD' }),
      port('WORD1 string', 'OUTPUT', { REF_FIELD: 'WORD', MAPPLETGROUP: 'OUT' }),
    ),
    field('MAPPINGVARIABLE', '$$END string', { ISPARAM: 'YES', DEFAULTVALUE: '!' }),
    wire('IN', 'EXP', 'WORD'),
    wire('EXP', 'OUT', 'LOUD>WORD'),
  ),
];

function towns() {
  const shortcut = (name, OBJECTTYPE) =>
    tag('SHORTCUT', { NAME: `sc_${name}`, REFOBJECTNAME: name, FOLDERNAME: 'Shared', OBJECTTYPE });
  const on = (SINSTANCENAME) =>
    tag(
      'SESSIONEXTENSION',
      { SINSTANCENAME },
      tag('CONNECTIONREFERENCE', { CONNECTIONNAME: 'DWH' }),
    );
  const task = (NAME, TASKTYPE, more) =>
    tag('TASKINSTANCE', { NAME, TASKNAME: NAME, TASKTYPE, ...more });
  const component = (TYPE, ...parts) => tag('SESSIONCOMPONENT', { TYPE }, parts);
  return [
    shortcut('town', 'TARGET'),
    shortcut('mplt', 'MAPPLET'),
    tag(
      'SOURCE',
      { NAME: 'customer', DATABASETYPE: 'Oracle' },
      field('SOURCEFIELD', 'CITY varchar2 20'),
    ),
    tag(
      'TRANSFORMATION',
      { NAME: 'NEW', TYPE: 'Filter', REUSABLE: 'YES' },
      port('ROW integer'),
      port('sk integer'),
      port('name string 20'),
      settings({ 'Filter Condition': 'ROW = 1' }),
    ),
    tag(
      'MAPPING',
      { NAME: 'm' },
      reading('customer', ['CITY string 20']),
      instance('sc_mplt', 'Mapplet'),
      node(
        'LKP',
        'Lookup Procedure',
        port('NewLookupRow integer', 'DYNLOOKUP/OUTPUT'),
        port('sk integer', 'LOOKUP/OUTPUT', { REF_FIELD: 'Sequence-ID' }),
        port('name string 20', 'LOOKUP/OUTPUT'),
        port('WORD string 20', 'INPUT'),
        settings({
          'Lookup table name': 'town',
          'Lookup condition': 'name = WORD',
          'Dynamic Lookup Cache': 'YES',
          'Connection Information': '$Target',
        }),
      ),
      instance('NEW', 'Filter', { REUSABLE: 'YES' }),
      instance('sc_town', 'Target Definition'),
      field('MAPPINGVARIABLE', '$$FROM integer'),
      wire('SQ', 'sc_mplt', 'CITY>WORD'),
      wire('sc_mplt', 'LKP', 'WORD1>WORD'),
      wire('LKP', 'NEW', 'NewLookupRow>ROW sk name'),
      wire('NEW', 'sc_town', 'sk name'),
    ),
    tag(
      'WORKLET',
      { NAME: 'wl', REUSABLE: 'YES' },
      field('WORKFLOWVARIABLE', '$$LEAST integer', { USERDEFINED: 'YES', DEFAULTVALUE: 2 }),
      tag(
        'SESSION',
        { NAME: 's', MAPPINGNAME: 'm' },
        ['SQ', 'LKP', 'sc_town'].map(on),
        tag(
          'SESSTRANSFORMATIONINST',
          { SINSTANCENAME: 'SQ' },
          settings(
            { 'Sql Query': 'SELECT substr(city, 1, 4) FROM customer WHERE id >= $$FROM' },
            'ATTRIBUTE',
          ),
        ),
        component(
          'Pre-session variable assignment',
          tag('VALUEPAIR', { NAME: '$$FROM', VALUE: '$$LEAST' }),
        ),
        component(
          'Post-session success command',
          tag('TASK', {}, tag('VALUEPAIR', { VALUE: 'sqlplus scott/tiger@dwh @tidy' })),
        ),
      ),
      task('s', 'Session'),
    ),
    tag(
      'WORKFLOW',
      { NAME: 'wf' },
      task('Start', 'Start'),
      task('wl', 'Worklet', { REUSABLE: 'YES' }),
      tag('WORKFLOWLINK', { FROMTASK: 'Start', TOTASK: 'wl' }),
    ),
  ];
}

test('a worklet runs a mapping with shortcuts, a mapplet, a function, a dynamic lookup and an override', async () => {
  const site = await imported({ Shared: SHARED, Towns: towns() });
  expect((await site.run('wf')).error).toContain('Connection DWH is yet to be filled in');
  site.connect('DWH', site.db.url);
  await site.db.exec(
    "INSERT INTO customer VALUES (4, 'rome'); CREATE TABLE town (sk INTEGER, name TEXT); INSERT INTO town VALUES (7, 'BERN!')",
  );
  await site.succeed('wf');
  expect(await refreshGraph(site.workspace, 'm')).not.toContainEqual(
    expect.objectContaining({ node: 'SQ' }),
  );
  expect(await site.rows('town')).toEqual(['7 BERN!', '8 ROME!', "9 L'AQ!"]);
  expect(site.project.read('workflow', 'wl').content.tasks[0]).toMatchObject({
    disabled: true,
    command: 'sqlplus scott/PASSWORD_REMOVED@dwh @tidy',
  });
});

test('what cannot run stays as a marked node, and blocks its mapping', async () => {
  const java = tag(
    'TRANSFORMATION',
    { NAME: 'J', TEMPLATENAME: 'Java Transformation' },
    port('NAME string'),
    settings({ 'Class Name': 'Tidy', Password: 'hunter2' }),
  );
  const mapping = tag(
    'MAPPING',
    { NAME: 'm' },
    reading('IN', ['NAME string']),
    java,
    instance('J', 'Custom Transformation'),
    instance('GONE', 'Target Definition'),
    wire('SQ', 'J', 'NAME'),
    wire('J', 'GONE', 'NAME'),
  );
  const site = await imported({ Sales: [fileSource('IN', ['NAME string']), mapping] });
  expect(site.project.read('mapping', 'm').content.nodes[1].original).toEqual({
    'Class Name': 'Tidy',
    Password: 'PASSWORD_REMOVED',
  });
  expect(migrationReport(site.workspace).items).toMatchObject([
    {
      status: 'blocked',
      reasons: [
        { place: 'J', reason: expect.stringContaining('Java Transformation cannot run') },
        { place: 'GONE', reason: expect.stringContaining('the folder that has GONE') },
      ],
    },
  ]);
});

test.each([
  ['<POWERMART>\n<FOLDER>\n</POWERMART>', 'is damaged at line 3'],
  [
    '<!DOCTYPE POWERMART [<!ENTITY x SYSTEM "file.txt">]>\n<POWERMART A="&x;"/>',
    'line 2: undefined entity',
  ],
  [`<POWERMART>${'<A>'.repeat(100)}`, 'nested more than 64 levels'],
  ['<html/>', 'is not an export of PowerCenter'],
  ['<POWERMART/>', 'There is no mapping'],
])('%j is refused', (text, message) => {
  expect(() => importExports([fileOf(text)], EMPTY)).toThrow(message);
});

test('an export with any attributes changed is imported or refused with a reason', () => {
  const parts = exportOf({ Shared: SHARED, Towns: towns(), Sales: sales() }).split('"');
  const edit = fc.tuple(
    fc.nat((parts.length - 3) / 2),
    fc.constantFrom('', '-1', '1e99', 'a.b c', '__proto__', 'YES', 'SQ', 'wl', '$$'),
  );
  const survives = (edits) => {
    const values = new Map(edits.map(([at, value]) => [at * 2 + 1, value]));
    try {
      expect(
        importExports([fileOf(parts.map((part, at) => values.get(at) ?? part).join('"'))], EMPTY),
      ).not.toEqual([]);
    } catch (error) {
      if (!(error instanceof RowloomError)) throw error;
    }
  };
  fc.assert(fc.property(fc.array(edit, { minLength: 1, maxLength: 12 }), survives), {
    seed: 9,
    numRuns: 150,
  });
});

test('files of one name in several folders stay apart, and one path is one file in every mapping', () => {
  const at = (SINSTANCENAME, all) =>
    tag('SESSIONEXTENSION', { SINSTANCENAME }, settings(all, 'ATTRIBUTE'));
  const session = (NAME, from, to) =>
    tag(
      'SESSION',
      { NAME, MAPPINGNAME: 'm' },
      at('IN', { 'Source file directory': from, 'Source filename': 'a.csv' }),
      at('OUT', { 'Output file directory': to, 'Output filename': 'a.csv' }),
    );
  const sessions = [session('s', '/eu', 'C:\\out\\'), session('t', '/us', '/done')];
  const { m, m_t, m_u } = contentsOf(sales(), sessions, session('u', 'c:/OUT', '/DONE/'));
  expect([m, m_t, m_u].map(({ nodes }) => nodes.flatMap(({ table }) => table ?? []))).toEqual([
    ['a.csv', 'out_2/a.csv'],
    ['us_3/a.csv', 'done_4/a.csv'],
    ['out_2/a.csv', 'DONE_5/a.csv'],
  ]);
});
