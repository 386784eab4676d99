import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { adoptColumns } from '@rowloom/mapping';
import { SQLITE, temporaryFolder } from '@rowloom/testing';
import { describeTable } from '../src/index.ts';
import { Bench } from './support.ts';

/** A bench whose connection `src` is a folder. */
export async function benchOnFiles(files = {}) {
  const bench = await Bench.on(SQLITE);
  const folder = join(temporaryFolder(), 'files');
  const settings = { kind: 'file', path: folder };
  bench.connections.src = settings;
  const write = (name, content) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  };
  mkdirSync(folder);
  for (const [name, content] of Object.entries(files)) write(name, content);
  const describe = (table, question) =>
    describeTable({ connection: 'src', settings, table, ...question });
  /** Makes a source of a file, in place of all that the mapping had. */
  const source = async (table, question) => {
    Object.assign(bench.mapping, { nodes: [], links: [] });
    const node = bench.add('source', 'src', { connection: 'src', table });
    adoptColumns(bench.mapping, node, await describe(table, question));
    return node;
  };
  /** The values of each row of the source, or its error. */
  const rows = async () => {
    const { nodes, problems } = await bench.previewAll(['src']);
    const problem = problems.find(({ severity }) => severity === 'error');
    if (problem) throw new Error(problem.message);
    return nodes[0].rows.map(({ error, values }) => error ?? values);
  };
  return { bench, folder, write, describe, source, rows };
}

export function typesOf({ columns }) {
  return columns.map(({ name, type }) => `${name} ${type}`).join(', ');
}
