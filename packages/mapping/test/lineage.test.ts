import { expect, test } from 'vitest';
import {
  diffGraphs,
  formatEnd,
  hasChanges,
  nodeNamed,
  PortLineage,
  ProjectLineage,
  sheetOf,
} from '../src/index.ts';
import { queryReads } from '../src/lineage/query-reads.ts';
import { demo } from './support.ts';

test('a value is told from what only decides on rows', () => {
  const start = { side: 'in', node: 'tgt_new_version', group: '', port: 'ENAME' };
  const read = new PortLineage(demo('emp_type2'))
    .follow(start, 'upstream')
    .filter(({ point }) => point.node === 'src_EMP_DIM_SRC' && point.port);
  expect(Object.fromEntries(read.map(({ point, decides }) => [point.port, decides]))).toEqual({
    ENAME: false,
    EMPNO: true,
    JOB: true,
    SAL: true,
    DEPTNO: true,
  });
});

test('a value is followed through a mapplet, its variables and a :LKP call', () => {
  const table = {
    connection: 'db',
    columns: ['a', 'b'].map((name) => ({ name, type: 'integer' })),
  };
  const inputs = [{ name: 'a' }, { name: 'b' }];
  const links = (from, to, ports) =>
    ports.map((port) => ({ from: `${from}.${port}`, to: `${to}.${port}` }));
  const graph = {
    nodes: [
      { kind: 'mappletInput', name: 'i', ports: table.columns },
      {
        kind: 'lookup',
        name: 'l',
        ...table,
        table: 'L',
        inputs: [{ name: 'k' }],
        conditions: [{ column: 'a', operator: '=', input: 'k' }],
        onMultiple: 'any',
        returns: 'b',
      },
      {
        kind: 'expression',
        name: 'e',
        inputs,
        variables: [{ name: 'v', expression: 'a * 2' }],
        outputs: [{ name: 'x', expression: 'v + :LKP.l(b)' }],
      },
      { kind: 'mappletOutput', name: 'o', inputs: [{ name: 'x' }] },
    ],
    links: [...links('i', 'e', ['a', 'b']), ...links('e', 'o', ['x'])],
  };
  const mapping = {
    nodes: [
      { kind: 'source', name: 's', ...table, table: 'S' },
      { kind: 'mapplet', name: 'm', mapplet: 'part' },
      { kind: 'target', name: 't', ...table, table: 'T' },
    ],
    links: [...links('s', 'm', ['a', 'b']), { from: 'm.x', to: 't.a' }],
  };
  const lineage = new PortLineage(mapping, { mapplets: [{ name: 'part', graph }] });
  const { upstream } = new ProjectLineage(new Map([['one', lineage]])).of('db:t.A');
  expect(Object.fromEntries(upstream.map(({ column, decides }) => [column, decides]))).toEqual({
    'db:S.a': false,
    'db:L.b': false,
    'db:S.b': true,
    'db:L.a': true,
  });
  expect(sheetOf('one', lineage).map(({ transformation }) => transformation)).toEqual([
    expect.stringMatching(/v = a \* 2[\s\S]*x = v \+/),
    'Not loaded',
  ]);
});

test('a plain query is read item by item', () => {
  const inputs = [...'abc'].map((port) => ({ node: 'q', group: '', port }));
  const { values, deciding } = queryReads(
    "SELECT max(a, 'b') AS c, i.b FROM input i WHERE c > 0",
    inputs,
    ['c', 'b'],
  );
  expect([...values.values(), deciding].map((ports) => ports.map(formatEnd))).toEqual([
    ['q.a'],
    ['q.b'],
    ['q.c'],
  ]);
});

test('columns are chained through tables', () => {
  const names = ['sales_1_stage', 'sales_2_dw', 'sales_3_mart'];
  const project = new ProjectLineage(
    new Map(names.map((name) => [name, new PortLineage(demo(name))])),
  );
  const chains = project.columns.map((column) =>
    project.of(column).downstream.filter(({ decides }) => !decides),
  );
  expect(chains.map((steps) => [...new Set(steps.map(({ mapping }) => mapping))])).toContainEqual(
    names,
  );
});

test('a diff ignores places and order, and gives old and new', () => {
  const [before, after] = [demo('emp_type2'), { ...demo('emp_type2'), layout: {} }];
  after.nodes.reverse();
  after.links.reverse();
  expect(hasChanges(diffGraphs(before, after))).toBe(false);
  nodeNamed(after, 'exp_flags').outputs[0].expression = 'TRUE';
  const gone = after.links.pop();
  const { nodes, wires } = diffGraphs(before, after);
  expect(nodes.flatMap(({ changes }) => changes)).toEqual([
    { setting: 'outputs.is_new.expression', before: 'ISNULL(lkp_SID)', after: 'TRUE' },
  ]);
  expect(wires.filter(({ state }) => state !== 'same')).toMatchObject([
    { state: 'changed', removed: [gone] },
  ]);
});

test.each(['shop_totals', 'shop_plan', 'shop_parts', 'shop_best'])(
  'in %s, each column that a value comes from has it go there',
  (name) => {
    const project = new ProjectLineage(new Map([[name, new PortLineage(demo(name))]]));
    const pairs = (direction) =>
      project.columns.flatMap((column) =>
        project
          .of(column)
          [direction].filter(({ decides }) => !decides)
          .map((step) =>
            direction === 'upstream' ? `${step.column}>${column}` : `${column}>${step.column}`,
          ),
      );
    expect(pairs('upstream').length).toBeGreaterThan(0);
    expect(new Set(pairs('downstream'))).toEqual(new Set(pairs('upstream')));
  },
);

test.each([
  ['SELECT B + 1 AS X, X * 2 AS N FROM t', 'values'],
  ['SELECT [B, C][1] AS N FROM t', 'values'],
  ['SELECT * REPLACE (B + C AS N) FROM t', 'values'],
  ['SELECT B, sum(C) AS N FROM t GROUP BY 1', 'deciding'],
  ['SELECT B, count(*) AS N FROM t GROUP BY ALL', 'deciding'],
  ['SELECT DISTINCT C AS N, B FROM t', 'deciding'],
  ['SELECT DISTINCT * FROM t', 'deciding'],
])('B bears on N in %s', (query, how) => {
  const inputs = ['B', 'C'].map((port) => ({ node: 'q', group: 't', port }));
  const { values, deciding } = queryReads(query, inputs, ['N']);
  expect(how === 'values' ? values.get('N') : deciding).toContain(inputs[0]);
});
