import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  addNode,
  analyse,
  copyNodes,
  edgesOf,
  emptyMapping,
  insertOnEdge,
  linkInOrder,
  pasteNodes,
  readCopied,
  removeAndHeal,
} from '../src/index.ts';
import { demo } from './support.ts';

const ORIGIN = { x: 0, y: 0 };
const linksOf = ({ links }) => links.map(({ from, to }) => `${from} ${to}`).sort();

test('nodes that are put on edges and then deleted leave the links as they were', () => {
  const step = fc.tuple(
    fc.constantFrom('expression', 'filter', 'sorter', 'router', 'union'),
    fc.nat(),
  );
  const property = fc.property(fc.array(step, { minLength: 1, maxLength: 3 }), (steps) => {
    const mapping = demo();
    const added = steps.map(([kind, choice]) => {
      const edges = edgesOf(mapping.links).filter(({ from }) => !from.node.startsWith('seq'));
      const edge = edges[choice % edges.length];
      const { name } = addNode(mapping, kind, ORIGIN);
      expect(insertOnEdge(mapping, name, edge)).toBeUndefined();
      expect(edgesOf(mapping.links).map(({ id }) => id)).not.toContain(edge.id);
      return name;
    });
    removeAndHeal(mapping, added);
    expect(linksOf(mapping)).toEqual(linksOf(demo()));
  });
  fc.assert(property, { seed: 7, numRuns: 20 });
});

test.each([
  ['source', 'Source takes no input.'],
  ['target', 'Target has no output.'],
])('a %s cannot go on an edge', (kind, reason) => {
  const mapping = demo();
  const [edge] = edgesOf(mapping.links);
  expect(insertOnEdge(mapping, addNode(mapping, kind, ORIGIN).name, edge)).toBe(reason);
});

test('ports that are dropped on an input replace its link and those below', () => {
  const mapping = demo();
  const [{ from, to, links }] = edgesOf(mapping.links);
  const [a, b, c] = links.map((link) => link.from.split('.').at(-1));
  const count = mapping.links.length;
  expect(linkInOrder(mapping, analyse(mapping), from, new Set([b, a]), { ...to, port: b })).toBe(2);
  expect(mapping.links).toHaveLength(count);
  expect(mapping.links).toContainEqual({ from: `${from.node}.${b}`, to: `${to.node}.${c}` });
});

test('a pasted node brings its parameters and its lookup, which a second paste shares', () => {
  const mapping = emptyMapping();
  mapping.parameters = ['Rate', 'Other'].map((name) => ({ name, type: 'integer', value: '1' }));
  const columns = ['k', 'v'].map((name) => ({ name, type: 'integer' }));
  Object.assign(addNode(mapping, 'lookup', ORIGIN), {
    connection: 'db',
    table: 't',
    columns,
    returns: 'v',
    inputs: [{ name: 'key', type: 'integer' }],
    conditions: [{ column: 'k', operator: '=', input: 'key' }],
  });
  addNode(mapping, 'expression', ORIGIN).outputs.push({
    name: 'x',
    expression: ':LKP.Lookup($$Rate)',
  });
  const text = copyNodes(mapping, analyse(mapping), ['Expression']);
  const other = emptyMapping();
  expect(pasteNodes(other, readCopied(text), ORIGIN)).toEqual(['Lookup', 'Expression']);
  expect(pasteNodes(other, readCopied(text), ORIGIN)).toEqual(['Expression_2']);
  expect(other.parameters.map(({ name }) => name)).toEqual(['Rate']);
});

test('text that is no whole mapping is not pasted', () => {
  const torn = JSON.stringify({ ...demo(), nodes: [] });
  for (const text of ['', 'EMPNO', '{"nodes":[]}', torn]) expect(readCopied(text)).toBeUndefined();
});

test('a deleted Router leaves its rows to one group, and says so', () => {
  const mapping = demo();
  expect(removeAndHeal(mapping, ['rtr_changes'])).toEqual([expect.stringContaining('first group')]);
  expect(edgesOf(mapping.links).filter(({ from }) => from.node === 'exp_flags')).toHaveLength(1);
});
