import { expect, test } from 'vitest';
import { imported } from './imported.ts';
import {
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

const PORTS = ['K string', 'N integer'];
const passing = PORTS.map((one) => port(one));

/** The mapping `m`, from the file IN through `SQ` and some nodes to the file OUT. */
async function through({ parts, fields = PORTS, folder = [], rows = 'b,1\nA,2\nb,3\na,4' }) {
  const mapping = tag(
    'MAPPING',
    { NAME: 'm' },
    reading('IN', PORTS),
    parts,
    instance('OUT', 'Target Definition'),
  );
  const site = await imported(
    { Sales: [fileSource('IN', PORTS), fileTarget('OUT', fields), mapping, folder] },
    { isConnected: true },
  );
  site.write('files/IN.dat', `K,N\n${rows}\n`);
  const lines = async (workflow) => {
    await (workflow ? site.succeed(workflow) : site.loadHere());
    return site.read('files/out.out').trimEnd().replaceAll('\n', ' ');
  };
  return Object.assign(site, { lines });
}

function numbering(all, links = 'NEXTVAL>N') {
  const ports = ['NEXTVAL bigint', 'CURRVAL bigint'].map((one) => port(one, 'OUTPUT'));
  return through({
    fields: [...PORTS, 'C integer'],
    parts: [
      node('SEQ', 'Sequence', ports, settings(all)),
      wire('SQ', 'OUT', 'K'),
      wire('SEQ', 'OUT', links),
    ],
  });
}

test('a sequence cycles to its start value, from run to run', async () => {
  const site = await numbering(
    { 'Current Value': 4, 'Increment By': 2, 'End Value': 7, Cycle: 'YES', 'Start Value': 1 },
    'NEXTVAL>N CURRVAL>C',
  );
  expect(await site.lines()).toBe('b,4,6 A,6,8 b,1,3 a,3,5');
  expect(await site.lines()).toBe('b,5,7 A,7,9 b,1,3 a,3,5');
});

test('a sequence that passes its end fails the run, and CURRVAL alone stands still', async () => {
  const ending = await numbering({ 'End Value': 3 });
  expect((await ending.run('m')).error).toContain('is beyond the end of SEQ, which is 3');
  const still = await numbering({ 'Current Value': 5 }, 'CURRVAL>C');
  expect([await still.lines(), await still.lines()]).toEqual(Array(2).fill('b,,5 A,,5 b,,5 a,,5'));
});

function fileLookup(all, ...ports) {
  const own = {
    'Source Type': 'Flat File',
    'Lookup table name': 'L',
    'Lookup condition': 'CODE = K',
    'Case Sensitive String Comparison': 'NO',
  };
  const format = tag('FLATFILE', { DELIMITED: 'YES', DELIMITERS: ';' });
  return node(
    'LKP',
    'Lookup Procedure',
    port('CODE string', 'LOOKUP/OUTPUT'),
    ports,
    settings({ ...own, ...all }),
    format,
  );
}

test.each([
  ['NO', 'b,8 A,7 b,8 a,7'],
  ['YES', 'b, A, b, a,7'],
])('a call of a lookup on a file, with case sensitivity %s', async (sensitive, rows) => {
  const site = await through({
    parts: [
      fileLookup(
        { 'Case Sensitive String Comparison': sensitive },
        port('V integer', 'LOOKUP/RETURN/OUTPUT'),
        port('K string', 'INPUT'),
      ),
      node('EXP', 'Expression', port('K string'), output('N integer', ':lkp.lkp(k)')),
      wire('SQ', 'EXP', 'K'),
      wire('EXP', 'OUT', 'K N'),
    ],
  });
  site.write('files/L.dat', 'a;7\nB;8\n');
  expect(await site.lines()).toBe(rows);
});

test('a dynamic lookup ignores case, computes an associated expression, and leaves a port out of its comparison', async () => {
  const site = await through({
    fields: ['CODE string', 'ODD integer', 'SEEN integer', 'ROW integer'],
    parts: [
      fileLookup(
        { 'Dynamic Lookup Cache': 'YES', 'Insert Else Update': 'YES' },
        port('ODD integer', 'LOOKUP/OUTPUT', { EXPRESSION: 'MOD(N, 2)' }),
        port('SEEN integer', 'LOOKUP/OUTPUT', { REF_FIELD: 'N', IGNORE_IN_COMPARE: 'YES' }),
        port('NewLookupRow integer', 'DYNLOOKUP/OUTPUT'),
        passing,
      ),
      wire('SQ', 'LKP', 'K N'),
      wire('LKP', 'OUT', 'CODE ODD SEEN NewLookupRow>ROW'),
    ],
    rows: 'b,1\nB,3\nB,4\nZ,6',
  });
  site.write('files/L.dat', 'z;0;0\n');
  expect(await site.lines()).toBe('b,1,1,1 b,1,1,0 b,0,4,2 z,0,0,0');
});

test.each([
  ['NO', 'A,2 a,4 b,4'],
  ['YES', 'b,4 A,2 a,4'],
])('the order of the groups, with sorted input %s', async (sorted, rows) => {
  const ports = [
    port('K string', undefined, { EXPRESSIONTYPE: 'GROUPBY' }),
    port('N integer', 'INPUT'),
    output('S integer', 'SUM(N)'),
  ];
  const site = await through({
    parts: [
      node('AGG', 'Aggregator', ports, settings({ 'Sorted Input': sorted })),
      wire('SQ', 'AGG', 'K N'),
      wire('AGG', 'OUT', 'K S>N'),
    ],
    rows: 'b,1\nb,3\nA,2\na,4',
  });
  expect(await site.lines()).toBe(rows);
});

test('a Rank ranks by an expression, which may name its folder and its table', async () => {
  const ports = [
    passing,
    port('R integer', 'OUTPUT', { EXPRESSION: '-N', EXPRESSIONTYPE: 'RANKPORT' }),
    output('T string 20', "K || $PMFolderName || '$PMIN@TableName'"),
  ];
  const site = await through({
    parts: [
      node('RNK', 'Rank', ports, settings({ 'Number of Ranks': 2 })),
      wire('SQ', 'RNK', 'K N'),
      wire('RNK', 'OUT', 'T>K R>N'),
    ],
  });
  expect(await site.lines()).toBe('bSalesIN,-1 ASalesIN,-2');
});

test.each([
  ['YES', 1],
  ['NO', 0],
])('a file takes all but rejected rows, which are forwarded: %s', async (forward, rejected) => {
  const all = {
    'Update Strategy Expression': 'N - 1 -- one of each',
    'Forward Rejected Rows': forward,
  };
  const site = await through({
    parts: [
      node('UPD', 'Update Strategy', passing, settings(all)),
      wire('SQ', 'UPD', 'K N'),
      wire('UPD', 'OUT', 'K N'),
    ],
  });
  expect(await site.loadHere()).toMatchObject({ inserted: 3, rejected });
});

test('a mapplet has two Inputs, whose own types mean nothing', async () => {
  const outer = (text, type, MAPPLETGROUP, REF_FIELD) =>
    port(text, type, { MAPPLETGROUP, REF_FIELD });
  const site = await through({
    folder: tag(
      'MAPPLET',
      { NAME: 'pairs' },
      node('LEFT', 'Input Transformation', port('K string 1', 'OUTPUT')),
      node(
        'RIGHT',
        'Input Transformation',
        port('K string 1', 'OUTPUT'),
        port('N string 1', 'OUTPUT'),
      ),
      node(
        'JNR',
        'Joiner',
        port('M string', 'INPUT/OUTPUT/MASTER'),
        passing,
        settings({ 'Join Condition': 'M = K' }),
      ),
      node(
        'ALL',
        'Output Transformation',
        port('K string 1', 'INPUT'),
        port('N string 1', 'INPUT'),
      ),
      tag(
        'TRANSFORMATION',
        { NAME: 'pairs', TYPE: 'Mapplet' },
        outer('K string', 'INPUT', 'LEFT', 'K'),
        outer('K1 string', 'INPUT', 'RIGHT', 'K'),
        outer('N integer', 'INPUT', 'RIGHT', 'N'),
        outer('K2 string', 'OUTPUT', 'ALL', 'K'),
        outer('N1 integer', 'OUTPUT', 'ALL', 'N'),
      ),
      wire('LEFT', 'JNR', 'K>M'),
      wire('RIGHT', 'JNR', 'K N'),
      wire('JNR', 'ALL', 'K N'),
    ),
    parts: [
      instance('pairs', 'Mapplet'),
      node('FIL', 'Filter', passing, settings({ 'Filter Condition': 'N = 10' })),
      wire('SQ', 'FIL', 'K N'),
      wire('FIL', 'pairs', 'K'),
      wire('SQ', 'pairs', 'K>K1 N'),
      wire('pairs', 'OUT', 'K2>K N1>N'),
    ],
    rows: 'ab,10\nac,20\nab,30',
  });
  expect(await site.lines()).toBe('ab,10 ab,30');
  expect(site.problems('m')).toEqual([]);
});

test('the arguments of a function go by their order', async () => {
  const argument = (name, ARGORDER) => field('MACROARGUMENT', `${name} integer`, { ARGORDER });
  const site = await through({
    folder: tag(
      'EXPRMACRO',
      { NAME: 'less', EXPRESSION: 'a - b' },
      argument('b', 2),
      argument('a', 1),
    ),
    parts: [
      node('EXP', 'Expression', passing, output('D integer', ':UDF.less(10, N)')),
      wire('SQ', 'EXP', 'K N'),
      wire('EXP', 'OUT', 'K D>N'),
    ],
  });
  expect(await site.lines()).toBe('b,9 A,8 b,7 a,6');
});

test('long, empty and total rows of the files in a list are read, and the long ones counted', async () => {
  const reader = tag(
    'SESSIONEXTENSION',
    { SINSTANCENAME: 'IN' },
    settings({ 'Source filetype': 'Indirect', 'Source filename': 'list' }, 'ATTRIBUTE'),
  );
  const site = await through({
    folder: tag('SESSION', { NAME: 's', MAPPINGNAME: 'm' }, reader),
    parts: wire('SQ', 'OUT', 'K N'),
    rows: 'a,1,more\n,\n\nb,2,,\nTotal,3',
  });
  site.write('files/list', 'C:\\data\\in.dat\r\n');
  const { tasks } = await site.succeed('m');
  expect(site.read('files/out.out')).toBe('a,1\n,\nb,2\nTotal,3\n');
  expect(tasks[0].warnings.map(({ message }) => message)).toEqual([
    '1 text cut to fit, at the ends of the rows of SQ (1).',
  ]);
});

test('an aggregator groups by a port that it computes', async () => {
  const ports = [
    PORTS.map((one) => port(one, 'INPUT')),
    port('U string', 'OUTPUT', { EXPRESSION: 'UPPER(K)', EXPRESSIONTYPE: 'GROUPBY' }),
    output('S integer', 'SUM(N)'),
  ];
  const parts = [
    node('AGG', 'Aggregator', ports),
    wire('SQ', 'AGG', 'K N'),
    wire('AGG', 'OUT', 'U>K S>N'),
  ];
  expect(await (await through({ parts })).lines()).toBe('A,6 B,4');
});

test('a whole number is rounded as it is read, and a double is written with 15 digits', async () => {
  const site = await through({
    fields: ['N integer', 'D double'],
    rows: 'a,1.5\nb,1',
    parts: [
      node('EXP', 'Expression', passing, output('D double', 'N / 3 + 0.1')),
      wire('SQ', 'EXP', 'K N'),
      wire('EXP', 'OUT', 'N D'),
    ],
  });
  expect(await site.lines()).toBe('2,0.766666666666667 1,0.433333333333333');
});

test('Sessions that are alike share their mapping, and so its sequence', async () => {
  const sessions = ['s1', 's2'].map((NAME) => tag('SESSION', { NAME, MAPPINGNAME: 'm' }));
  const site = await through({
    rows: 'a,1',
    folder: sessions,
    parts: [
      node('SEQ', 'Sequence', port('NEXTVAL bigint', 'OUTPUT'), settings({ 'Current Value': 1 })),
      wire('SQ', 'OUT', 'K'),
      wire('SEQ', 'OUT', 'NEXTVAL>N'),
    ],
  });
  expect([await site.lines('wf_s1'), await site.lines('wf_s2')]).toEqual(['a,1', 'a,2']);
});

test('a reusable sequence gives no value twice, in two mappings that run side by side', async () => {
  const sequence = tag(
    'TRANSFORMATION',
    { NAME: 'SEQ', TYPE: 'Sequence', REUSABLE: 'YES' },
    port('NEXTVAL bigint', 'OUTPUT'),
    settings({ 'Current Value': 5 }),
  );
  const numbered = (target) => [
    instance('SEQ', 'Sequence', { REUSABLE: 'YES' }),
    wire('SQ', target, 'K'),
    wire('SEQ', target, 'NEXTVAL>N'),
  ];
  const other = tag(
    'MAPPING',
    { NAME: 'n' },
    reading('IN', PORTS),
    numbered('MORE'),
    instance('MORE', 'Target Definition'),
  );
  const site = await through({
    rows: 'a,0\nb,0',
    folder: [sequence, fileTarget('MORE', PORTS), other],
    parts: numbered('OUT'),
  });
  const tasks = ['m', 'n'].map((name) => ({ kind: 'mapping', name, mapping: name }));
  site.save('workflow', 'both', { tasks, concurrency: 2 });
  expect(await site.lines('both')).toBe('a,5 b,6');
  expect(site.read('files/more.out')).toBe('a,7\nb,8\n');
});

test('the generated key of a Normalizer goes on from where it stood', async () => {
  const of = (REF_SOURCE_FIELD, more) => ({ REF_SOURCE_FIELD, ...more });
  const site = await through({
    rows: 'a,1',
    parts: [
      node(
        'NRM',
        'Normalizer',
        port('K_in1 string', 'INPUT', of('K')),
        port('K_in2 string', 'INPUT', of('K')),
        port('K string', 'OUTPUT', of('K')),
        port('GK_K bigint', 'GENERATED KEY/OUTPUT', of('K', { SEQUENCE_GENERATOR_VALUE: 40 })),
      ),
      wire('SQ', 'NRM', 'K>K_in1 K>K_in2'),
      wire('NRM', 'OUT', 'K GK_K>N'),
    ],
  });
  expect([await site.lines(), await site.lines()]).toEqual(['a,40 a,40', 'a,41 a,41']);
});

test('under high precision, a quotient has all the places of its port', async () => {
  const session = tag(
    'SESSION',
    { NAME: 's', MAPPINGNAME: 'm' },
    settings({ 'Enable high precision': 'YES' }, 'ATTRIBUTE'),
  );
  const site = await through({
    rows: 'a,2',
    fields: ['Q decimal 20 18'],
    folder: [session],
    parts: [
      node(
        'EXP',
        'Expression',
        port('N decimal 5 2', 'INPUT'),
        output('Q decimal 20 18', 'N / (N + 1)'),
      ),
      wire('SQ', 'EXP', 'N'),
      wire('EXP', 'OUT', 'Q'),
    ],
  });
  expect(await site.lines()).toBe('0.666666666666666667');
});

test('a file is not written without the footer that a command gave it', async () => {
  const writer = tag(
    'SESSIONEXTENSION',
    { SINSTANCENAME: 'OUT' },
    settings({ 'Footer Command': 'date' }, 'ATTRIBUTE'),
  );
  const site = await through({
    folder: [tag('SESSION', { NAME: 's', MAPPINGNAME: 'm' }, writer)],
    parts: [wire('SQ', 'OUT', 'K')],
  });
  expect((await site.run('m')).error).toContain('A header or a footer from a command');
});

test('a second target appends to the file of the first', async () => {
  const writer = (SINSTANCENAME, all) =>
    tag(
      'SESSIONEXTENSION',
      { SINSTANCENAME },
      settings({ 'Output filename': 'out.out', ...all }, 'ATTRIBUTE'),
    );
  const site = await through({
    rows: 'a,1',
    folder: tag(
      'SESSION',
      { NAME: 's', MAPPINGNAME: 'm' },
      writer('OUT', { 'Header Options': 'Output Field Names' }),
      writer('MORE', { 'Append if Exists': 'YES' }),
    ),
    parts: [
      instance('MORE', 'Target Definition', { TRANSFORMATION_NAME: 'OUT' }),
      ['OUT', 'MORE'].map((name) => wire('SQ', name, 'K N')),
    ],
  });
  expect([await site.lines(), await site.lines()]).toEqual(['#K,N a,1 a,1', '#K,N a,1 a,1']);
});

test.each(['MS1252', 'Latin1'])(
  'bytes go from file to file as they are, in %s',
  async (CODEPAGE) => {
    const format = { DELIMITED: 'YES', DELIMITERS: ',', CODEPAGE };
    const fields = ['K string 30', 'N string'];
    const source = tag(
      'SOURCE',
      { NAME: 'IN', DATABASETYPE: 'Flat File' },
      tag('FLATFILE', format),
      fields.map((one) => field('SOURCEFIELD', one)),
    );
    const ports = ['K string 30', 'N integer'];
    const parts = [
      reading('IN', ports),
      instance('OUT', 'Target Definition'),
      wire('SQ', 'OUT', 'K N'),
    ];
    const site = await imported({
      Sales: [source, fileTarget('OUT', ports, format), tag('MAPPING', { NAME: 'm' }, parts)],
    });
    site.write('files/IN.dat', 'Łódź “Á”,12 kg\n');
    await site.loadHere();
    expect(site.read('files/out.out')).toBe('Łódź “Á”,12\n');
  },
);

test("a mapplet's parameter is not the mapping's of the same name", async () => {
  const variable = (DEFAULTVALUE) =>
    tag('MAPPINGVARIABLE', { NAME: '$$P', DATATYPE: 'string', ISPARAM: 'YES', DEFAULTVALUE });
  const site = await through({
    rows: 'a,1',
    folder: tag(
      'MAPPLET',
      { NAME: 'mp' },
      variable('inner'),
      node('I', 'Input Transformation', port('N integer', 'OUTPUT')),
      node('E', 'Expression', port('N integer'), output('K string', '$$P')),
      node('O', 'Output Transformation', port('K string', 'INPUT')),
      wire('I', 'E', 'N'),
      wire('E', 'O', 'K'),
    ),
    parts: [
      variable('outer'),
      instance('mp', 'Mapplet'),
      wire('SQ', 'mp', 'N'),
      wire('mp', 'OUT', 'K'),
    ],
  });
  expect(await site.lines()).toBe('inner,');
});
