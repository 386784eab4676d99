import { expect, test } from 'vitest';
import { PORTS, through } from './through.ts';
import { fileTarget, instance, node, port, reading, settings, tag, wire } from './xml.ts';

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
