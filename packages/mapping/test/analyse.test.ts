import { describeDiagnostic } from '@rowloom/values';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  analyse,
  nodeNamed,
  parseConnectionUrl,
  removePorts,
  renameNode,
  renamePort,
} from '../src/index.ts';
import { demo } from './support.ts';

function messagesAfter(change, name) {
  const mapping = demo(name);
  change(mapping);
  const connections = [{ name: 'hr' }, { name: 'warehouse' }];
  return analyse(mapping, { connections }).diagnostics.map(describeDiagnostic);
}

const linkTo = (mapping, end) => mapping.links.find((link) => link.to === end);

test("the demo's mappings have no problems", () => {
  expect([...messagesAfter(() => {}), ...messagesAfter(() => {}, 'emp_type2')]).toEqual([]);
});

test.each([
  [
    'a cycle',
    (mapping) => Object.assign(linkTo(mapping, 'lkp_EMP_SCD1.JOB'), { from: 'exp_flags.JOB' }),
    'lkp_EMP_SCD1: The links form a cycle: lkp_EMP_SCD1 → exp_flags → lkp_EMP_SCD1. Remove one of them.',
  ],
  [
    'links from a node that is gone',
    (mapping) => Object.assign(nodeNamed(mapping, 'src_EMP'), { name: 'src_EMPS' }),
    'lkp_EMP_SCD1: The link from src_EMP.EMPNO to lkp_EMP_SCD1.EMPNO names a node src_EMP that the mapping does not have. Did you mean src_EMPS?',
  ],
  [
    'a link from a port that is gone',
    (mapping) => Object.assign(linkTo(mapping, 'lkp_EMP_SCD1.JOB'), { from: 'src_EMP.JOBS' }),
    'lkp_EMP_SCD1.JOB: Its link starts at src_EMP.JOBS, which does not exist. Did you mean JOB?',
  ],
  [
    'a link to a column that is gone',
    (mapping) => Object.assign(linkTo(mapping, 'tgt_insert.SAL'), { to: 'tgt_insert.SALE' }),
    'tgt_insert: The link from rtr_changes.NEW.SAL ends at a port SALE that it does not have. Did you mean SAL?',
  ],
  [
    'a date linked to a number',
    (mapping) =>
      Object.assign(linkTo(mapping, 'tgt_insert.SAL'), { from: 'rtr_changes.NEW.HIREDATE' }),
    'tgt_insert.SAL: It is decimal(7,2), and cannot take rtr_changes.NEW.HIREDATE, which is date.',
  ],
  [
    'ports from two router groups',
    (mapping) =>
      Object.assign(linkTo(mapping, 'tgt_insert.SAL'), { from: 'rtr_changes.CHANGED.SAL' }),
    expect.stringContaining(
      'tgt_insert: It takes ports from rtr_changes.NEW and from rtr_changes.CHANGED, whose rows do not pair up.',
    ),
  ],
  [
    'an update whose key is not linked',
    (mapping) => mapping.links.splice(mapping.links.indexOf(linkTo(mapping, 'tgt_update.SK')), 1),
    'tgt_update.SK: Rows arrive flagged to update, but this key column is not linked, so none would be found. Link it.',
  ],
  [
    'an update without a key',
    (mapping) => Object.assign(nodeNamed(mapping, 'tgt_update').columns[0], { key: false }),
    'tgt_update: Rows arrive flagged to update, but it has no key to find them by. Mark the key columns.',
  ],
  [
    'an expression on a port that is gone',
    (mapping) => removePorts(mapping, nodeNamed(mapping, 'exp_flags'), ['lkp_COMM']),
    expect.stringContaining('exp_flags.is_changed: There is no port lkp_COMM.'),
  ],
  [
    'an unknown connection',
    (mapping) => Object.assign(nodeNamed(mapping, 'src_EMP'), { connection: 'hrs' }),
    'src_EMP: The project has no connection hrs. Did you mean hr?',
  ],
])('%s gives one message', (_, change, message) =>
  expect(messagesAfter(change)).toEqual([message]),
);

test('renaming keeps links, conditions, filters and column names in step', () => {
  const change = (mapping) => {
    const lookup = nodeNamed(mapping, 'lkp_EMP_DIM2_TGT');
    renameNode(mapping, lookup.name, 'history');
    for (const [index, { name }] of [...lookup.inputs, ...lookup.columns].entries())
      renamePort(mapping, lookup, name, `p${index}`);
    expect(lookup.columns[0].column).toBe('EMPNO');
  };
  expect(messagesAfter(change, 'emp_type2')).toEqual([]);
});

test('a new name travels on to the inputs that bore the old one, and into their expressions', () => {
  const mapping = demo();
  renamePort(mapping, nodeNamed(mapping, 'src_EMP'), 'SAL', 'pay');
  expect(nodeNamed(mapping, 'exp_flags').outputs.at(-1).expression).toContain(
    'IS_DISTINCT(pay, lkp_SAL)',
  );
  expect(linkTo(mapping, 'tgt_insert.SAL').from).toBe('rtr_changes.NEW.pay');
  expect(analyse(mapping).diagnostics).toEqual([]);
});

test('any rewiring can be analysed, and a node is runnable unless an error says why not', () => {
  const original = demo('emp_type2');
  const end = fc.constantFrom(...original.links.flatMap(({ from, to }) => [from, to]), 'gone.x');
  const property = fc.property(
    fc.array(fc.tuple(fc.nat(original.links.length - 1), fc.constantFrom('from', 'to'), end), {
      maxLength: 4,
    }),
    (edits) => {
      const links = original.links.map((link) => ({ ...link }));
      for (const [index, side, value] of edits) links[index][side] = value;
      const { valid, nodes } = analyse({ nodes: original.nodes, links });
      expect(nodes.size).toBe(original.nodes.length);
      if (valid) expect([...nodes.values()].every(({ runnable }) => runnable)).toBe(true);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test.each([
  ['sqlite:data/a b.db', { kind: 'sqlite', path: 'data/a b.db' }],
  [
    'postgres://u:p%40ss@db.example.org/dwh',
    { host: 'db.example.org', port: 5432, user: 'u', password: 'p@ss', tls: 'verify' },
  ],
  [
    'postgresql://u:${PW}@[::1]:6543/dwh',
    { host: '::1', port: 6543, password: '${PW}', tls: 'off' },
  ],
  [
    'postgres:///dwh?host=/run/postgresql&user=u&sslmode=require',
    { host: '/run/postgresql', user: 'u', tls: 'encrypt' },
  ],
  ['mariadb://h/d', { kind: 'mysql', port: 3306, user: 'root' }],
  ['sqlserver://h/d', { kind: 'mssql', port: 1433, user: 'sa' }],
  ['DuckDB:///data/a#1.duckdb', { kind: 'duckdb', path: '/data/a#1.duckdb' }],
])('the address %s is read', (url, settings) =>
  expect(parseConnectionUrl(url)).toMatchObject(settings),
);

test.each([
  'postgres://u:hunter#2@h/d',
  'postgres://u:12/hunter@h/d',
  'postgres://u:12#hunter@h/d',
  'postgres://u:hunter2@h/d?pasword=1',
  'mssql://h/d;user=u;password=hunter2',
  'sqlserver://h;databaseName=d;password=hunter2/d',
  'db2://u:hunter2@h/d',
])('the address %s is refused without being repeated', (url) =>
  expect(() => parseConnectionUrl(url)).toThrow(/^(?!.*hunter)The address/),
);

test('an address of an unknown kind is answered with the forms of all databases', () =>
  expect(() => parseConnectionUrl('nothing://h/d')).toThrow(
    'one of sqlite:PATH, duckdb:PATH, postgres://USER:PASSWORD@HOST:PORT/DATABASE (or mysql, mssql or oracle), file:FOLDER',
  ));
