import { describe, expect, test } from 'vitest';
import {
  analyse,
  carryPorts,
  mergeFiles,
  nodeNamed,
  renamePort,
  setDynamic,
  TEMPLATES,
} from '../src/index.ts';
import { demo } from './support.ts';

const NEW_COLUMNS = ['ONE', 'TWO', 'THREE'];

const ofKind = ({ nodes }, wanted) => nodes.filter(({ kind }) => kind === wanted);
const changeTestOf = (mapping) => nodeNamed(mapping, 'exp_flags').outputs[1];
const cacheOf = (mapping) => ofKind(mapping, 'lookup')[0].dynamic;
const namesIn = (mapping, pattern) =>
  [...changeTestOf(mapping).expression.matchAll(pattern)].map(([, name]) => name).sort();
const comparedIn = (mapping) => namesIn(mapping, /lkp_(ONE|TWO|THREE)/g);
const loadedIn = (mapping) =>
  NEW_COLUMNS.filter((name) =>
    ofKind(mapping, 'target').some((target) =>
      mapping.links.some(({ to }) => to === `${target.name}.${name}`),
    ),
  );

function edited(base, ...edits) {
  const copy = structuredClone(base);
  for (const edit of edits) edit(copy);
  return copy;
}

const growing =
  (ofTarget = {}) =>
  (mapping) => {
    const columns = NEW_COLUMNS.map((name) => ({ name, type: 'string' }));
    ofKind(mapping, 'source')[0].columns.push(...columns);
    for (const target of ofKind(mapping, 'target'))
      target.columns.push(...columns.map((column) => ({ ...column, ...ofTarget })));
  };
const carrying =
  (...ports) =>
  (mapping) => {
    const from = { node: ofKind(mapping, 'source')[0].name, group: '' };
    for (const port of ports) carryPorts(mapping, from, [port]);
  };
const rewriting = (from, to) => (mapping) =>
  (changeTestOf(mapping).expression = changeTestOf(mapping).expression.replace(from, to));
const merge = (base, mine, theirs, winner = 'mine') =>
  mergeFiles(
    { base, mine: edited(base, ...[mine].flat()), theirs: edited(base, ...[theirs].flat()) },
    winner,
  );
const commenting = rewriting(/$/, ' -- reviewed');
const ignoringCase = (name) =>
  rewriting(`(${name}, lkp_${name})`, `(UPPER(${name}), UPPER(lkp_${name}))`);
const ignoringSalary = rewriting(/\s*OR IS_DISTINCT\(SAL, lkp_SAL\)/, '');

const TYPE_2 = edited(demo('emp_type2'), growing());
const WITH_REFUSALS = edited(demo('emp_type2'), growing({ respelledAs: 'uuid' }));
const DYNAMIC = edited(TYPE_2, (mapping) =>
  setDynamic(mapping, ofKind(mapping, 'lookup')[0], true),
);

describe.each([
  ['a list of comparisons', TYPE_2, []],
  ['no comparison', edited(TYPE_2, rewriting(/.*/s, 'FALSE')), []],
  ...[
    'IS_DISTINCT(SAL, lkp_SAL) AND NOT ISNULL(lkp_JOB)',
    '(((IS_DISTINCT(SAL, lkp_SAL)) OR (IS_DISTINCT(JOB, lkp_JOB))) AND (NOT ISNULL(lkp_JOB)))',
  ].map((text) => [text, edited(TYPE_2, rewriting(/.*/s, text)), []]),
  ['refusals', WITH_REFUSALS, ['ONE', 'THREE', 'TWO']],
])('a test with %s', (_, base, refused) => {
  test('compares the columns that two people carry', () => {
    const { content, clashes } = merge(base, carrying('ONE', 'THREE'), carrying('TWO', 'THREE'));
    expect([clashes, comparedIn(content)]).toEqual([[], ['ONE', 'THREE', 'TWO']]);
    expect(namesIn(content, /ERROR\((ONE|TWO|THREE)/g)).toEqual(refused);
    expect(analyse(content).valid).toBe(true);
  });

  test.each([
    ['ONE', 'TWO'],
    ['TWO', 'ONE'],
  ])('lets the carry of %s be undone after that', (own, other) => {
    const { content: both } = merge(base, carrying('ONE'), carrying('TWO'));
    const versions = { base: edited(base, carrying(own)), mine: base, theirs: both };
    const { content, clashes } = mergeFiles(versions, 'theirs');
    expect([clashes, comparedIn(content), loadedIn(content)]).toEqual([[], [other], [other]]);
    expect(analyse(content).valid).toBe(true);
  });
});

test('one may take out a comparison while the other carries', () => {
  const { content, clashes } = merge(TYPE_2, ignoringSalary, carrying('ONE'));
  expect([clashes, namesIn(content, /lkp_(SAL|JOB|ONE)/g)]).toEqual([[], ['JOB', 'ONE']]);
});

test('a dynamic lookup compares the columns that two people carry', () => {
  const { content, clashes } = merge(DYNAMIC, carrying('ONE'), carrying('TWO'));
  expect(clashes).toEqual([]);
  expect(cacheOf(content).associations.slice(-2)).toMatchObject([
    { input: 'TWO' },
    { input: 'ONE' },
  ]);
});

test.each([
  ['a comparison', TYPE_2, (name) => rewriting('(SAL,', `(${name},`)],
  ['a comment', TYPE_2, (name) => rewriting(/$/, ` -- ${name}`)],
  [
    'an association',
    DYNAMIC,
    (column) => (mapping) => (cacheOf(mapping).associations[0].column = column),
  ],
  [
    'a condition',
    TYPE_2,
    (column) => (mapping) => (ofKind(mapping, 'lookup')[0].conditions[0].column = column),
  ],
])('two changes of %s are a clash', (_, base, edit) => {
  const { content, clashes } = merge(base, edit('A'), edit('B'));
  expect([clashes.length, content]).toEqual([1, edited(base, edit('A'))]);
});

test('two ways for a dynamic lookup to compare one new column are a clash', () => {
  const mine = [
    carrying('ONE'),
    (mapping) => (cacheOf(mapping).associations.at(-1).ignoreNull = true),
  ];
  const { content, clashes } = merge(DYNAMIC, mine, carrying('ONE'));
  expect([clashes.length, content]).toEqual([1, edited(DYNAMIC, ...mine)]);
});

describe('a clash unlinks no column', () => {
  const describing = (text) => (mapping) => (mapping.description = text);
  const copying = (name, table) => (mapping) => {
    const columns = [{ name, type: 'string' }];
    mapping.nodes.push({ ...ofKind(mapping, 'target')[0], name: 'copy', table, columns });
    mapping.links.push({
      from: `${ofKind(mapping, 'source')[0].name}.${name}`,
      to: `copy.${name}`,
    });
  };
  const isCopied = ({ links }) => links.some(({ to }) => to.startsWith('copy.'));

  test.each([
    ['gives the test another form', rewriting(/$/, ' AND SAL > 0')],
    ['takes out its old comparison', ignoringSalary],
  ])('if it is over something else, and the winner %s', (_, edit) => {
    for (const table of ['PAYROLL', ofKind(TYPE_2, 'target')[0].table]) {
      const theirs = [copying('SAL', table), describing('b')];
      const { content, clashes } = merge(TYPE_2, [edit, describing('a')], theirs);
      expect([clashes, isCopied(content)]).toEqual([['description'], true]);
    }
  });

  test('of another table', () => {
    const { content } = merge(TYPE_2, commenting, [carrying('ONE'), copying('ONE', 'PAYROLL')]);
    const linked = content.links
      .map(({ to }) => to)
      .filter((to) => /^(?:tgt_.*|copy)\.ONE$/.test(to));
    expect(linked).toEqual(['copy.ONE']);
  });

  test('that the winner compares by hand', () => {
    const unloading = (mapping) =>
      (mapping.links = mapping.links.filter(({ to }) => !/^tgt_.*\.ONE$/.test(to)));
    const mine = [carrying('ONE'), unloading, ignoringCase('ONE')];
    expect(loadedIn(merge(TYPE_2, mine, carrying('ONE')).content)).toEqual(['ONE']);
  });
});

describe('a clash leaves no column loaded and not compared', () => {
  test.each([
    ['changed another comparison', ignoringCase('JOB')],
    ['changed its comparison', ignoringCase('ONE')],
    ['left the test unfinished', rewriting(/$/, ' OR (')],
    [
      'renamed its stored value',
      (mapping) => renamePort(mapping, nodeNamed(mapping, 'exp_flags'), 'lkp_ONE', 'old_ONE'),
    ],
    [
      'linked nodes in a circle',
      (mapping) =>
        (mapping.links.find(({ to }) => to === 'exp_flags.JOB').from = 'rtr_changes.NEW.JOB'),
    ],
  ])('if the loser has carried it and %s', (_, edit) => {
    const { content, clashes } = merge(TYPE_2, commenting, [carrying('ONE'), edit]);
    expect([clashes[0], loadedIn(content)]).toEqual(['whether ONE is loaded', []]);
  });

  test.each(['SAL != lkp_SAL', 'IS_DISTINCT(SAL, lkp_SAL) OR ('])('with the test %s', (text) => {
    const settled = (winner) => merge(TYPE_2, rewriting(/.*/s, text), carrying('ONE'), winner);
    for (const winner of ['mine', 'theirs'])
      expect(settled(winner).clashes).toEqual([
        'whether ONE is loaded',
        expect.stringMatching(/expression$/),
      ]);
    expect(loadedIn(settled('mine').content)).toEqual([]);
    expect(settled('theirs').content).toEqual(edited(TYPE_2, carrying('ONE')));
  });

  test.each([
    ['mine', 'ONE', 'TWO'],
    ['theirs', 'TWO', 'ONE'],
  ])('where both add the way for changed rows, and %s wins', (winner, kept, lost) => {
    const id = { name: 'id', type: { kind: 'bigint' }, limits: [] };
    const shape = { name: 't', columns: [id], primaryKey: ['id'], uniqueKeys: [] };
    const source = { connection: 'db', table: 't', shape };
    const target = { connection: 'db', table: 'dim' };
    const base = edited(
      TEMPLATES.scd1({ source, target, key: ['id'], createTarget: true }),
      growing(),
    );
    const { content } = merge(base, carrying('ONE'), carrying('TWO'), winner);
    expect([loadedIn(content), comparedIn(content)]).toEqual([[kept], [kept]]);
    expect(analyse(content).valid).toBe(true);
    const again = edited(content, carrying(lost));
    expect([loadedIn(again), comparedIn(again)]).toEqual([
      ['ONE', 'TWO'],
      ['ONE', 'TWO'],
    ]);
    expect(analyse(again).valid).toBe(true);
  });
});
