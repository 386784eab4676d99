import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  analyse,
  applyFix,
  carryPorts,
  formatPorts,
  matchNames,
  movePorts,
  nodeNamed,
  parsePorts,
  pastePorts,
  proposeAffix,
  typeNamed,
} from '../src/index.ts';
import { demo } from './support.ts';

const SOURCE = { node: 'src_EMP_DIM_SRC', group: '' };
const targetsOf = ({ nodes }) => nodes.filter(({ kind }) => kind === 'target');

test('an affix is proposed from the names, on either side', () => {
  const [plain, long] = [
    ['id', 'name', 'first_name'],
    ['T_ID_X', 'T_FIRST_NAME_X', 'T_NAME_X'],
  ];
  const affix = { prefix: 'T_', suffix: '_X' };
  expect([proposeAffix(plain, long), proposeAffix(long, plain)]).toEqual([affix, affix]);
  expect(matchNames(plain, long, affix).map(({ output }) => output)).toEqual([
    'id',
    'first_name',
    'name',
  ]);
  expect(matchNames(long, plain, affix).map(({ output }) => output)).toEqual([
    'T_ID_X',
    'T_NAME_X',
    'T_FIRST_NAME_X',
  ]);
});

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
  const [, isChanged] = nodeNamed(mapping, 'exp_flags').outputs;
  isChanged.expression = 'FALSE';
  targetsOf(mapping)[0].createTable = true;
  carryPorts(mapping, SOURCE, ['MGR']);
  expect(isChanged.expression).toBe('NOT (ISNULL(lkp_SID)) AND (\n  IS_DISTINCT(MGR, lkp_MGR)\n)');
  expect(analyse(mapping).valid).toBe(true);
});

test('pasted columns take SQL types and a header, and a bad cell is named', () => {
  expect(
    parsePorts('Name\tData type\r\nA\tVARCHAR2(40 CHAR)\r\nB\tNUMBER(7, 2)\r\n', false),
  ).toEqual([
    { name: 'A', type: 'string(40)' },
    { name: 'B', type: 'decimal(7,2)' },
  ]);
  expect(parsePorts('name\ncity', false)).toEqual([{ name: 'name' }, { name: 'city' }]);
  expect(typeNamed('timestamp(3) with time zone')).toBe('timestamptz(3)');
  expect(() => parsePorts('A\tint\n\nB\tmoney', false)).toThrow('Row 3: money is not a type');
  expect(() => parsePorts('A\na', false)).toThrow('Row 2: a is given twice');
  const node = nodeNamed(demo('emp_type2'), 'exp_flags');
  expect(() => pastePorts(node, { list: 'outputs' }, [{ name: 'x' }, { name: 'sal' }])).toThrow(
    'another port',
  );
  expect(node.outputs).toHaveLength(3);
});

test('what is copied pastes as it was', () => {
  const expression = fc
    .string({ unit: fc.constantFrom('a', '"', '\t', '\n', ' ') })
    .map((text) => `${text}1`.trim());
  const isKept = (texts) => {
    const ports = texts.map((text, at) => ({ name: `p${at}`, type: 'date', expression: text }));
    expect(parsePorts(formatPorts(ports), true)).toEqual(ports);
  };
  fc.assert(fc.property(fc.array(expression), isKept), { seed: 7 });
});

test('moved ports stop at the edge', () => {
  const ports = [...'abcd'].map((name) => ({ name }));
  movePorts(ports, new Set('acd'), -1);
  expect(ports.map(({ name }) => name).join('')).toBe('acdb');
});
