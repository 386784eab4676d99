import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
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
