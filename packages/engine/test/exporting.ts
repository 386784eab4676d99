import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SQLITE, temporaryFolder } from '@rowloom/testing';
import { Bench, insert } from './support.ts';

/** A mapping that copies a table to a file. */
export async function exporting(columns, rows, settings = {}) {
  const bench = await Bench.on(SQLITE);
  const outside = temporaryFolder();
  const folder = join(outside, 'files');
  bench.connections.files = { kind: 'file', path: folder };
  await bench.src.exec(`CREATE TABLE t (${columns}); ${insert('t', rows)}`);
  await bench.source('src', 't');
  const target = bench.add('target', 'tgt', { connection: 'files', table: 'out.csv' }, 'src');
  Object.assign(target, settings);
  const bytes = (name = target.table) => readFileSync(join(folder, name));
  const text = (name) => bytes(name).toString();
  return { bench, target, outside, folder, bytes, text };
}

/** The same for rows of text, which the target converts to some types. Its columns are a, b and so on. */
export async function exportingAs(types, rows, settings) {
  const names = types.map((_, at) => String.fromCharCode(97 + at));
  const columns = names.map((name, at) => `${name} ${types[at] === 'binary' ? 'BLOB' : 'TEXT'}`);
  const made = await exporting(columns.join(), rows, settings);
  for (const name of names.filter((_, at) => types[at] === 'binary'))
    await made.bench.src.exec(`UPDATE t SET ${name} = unhex(substr(${name}, 3))`);
  for (const [at, type] of types.entries())
    Object.assign(made.target.columns[at], typeof type === 'string' ? { type } : type);
  return made;
}
