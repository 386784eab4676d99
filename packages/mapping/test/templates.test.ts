import { parseType } from '@rowloom/values';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  analyse,
  carryPorts,
  inputListsOf,
  mappingSchema,
  refuseStrayOptions,
  renamePort,
  TEMPLATES,
} from '../src/index.ts';

/** @param columns each as `name type`, with `!` after one that is NOT NULL */
function table(name, columns, primaryKey = []) {
  const plain = { hasDefault: false, generated: false, enforced: true, searchable: true };
  const shapes = columns.split('; ').map((text) => {
    const [column, type] = text.replace('!', '').split(' ');
    const nullable = !text.endsWith('!');
    return { ...plain, limits: [], name: column, type: parseType(type), nullable };
  });
  const uniqueKeys = primaryKey.length > 0 ? [primaryKey] : [];
  return {
    connection: 'db',
    table: name,
    shape: { name, columns: shapes, primaryKey, uniqueKeys },
  };
}

const source = table(
  'shop',
  'id bigint!; aisle string; note string; price decimal(9,4); seen timestamp',
);
const COPIED = 'id integer!; aisle char(4); note string(9); price decimal(7,2); seen timestamp(0)';
const PAST = 'previous_note string(9); is_current string(1); version integer; dim_sk bigint';
const TARGETS = [
  { connection: 'db', table: 'dim' },
  table('dim', `sk bigint!; ${COPIED}; valid_from date; valid_to date; ${PAST}`, ['sk']),
  table('dim', `sk bigint; ${COPIED}; valid_from string; valid_to string; ${PAST}`),
];
const DIMENSIONS = [
  table('d', 'sk bigint!; id integer; valid_from timestamp; valid_to string', ['sk']),
  table('d', 'sk bigint!; id integer', ['sk']),
].map((one) => ({ ...one, into: 'dim_sk', key: ['id'] }));

const maybe = (...values) => fc.constantFrom(undefined, ...values);
const COMMON = {
  target: fc.constantFrom(...TARGETS),
  key: fc.constantFrom(['id'], ['aisle'], ['aisle', 'price']),
  changedAt: maybe('seen'),
  orderBy: maybe('seen'),
  deletes: maybe(true),
};
const KEYLESS = fc.constantFrom(TARGETS[0], TARGETS[2]);
const OPTIONS = {
  copy: { target: KEYLESS },
  append: { target: KEYLESS },
  scd1: { unknownMember: maybe(true) },
  scd2: {
    unknownMember: maybe(true),
    overwrite: maybe(['note']),
    versionColumn: maybe('version'),
    marks: fc.constantFrom(
      {},
      { openEnd: '9999-12-31' },
      { currentFlag: 'is_current' },
      { currentFlag: 'is_current', dates: false },
      { versionColumn: 'version', dates: false, deletes: false },
    ),
  },
  scd3: { unknownMember: maybe(true) },
  fact: {
    target: KEYLESS,
    dimensions: fc.constantFrom(...DIMENSIONS.map((one) => [one])),
    asOf: fc.constantFrom('seen', 'note'),
    earlyFacts: maybe('unknown'),
  },
};

function generate(kind, { marks, ...options } = {}) {
  const request = { source, target: TARGETS[0], key: ['id'], ...options, ...marks };
  return TEMPLATES[kind]({ ...request, createTarget: !request.target.shape });
}

function overlaps({ nodes, layout }) {
  const cards = nodes.map((node) => {
    const groups = node.kind === 'router' ? node.groups.length + 1 : inputListsOf(node).length - 1;
    return { name: node.name, ...layout[node.name], height: 70 + 26 * Math.max(0, groups) };
  });
  const covers = (a, b) =>
    a !== b && Math.abs(a.x - b.x) < 160 && b.y >= a.y && b.y < a.y + a.height;
  return cards.flatMap((a) => cards.filter((b) => covers(a, b)).map((b) => `${a.name} ${b.name}`));
}

test.each(Object.keys(OPTIONS))('%s gives a valid, described and tidy graph', (kind) => {
  const check = (options) => {
    const mapping = mappingSchema.parse(generate(kind, options));
    const { nodes, links, layout } = mapping;
    const xOf = (end) => layout[end.split('.')[0]].x;
    expect(analyse(mapping).diagnostics).toEqual([]);
    expect(nodes.filter(({ description }) => !description)).toEqual([]);
    expect(overlaps(mapping)).toEqual([]);
    expect(links.filter(({ from, to }) => xOf(from) >= xOf(to))).toEqual([]);
    expect(nodes.filter(({ history }) => history)).toHaveLength(kind.startsWith('scd') ? 1 : 0);
    expect(nodes.some(({ retires }) => retires)).toBe(
      kind === 'scd2' && Boolean({ ...options, ...options.marks }.deletes),
    );
  };
  const numRuns = kind === 'scd2' ? 200 : 40;
  fc.assert(fc.property(fc.record({ ...COMMON, ...OPTIONS[kind] }), check), { seed: 6, numRuns });
});

test.each([
  ['scd2', { dates: false }, 'it takes --current-flag or --version-column'],
  ['scd2', { dates: false, versionColumn: 'v', deletes: true }, '--deletes needs dates or a flag'],
  ['scd2', { dates: false, currentFlag: 'c', openEnd: '9999-12-31' }, 'contradict each other'],
  ['scd2', { openEnd: '2020-01-01' }, 'in the year 2100 or later'],
  ['scd2', { currentFlag: 'c', flagValues: ['Y', 'Y'] }, 'two different values of c'],
  ['scd2', { currentFlag: 'sk' }, '--current-flag names sk, which has another use already'],
  ['scd2', { currentFlag: 'note' }, 'shop has a column note of its own'],
  ['scd2', { overwrite: ['id'] }, '--overwrite names id, which is of the key or ignored'],
  ['scd1', { orderBy: 'id' }, 'is part of the key'],
  ['scd1', { unknownMember: true, unknownKey: 5 }, 'must be 0 or less'],
  ['scd1', { unknownMember: true, target: table('dim', COPIED) }, 'needs a surrogate key'],
  ['scd3', { previous: ['price'], target: TARGETS[1] }, 'dim has no column previous_price'],
  ['fact', {}, 'Name one with --dimension'],
  ['fact', { dimensions: [DIMENSIONS[0]] }, "the fact's date with --as-of"],
])('%s refuses contradictory or unfit options (%#)', (kind, options, message) => {
  expect(() => generate(kind, options)).toThrow(message);
});

test('an option of another template is refused', () => {
  expect(() => refuseStrayOptions('scd1', { currentFlag: 'c' })).toThrow(
    '--current-flag is for scd2, and not for scd1.',
  );
});

describe("a target's history", () => {
  const dimension = () => {
    const mapping = generate('scd2', { currentFlag: 'is_current', openEnd: '9999-12-31' });
    const [keeper, other] = mapping.nodes.filter(({ kind }) => kind === 'target');
    const messages = () => analyse(mapping).diagnostics.map(({ message }) => message);
    return { mapping, keeper, other, messages };
  };

  test.each([
    [{ key: [] }, 'Choose the business key of its history.'],
    [{ key: ['idd'] }, 'It has no column idd. Did you mean id?'],
    [{ validFrom: 'price' }, 'price is decimal(9,4), which cannot be the start of a version.'],
    [{ version: 'note' }, 'note is string, which cannot be a version number.'],
    [{ currentValue: 'Y' }, "is_current is boolean, so it is never 'Y'. Write 1 or 0."],
    [{ validFrom: 'valid_to' }, 'valid_to has two uses in its history.'],
    [{ validTo: undefined }, 'An open end needs the column in which versions end.'],
    [{ openEnd: '9999-02-30' }, expect.stringContaining("'9999-02-30' is not a time")],
  ])('with %j is not valid', (changed, message) => {
    const { keeper, messages } = dimension();
    Object.assign(keeper.history, changed);
    expect(messages()).toEqual([message]);
  });

  test('follows a renamed port, and agrees with other instances by its columns', () => {
    const { mapping, keeper, other, messages } = dimension();
    other.history = structuredClone(keeper.history);
    renamePort(mapping, keeper, 'valid_to', 'ends');
    expect([keeper.history.validTo, messages()]).toEqual(['ends', []]);
    other.history.openEnd = '2999-12-31';
    expect(messages()).toEqual([
      expect.stringMatching(/^tgt_new_key says otherwise how dim keeps/),
    ]);
  });

  test('an instance that only inserts retires nothing', () => {
    const { keeper, messages } = dimension();
    keeper.retires = true;
    expect(messages()).toEqual(['It is to retire keys, but no row arrives flagged to update.']);
  });
});

test('a type 1 dimension that had only its key updates a carried column', () => {
  const request = {
    source: table('colour', 'id bigint!', ['id']),
    target: TARGETS[0],
    createTarget: true,
  };
  const mapping = TEMPLATES.scd1(request);
  const [read] = mapping.nodes;
  read.columns.push({ name: 'shade', type: 'string' });
  const { notes } = carryPorts(mapping, { node: read.name, group: '' }, ['shade']);
  expect(notes.at(-1)).toContain('now compares shade');
  expect(mapping.links).toContainEqual({ from: 'upd_update.shade', to: 'tgt_update.shade' });
  expect(Object.keys(mapping.layout)).toContain('tgt_update');
  expect(analyse(mapping).diagnostics).toEqual([]);
});

test('a column is carried into its namesake in a type 3 dimension, and not into its previous value', () => {
  const mapping = TEMPLATES.scd3({
    source: table('person', 'id bigint!; a string; b string; c string', ['id']),
    target: TARGETS[0],
    createTarget: true,
  });
  const [read] = mapping.nodes;
  read.columns.push({ name: 'phone', type: 'string' });
  carryPorts(mapping, { node: read.name, group: '' }, ['phone']);
  expect(mapping.links.map(({ to }) => to).filter((to) => /^tgt.*phone/.test(to))).toEqual([
    'tgt_insert.phone',
    'tgt_update.phone',
  ]);
});
