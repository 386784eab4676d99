import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  addNode,
  adoptColumns,
  connect,
  emptyMapping,
  mappingSchema,
  parseConnectionUrl,
  parseEnd,
  setLink,
  TEMPLATES,
} from '@rowloom/mapping';
import { connectPostgres, POSTGRES, temporaryFolder } from '@rowloom/testing';
import { onTestFinished } from 'vitest';
import {
  applySaved,
  describeTable,
  planMapping,
  previewMapping,
  readPlanRows,
  runMapping,
  traceRow,
  undoLoads,
} from '../src/index.ts';

function groupOf(key) {
  const [node, group = ''] = key.split('.');
  return { node, group };
}

const EMPTIED = `SET client_min_messages = error;
  DO $$ DECLARE name text; BEGIN
    FOR name IN SELECT nspname FROM pg_namespace WHERE nspname !~ '^pg_|^information_schema$'
    LOOP EXECUTE format('DROP SCHEMA %I CASCADE', name); END LOOP;
  END $$;
  CREATE SCHEMA public; GRANT USAGE ON SCHEMA public TO PUBLIC`;

/** The addresses of PostgreSQL databases that tests are done with. Emptying one is quicker than making one. */
const spare = [];

async function openForTest(kind) {
  const url = kind === POSTGRES ? spare.pop() : undefined;
  const database = await (url ? connectPostgres(url) : kind.open());
  if (url) await database.exec(EMPTIED);
  onTestFinished(async ({ task }) => {
    await database.close();
    if (kind === POSTGRES && task.result.state === 'pass') spare.push(database.url);
  });
  return database;
}

/** A mapping under construction, with real databases behind its connections `src` and `dwh`. */
export class Bench {
  mapping = emptyMapping();
  functions = [];
  mapplets = [];
  /** One for each core, when absent. A few rows take less work on one. */
  threads = undefined;

  constructor(src, dwh = src) {
    this.src = src;
    this.dwh = dwh;
    this.connections = { src: parseConnectionUrl(src.url), dwh: parseConnectionUrl(dwh.url) };
  }

  static async on(sourceKind, targetKind = sourceKind) {
    return new Bench(await openForTest(sourceKind), await openForTest(targetKind));
  }

  shape(connection, table, sql) {
    return describeTable({ connection, settings: this.connections[connection], table, sql });
  }

  add(kind, name, settings = {}, from = undefined) {
    const node = Object.assign(addNode(this.mapping, kind, { x: 0, y: 0 }), { name }, settings);
    if (from) this.wire(from, name);
    return node;
  }

  async table(kind, name, connection, table, { key, ...settings } = {}, from = undefined) {
    const node = this.add(kind, name, { connection, table, sql: settings.sql });
    if (kind === 'target') delete node.sql;
    adoptColumns(this.mapping, node, await this.shape(connection, table, settings.sql));
    if (key) for (const column of node.columns) column.key = key.includes(column.name);
    if (from) this.wire(from, name);
    return Object.assign(node, settings);
  }

  source(name, table, settings) {
    return this.table('source', name, 'src', table, settings);
  }

  lookup(name, table, settings, from) {
    return this.table('lookup', name, 'dwh', table, settings, from);
  }

  target(name, table, settings, from) {
    return this.table('target', name, 'dwh', table, settings, from);
  }

  expression(name, outputs, from) {
    const ports = Object.entries(outputs).map(([port, expression]) => ({ name: port, expression }));
    return this.add('expression', name, { outputs: ports }, from);
  }

  wire(from, to) {
    connect(this.mapping, groupOf(from), to);
  }

  link(from, to) {
    setLink(this.mapping, from && parseEnd(from), parseEnd(to));
  }

  async template(kind, source, target, options = {}) {
    const shape = options.createTarget ? undefined : await this.shape('dwh', target);
    this.mapping = TEMPLATES[kind]({
      ...options,
      source: { connection: 'src', table: source, shape: await this.shape('src', source) },
      target: { connection: 'dwh', table: target, shape },
      kinds: { source: this.connections.src.kind, target: this.connections.dwh.kind },
    });
  }

  #request(options) {
    const mapping = mappingSchema.parse(this.mapping);
    return {
      name: 'test',
      mapping,
      connections: this.connections,
      project: { functions: this.functions, mapplets: this.mapplets },
      scratch: temporaryFolder(),
      threads: this.threads,
      ...options,
    };
  }

  async runWithState(options = {}, observer = undefined) {
    return runMapping(
      { ...this.#request(options), rejectPrefix: join(temporaryFolder(), 'rejects') },
      observer,
    );
  }

  async attempt(options, observer) {
    return (await this.runWithState(options, observer)).report;
  }

  async run(options) {
    const report = await this.attempt(options);
    if (report.error) throw new Error(report.error.message);
    return report;
  }

  /** A plan, with ways to see its rows and to apply it. */
  async plan(options = {}) {
    const folder = join(temporaryFolder(), 'plan');
    const planned = await planMapping({ ...this.#request({ undoRows: 1000, ...options }), folder });
    const rejectPrefix = join(temporaryFolder(), 'rejects');
    return {
      ...planned,
      rows: (question) =>
        readPlanRows({
          folder,
          scratch: temporaryFolder(),
          table: 0,
          offset: 0,
          limit: 1000,
          ...question,
        }),
      apply: async (own) =>
        (await applySaved({ ...this.#request(own), folder, rejectPrefix })).report,
    };
  }

  /** A run that keeps its undo data, with the way to take it back. */
  async undoable({ undo: limits, ...options } = {}, observer = undefined) {
    const folder = join(temporaryFolder(), 'undo');
    const undo = { folder, rows: 1000, megabytes: 10, ...limits };
    const report = await this.attempt({ ...options, undo }, observer);
    return {
      ...report,
      undo: () => undoLoads({ ...this.#request(), folders: [folder], harmless: [] }),
    };
  }

  trace(question, options = {}) {
    return traceRow({ ...this.#request(options), question });
  }

  previewAll(keys, options = {}) {
    return previewMapping({ ...this.#request(options), groups: keys.map(groupOf) });
  }

  async preview(key, options) {
    return (await this.previewAll([key], options)).nodes[0];
  }

  /** The values of some ports, row by row. */
  async values(key, ...ports) {
    const { columns, rows } = await this.preview(key);
    const positions = ports.map((port) => columns.findIndex(({ name }) => name === port));
    return rows.map(
      (row) => row.error ?? positions.map((position) => row.values[position]).join('|'),
    );
  }
}

function literal(value) {
  return value === null ? 'NULL' : `'${String(value).replaceAll("'", "''")}'`;
}

export function insert(table, rows) {
  if (rows.length === 0) return '';
  return `INSERT INTO ${table} VALUES ${rows.map((row) => `(${row.map(literal).join(', ')})`).join(', ')};`;
}

/** Rows as `a|b|c`, with NULL as nothing. */
export async function lines(database, sql) {
  return (await database.rows(sql)).map((row) => row.join('|'));
}

export const [INSERT, UPDATE, DELETE, REJECT] = [0, 1, 2, 3];

/** A target for each table, in the order given, fed with rows of a flag and then these columns. */
export async function flagged(
  kind,
  tables,
  changes,
  { columns = 'id INTEGER, up INTEGER', sourceKind = kind, ...settings } = {},
) {
  const bench = await Bench.on(sourceKind, kind);
  await bench.dwh.exec(tables);
  for (const [table, rows] of Object.entries(changes)) {
    await bench.src.exec(
      `CREATE TABLE ${table} (flag INTEGER, ${columns}); ${insert(table, rows)}`,
    );
    await bench.source(`src_${table}`, table);
    bench.add('updateStrategy', `upd_${table}`, { expression: 'flag' }, `src_${table}`);
    await bench.target(`tgt_${table}`, table, settings, `upd_${table}`);
  }
  return bench;
}

export function rejectsOf({ rejectFile }) {
  return readFileSync(rejectFile, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}
