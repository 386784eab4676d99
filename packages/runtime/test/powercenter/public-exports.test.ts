import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runMapping } from '@rowloom/engine';
import { formulasOf, isTableNode, parseConnectionUrl } from '@rowloom/mapping';
import { openSqlite, sharedFile, temporaryFolder } from '@rowloom/testing';
import { expect, test } from 'vitest';
import { importFiles, migrationReport } from '../../src/index.ts';
import { Site } from '../site.ts';

const FOLDER = sharedFile('data/powercenter');

/** A row for each text that the mapping compares with, so that some row passes its filters. */
function rowsFor({ columns }, { nodes }) {
  const code = nodes
    .flatMap(formulasOf)
    .filter(({ isSql }) => !isSql)
    .map(({ text }) => text);
  const compared = [...code.join(' ').matchAll(/=\s*'([^']{1,2})'/g)].map(([, text]) => text);
  return [...new Set(['1', '2', '3', ...compared])].slice(0, 12).map((text, at) =>
    columns.map(({ name, type }) => {
      if (type === 'timestamp') return '2025-01-01';
      if (!type.startsWith('string')) return at;
      if (name.endsWith('_digits')) return '1';
      return Number(/\d+/.exec(type)) > 2 ? (at % 2 ? text : '1') : text;
    }),
  );
}

/** Each source, lookup and override gets a table of generated rows. File targets stay files. */
async function runOnGeneratedRows(name, written, { scope }) {
  const [read, write] = [openSqlite(), openSqlite()];
  const nodes = [];
  for (const node of written.nodes) {
    const { sql, filter, nativeFilter, joins, format, schema, ...plain } = node;
    if (!isTableNode(node) || (node.kind === 'target' && format)) {
      nodes.push(node);
      continue;
    }
    const columns = node.columns.map(({ name: port, type, key }) => ({ name: port, type, key }));
    if (node.kind === 'target') {
      nodes.push({ ...plain, connection: 'write', table: node.name, createTable: true, columns });
      continue;
    }
    const values = rowsFor(node, written).map((row) => `(${row.map((cell) => `'${cell}'`)})`);
    await read.exec(
      `CREATE TABLE "${node.name}" (${columns.map((one) => `"${one.name}"`)}); INSERT INTO "${node.name}" VALUES ${values}`,
    );
    nodes.push({ ...plain, connection: 'read', table: node.name, columns });
  }
  const parameters = written.parameters?.map((one) => ({
    ...one,
    value: one.value || (one.type === 'timestamp' ? '2025-01-01' : '1'),
  }));
  const connections = {
    read: parseConnectionUrl(read.url),
    write: parseConnectionUrl(write.url),
    files: { kind: 'file', path: temporaryFolder() },
  };
  const project = {
    functions: scope.functions,
    connections: Object.entries(connections).map(([one, { kind }]) => ({ name: one, kind })),
  };
  const folders = { scratch: temporaryFolder(), rejectPrefix: join(temporaryFolder(), 'rejects') };
  const { report } = await runMapping({
    name,
    mapping: { ...written, nodes, parameters },
    errorLimit: written.errorLimit,
    connections,
    project,
    ...folders,
  });
  await Promise.all([read.close(), write.close()]);
  return report;
}

test.skipIf(!FOLDER)(
  'the public exports import, and their valid mappings run',
  { timeout: 400_000 },
  async () => {
    const { workspace, project } = await Site.open({});
    const names = readdirSync(FOLDER, { recursive: true }).filter((name) => name.endsWith('.xml'));
    await importFiles(
      workspace,
      names.sort().map((name) => ({ name, bytes: readFileSync(join(FOLDER, name)) })),
    );
    const mappings = migrationReport(workspace).items.filter(({ kind }) => kind === 'mapping');
    const [valid, blocked] = [false, true].map((is) =>
      mappings.filter(({ status }) => (status === 'blocked') === is),
    );
    const lines = blocked.map(({ name, reasons }) => `${name}: ${reasons[0].reason}`);
    const around = { scope: workspace.scope() };
    const [faults, reached] = [[], []];
    for (const { name } of valid) {
      const {
        error,
        inserted,
        tables = [],
      } = await runOnGeneratedRows(name, project.read('mapping', name).content, around);
      if (error && error.code !== 'aborted') faults.push(`${name}: ${error.message.slice(0, 300)}`);
      if (inserted > 0 || tables.some(({ missed }) => missed > 0)) reached.push(name);
      else lines.push(`${name}: no row reached a target${error ? `, since it called ABORT` : ''}.`);
    }
    console.log(
      [
        `${valid.length} of ${mappings.length} mappings validate. Rows reached a target in ${reached.length} of ${valid.length}.`,
        ...lines,
      ].join('\n'),
    );
    expect([mappings.length, valid.length >= 100, faults]).toEqual([110, true, []]);
    expect(reached.length).toBeGreaterThanOrEqual(valid.length * 0.75);
  },
);
