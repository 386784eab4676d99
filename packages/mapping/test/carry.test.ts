import { describe, expect, test } from 'vitest';
import { analyse, applyFix, carryPorts, nodeNamed, setDynamic } from '../src/index.ts';
import { demo } from './support.ts';

const SOURCE = { node: 'src_EMP_DIM_SRC', group: '' };
const targetsOf = ({ nodes }) => nodes.filter(({ kind }) => kind === 'target');
const changeTestOf = (mapping) => nodeNamed(mapping, 'exp_flags').outputs[1];
const lookupOf = ({ nodes }) => nodes.find(({ kind }) => kind === 'lookup');

/** A demo mapping whose source and target have gained the column EXTRA. */
function grown(name, source = { type: 'string' }, target = source) {
  const mapping = demo(name);
  const read = mapping.nodes.find(({ kind }) => kind === 'source');
  read.columns.push({ name: 'EXTRA', ...source });
  for (const { columns } of targetsOf(mapping)) columns.push({ name: 'EXTRA', ...target });
  const carry = (options) =>
    carryPorts(mapping, { node: read.name, group: '' }, ['EXTRA'], {}, options);
  return { mapping, carry };
}

test('the fix of an unloaded column reaches both inserts of a dimension, and not the closing update', () => {
  const mapping = demo('emp_type2');
  for (const { columns } of targetsOf(mapping)) columns.push({ name: 'MGR', type: 'bigint' });
  const problem = analyse(mapping).diagnostics.find(({ code }) => code === 'unloaded-column');
  applyFix(mapping, problem, problem.fixes[0]);
  expect(mapping.links.map(({ to }) => to).filter((to) => to.endsWith('.MGR'))).toEqual(
    ['lkp_EMP_DIM2_TGT', 'exp_flags', 'rtr_changes', 'tgt_new_key', 'tgt_new_version'].map(
      (node) => `${node}.MGR`,
    ),
  );
  expect(analyse(mapping).diagnostics).toEqual([]);
});

test('only a table that is yet to be created gains a carried column', () => {
  const mapping = demo('emp_type2');
  expect(carryPorts(mapping, SOURCE, ['MGR']).notes).toEqual([
    expect.stringContaining('has no column for MGR'),
  ]);
  expect(mapping).toEqual(demo('emp_type2'));
  targetsOf(mapping)[0].createTable = true;
  expect(carryPorts(mapping, SOURCE, ['MGR']).notes.join()).toContain('now compares MGR');
  for (const { columns } of targetsOf(mapping))
    expect(columns.at(-1)).toEqual({ name: 'MGR', type: 'bigint' });
  expect(analyse(mapping).valid).toBe(true);
});

test.each(['emp_type1', 'emp_type2'])(
  '%s compares a carried column, in the type that it stores',
  (name) => {
    const mapping = demo(name);
    const source = mapping.nodes.find(({ kind }) => kind === 'source');
    source.columns.push({ name: 'BONUS', type: 'decimal(9,4)' });
    for (const { columns } of targetsOf(mapping))
      columns.push({ name: 'BONUS', type: 'decimal(7,2)' });
    carryPorts(mapping, { node: source.name, group: '' }, ['BONUS']);
    const { inputs, outputs } = nodeNamed(mapping, 'exp_flags');
    expect(
      outputs.map(({ expression }) => expression).filter((text) => text.includes('BONUS')),
    ).toEqual([
      expect.stringMatching(/^NOT ISNULL.*\)\n {2}OR IS_DISTINCT\(BONUS, lkp_BONUS\)\n\)$/s),
    ]);
    expect(inputs).toContainEqual({ name: 'BONUS', type: 'decimal(7,2)' });
    expect(analyse(mapping).valid).toBe(true);
  },
);

test('a dimension that compared nothing compares a carried column', () => {
  const mapping = demo('emp_type2');
  changeTestOf(mapping).expression = 'FALSE';
  targetsOf(mapping)[0].createTable = true;
  carryPorts(mapping, SOURCE, ['MGR']);
  expect(changeTestOf(mapping).expression).toBe(
    'NOT (ISNULL(lkp_SID)) AND (\n  IS_DISTINCT(MGR, lkp_MGR)\n)',
  );
  expect(analyse(mapping).valid).toBe(true);
});

describe.each(['emp_type1', 'emp_type2'])('%s', (name) => {
  test.each([
    ['a test by hand', (mapping) => (changeTestOf(mapping).expression = 'SAL != lkp_SAL')],
    ...[
      'IS_DISTINCT(JOB, lkp_JOB) AND IS_DISTINCT(SAL, lkp_SAL)',
      'NOT ISNULL(lkp_JOB) AND NOT (IS_DISTINCT(SAL, lkp_SAL))',
      'IS_DISTINCT(JOB, lkp_JOB) OR (SAL > 100 AND (IS_DISTINCT(SAL, lkp_SAL)))',
      'IS_DISTINCT(JOB, lkp_JOB) OR IIF(IS_DISTINCT(SAL, lkp_SAL), SAL > 5, FALSE)',
    ].map((text) => [text, (mapping) => (changeTestOf(mapping).expression = text)]),
    ['a view', (mapping) => (lookupOf(mapping).table = 'current_rows')],
    [
      'an update condition',
      (mapping) => {
        setDynamic(mapping, lookupOf(mapping), true);
        lookupOf(mapping).dynamic.updateCondition = 'SAL != lkp_SAL';
      },
    ],
    ['a query', (mapping) => (lookupOf(mapping).sql = `SELECT * FROM ${lookupOf(mapping).table}`)],
  ])('with %s, gets a column only if it is to go uncompared', (_, rewrite) => {
    const { mapping, carry } = grown(name);
    for (const target of targetsOf(mapping)) delete target.history;
    rewrite(mapping);
    const before = structuredClone(mapping);
    const missed = expect.stringContaining('would miss a change of EXTRA');
    expect(carry()).toEqual({ ports: [], targets: [], notes: [missed], isHeldBack: true });
    const problem = analyse(mapping).diagnostics.find(({ code }) => code === 'unloaded-column');
    expect(() => applyFix(mapping, problem, problem.fixes[0])).toThrow('would miss a change');
    expect(mapping).toEqual(before);
    expect(carry({ uncompared: true })).toMatchObject({ ports: ['EXTRA'], notes: [missed] });
    expect(analyse(mapping).valid).toBe(true);
  });
});

test('a load that updates every row that it finds needs no test', () => {
  const { mapping, carry } = grown('emp_type1');
  for (const target of targetsOf(mapping)) delete target.history;
  changeTestOf(mapping).expression = 'NOT ISNULL(lkp_SAL)';
  expect(carry()).toMatchObject({ ports: ['EXTRA'], notes: [] });
});

test.each([
  [
    'IS_DISTINCT(SAL, LKP_sal) -- (IS_DISTINCT(JOB, lkp_JOB))',
    'IS_DISTINCT(SAL, LKP_sal) OR MORE -- (IS_DISTINCT(JOB, lkp_JOB))',
  ],
  [
    'IS_DISTINCT(SAL, lkp_SAL) AND NOT ISNULL(lkp_JOB)',
    '(IS_DISTINCT(SAL, lkp_SAL) OR MORE) AND NOT ISNULL(lkp_JOB)',
  ],
  [
    'NOT ISNULL(lkp_JOB) AND ((IS_DISTINCT(JOB, lkp_JOB)) OR (IS_DISTINCT(SAL, lkp_SAL)))',
    'NOT ISNULL(lkp_JOB) AND ((IS_DISTINCT(JOB, lkp_JOB)) OR (IS_DISTINCT(SAL, lkp_SAL)) OR MORE)',
  ],
])('the test %s gains a comparison that decides alone', (before, after) => {
  const { mapping, carry } = grown('emp_type2');
  changeTestOf(mapping).expression = before;
  carry();
  expect(
    changeTestOf(mapping).expression.replace('\n  OR IS_DISTINCT(EXTRA, lkp_EXTRA)', ' OR MORE'),
  ).toBe(after);
});

describe('a value that depends on the run', () => {
  function computed(expression) {
    const { mapping } = grown('emp_type1');
    const before = changeTestOf(mapping).expression;
    nodeNamed(mapping, 'exp_flags').outputs.push({ name: 'EXTRA', expression });
    const carried = carryPorts(mapping, { node: 'exp_flags', group: '' }, ['EXTRA']);
    expect(changeTestOf(mapping).expression).toBe(before);
    return carried;
  }

  test.each([
    'SYSDATE',
    "TO_CHAR(ADD_TO_DATE(SYSDATE, 'HH', 1))",
    "SYSTIMESTAMP('MS')",
    '$PMWorkflowRunId',
  ])('is carried, and not compared: %s', (expression) =>
    expect(computed(expression)).toMatchObject({ ports: ['EXTRA'], notes: [] }),
  );

  test('is held back if it depends on the row too', () => {
    expect(computed('JOB || $PMWorkflowRunId').isHeldBack).toBe(true);
  });
});

test('a dynamic lookup caches and compares a carried column', () => {
  const { mapping, carry } = grown('emp_type1');
  setDynamic(mapping, lookupOf(mapping), true);
  expect(carry().notes).toEqual([expect.stringContaining('now compares EXTRA')]);
  expect(lookupOf(mapping).dynamic.associations).toContainEqual({
    column: 'lkp_EXTRA',
    input: 'EXTRA',
  });
  expect(analyse(mapping).valid).toBe(true);
});

test('a dynamic lookup that never updates is not said to compare', () => {
  const { mapping, carry } = grown('emp_type1');
  for (const target of targetsOf(mapping)) delete target.history;
  setDynamic(mapping, lookupOf(mapping), true);
  delete lookupOf(mapping).dynamic.insertElseUpdate;
  changeTestOf(mapping).expression = 'FALSE';
  expect(carry()).toMatchObject({ ports: ['EXTRA'], notes: [] });
});

describe('a column that its database respells', () => {
  const of = (respelledAs) => ({ type: 'string', respelledAs });

  test('refuses the values that would look changed in every run', () => {
    const { mapping, carry } = grown('emp_type2', of(), of('uuid'));
    carry();
    expect(changeTestOf(mapping).expression).toMatch(
      /^IIF\(IS_DISTINCT\(EXTRA, LOWER.*must be a uuid.*OR IS_DISTINCT\(EXTRA, lkp_EXTRA\)/s,
    );
    expect(analyse(mapping).valid).toBe(true);
  });

  test('is held back if those are not known, unless its source has the same type', () => {
    expect(grown('emp_type2', of(), of('jsonb')).carry().isHeldBack).toBe(true);
    const { mapping, carry } = grown('emp_type2', of('jsonb'));
    expect(carry().ports).toEqual(['EXTRA']);
    expect(changeTestOf(mapping).expression).toMatch(/^NOT ISNULL.*lkp_EXTRA/s);
  });
});

test('empty text is no change where Oracle stores it as NULL', () => {
  const { mapping } = grown('emp_type2');
  const project = { connections: [{ name: targetsOf(mapping)[0].connection, kind: 'oracle' }] };
  carryPorts(mapping, SOURCE, ['EXTRA'], project);
  expect(nodeNamed(mapping, 'exp_flags').inputs).toContainEqual({
    name: 'EXTRA',
    type: 'nonempty',
  });
});
