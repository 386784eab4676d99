import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY } from '@rowloom/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  analyse,
  mappingSchema,
  mergeFiles,
  mergeVersions,
  removeNodes,
  renameNode,
  renameTask,
  workflowOf,
} from '../src/index.ts';

const BASE = mappingSchema.parse(
  JSON.parse(readFileSync(join(REPOSITORY, 'examples/demo/mappings/emp_type1.json'), 'utf8')),
);

function edited(base, ...changes) {
  const copy = structuredClone(base);
  for (const change of changes) change(copy);
  return copy;
}

const merge = (mine, theirs, winner = 'mine', base = BASE) =>
  mergeFiles({ base, mine: edited(base, mine), theirs: edited(base, theirs) }, winner);
const nodeOf = ({ nodes }, name) => nodes.find((node) => node.name === name);
const flags = (mapping) => nodeOf(mapping, 'exp_flags').outputs;
const setFlag = (at, expression) => (mapping) => Object.assign(flags(mapping)[at], { expression });
const addFlag =
  (name, expression = '1') =>
  (mapping) =>
    flags(mapping).push({ name, expression });
const removeFlags = (mapping) =>
  mapping.nodes.splice(mapping.nodes.indexOf(nodeOf(mapping, 'exp_flags')), 1);

test('changes of different ports, nodes and links are all kept', () => {
  const rename = (mapping) => renameNode(mapping, 'upd_update', 'upd_changed');
  const { content, clashes } = merge(setFlag(0, 'FALSE'), rename);
  expect([content, clashes]).toEqual([edited(BASE, setFlag(0, 'FALSE'), rename), []]);
  expect(analyse(content).valid).toBe(true);
  expect(
    flags(merge(addFlag('A'), addFlag('B')).content)
      .slice(-2)
      .map(({ name }) => name)
      .sort(),
  ).toEqual(['A', 'B']);
});

test.each([
  [
    'one setting',
    setFlag(0, 'TRUE'),
    setFlag(0, 'FALSE'),
    `exp_flags › outputs › ${flags(BASE)[0].name} › expression`,
  ],
  ['a node that the other removed', setFlag(0, 'TRUE'), removeFlags, 'exp_flags'],
  ['a port that both added', addFlag('A', '1'), addFlag('A', '2'), 'exp_flags › outputs › A'],
  [
    'the link into a port',
    ({ links }) => Object.assign(links[0], { from: 'a.x' }),
    ({ links }) => Object.assign(links[0], { from: 'b.x' }),
    `links › ${BASE.links[0].to} › from`,
  ],
])('%s is a clash, which either may win', (_, mine, theirs, place) => {
  expect(merge(mine, theirs, 'mine')).toEqual({ content: edited(BASE, mine), clashes: [place] });
  expect(merge(mine, theirs, 'theirs').content).toEqual(edited(BASE, theirs));
});

test('an edit follows a node or a task to the name that the other gave it', () => {
  const rename = (to) => (mapping) => renameNode(mapping, 'exp_flags', to);
  expect(merge(setFlag(0, 'TRUE'), rename('b'))).toEqual({
    content: edited(BASE, setFlag(0, 'TRUE'), rename('b')),
    clashes: [],
  });
  expect(merge(rename('a'), rename('b'), 'theirs')).toEqual({
    content: edited(BASE, rename('b')),
    clashes: ['exp_flags › name'],
  });
  expect(merge(rename('a'), (mapping) => removeNodes(mapping, ['exp_flags'])).clashes).toContain(
    'exp_flags › name',
  );
  const call = (from, to) => (workflow) => renameTask(workflow, from, to);
  const { content } = merge(
    call('stage', 'first'),
    call('mart', 'second'),
    'mine',
    workflowOf(['stage', 'mart']),
  );
  expect(content.links).toEqual([{ from: 'first', to: 'second' }]);
});

test('a card that both have moved is no clash', () => {
  const moveTo =
    (x) =>
    ({ layout }) =>
      Object.assign(layout, { exp_flags: { x, y: x } });
  expect(merge(moveTo(1), moveTo(2))).toEqual({ content: edited(BASE, moveTo(1)), clashes: [] });
});

test('of random edits of a list, none is lost unless a clash is reported', () => {
  const base = { items: [...'abcdef'].map((name) => ({ name, p: 0, q: 0 })) };
  const place = fc.nat(7);
  const edit = fc.oneof(
    fc.tuple(place, fc.constantFrom('p', 'q'), fc.nat(2)).map(
      ([at, key, value]) =>
        ({ items }) =>
          items[at] && Object.assign(items[at], { [key]: value }),
    ),
    place.map(
      (at) =>
        ({ items }) =>
          items.splice(at, 1),
    ),
    fc.tuple(place, place).map(
      ([from, to]) =>
        ({ items }) =>
          items.splice(to, 0, ...items.splice(from, 1)),
    ),
    fc.tuple(place, fc.constantFrom(...'uvwxyz')).map(
      ([at, name]) =>
        ({ items }) =>
          items.some((one) => one.name === name) || items.splice(at, 0, { name, p: 0, q: 0 }),
    ),
  );
  const version = fc.array(edit, { maxLength: 3 }).map((edits) => edited(base, ...edits));
  const cellOf = ({ items }, name, key) => items.find((one) => one.name === name)?.[key];
  let clean = 0;
  fc.assert(
    fc.property(version, version, (mine, theirs) => {
      const { content, clashes } = mergeVersions({ base, mine, theirs }, 'mine');
      expect(mergeVersions({ base, mine: base, theirs }, 'mine')).toEqual({
        content: theirs,
        clashes: [],
      });
      expect(mergeVersions({ base, mine: theirs, theirs: mine }, 'mine').clashes.sort()).toEqual(
        clashes.toSorted(),
      );
      if (clashes.length > 0) return;
      clean++;
      for (const name of 'abcdefuvwxyz')
        for (const key of ['p', 'q']) {
          const [before, own, other] = [base, mine, theirs].map((one) => cellOf(one, name, key));
          expect(cellOf(content, name, key)).toBe(own === before ? other : own);
          expect([before, own]).toContain(own === before ? before : other);
        }
    }),
    { seed: 11, numRuns: 600 },
  );
  expect(clean).toBeGreaterThan(300);
});
