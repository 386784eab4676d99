import { expect, test } from 'vitest';
import { PORTS, passing, through } from './through.ts';
import { field, instance, node, output, port, settings, tag, wire } from './xml.ts';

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
