import { spawnSync } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { launch, rowloom } from '@rowloom/testing';
import { expect, onTestFinished } from 'vitest';
import { eventually, Site } from '../site.ts';

const SPY = new URL('./spy.js', import.meta.url).href;
const ROWS_AT_ONCE = 1000;
const TABLES = ['dim', 'rowloom_state'];

/** Many rows share each stamp, so that a fault falls among ties. */
export function customers(from, to, city, stamp) {
  const statements = [];
  for (let start = from; start <= to; start += ROWS_AT_ONCE) {
    const ids = Array.from(
      { length: Math.min(ROWS_AT_ONCE, to - start + 1) },
      (_, at) => start + at,
    );
    statements.push(
      `INSERT INTO customer VALUES ${ids.map((id) => `(${id}, '${city}${id}', '${stamp}')`)}`,
    );
  }
  return statements.join(';');
}

/** A process whose parent has gone may wait a while to be reaped. */
function isRunning(pid) {
  const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  return /^\s*[^Z\s]/.test(stdout);
}

/** The environment that makes a fault in a run, and the moments that its workers have reached. */
function spyOn(site, fault = {}) {
  const file = `${randomUUID()}.log`;
  const log = site.write(file);
  const lines = () => site.read(file).split('\n').filter(Boolean);
  return {
    env: { NODE_OPTIONS: `--import ${SPY}`, ROWLOOM_TEST_FAULT: JSON.stringify({ log, ...fault }) },
    moments: () => lines().map((line) => line.replace(/^\d+ /, '')),
    workers: () => [...new Set(lines().map((line) => Number.parseInt(line, 10)))],
  };
}

export function start(site, name, fault) {
  const spy = spyOn(site, fault);
  const { child, finished } = launch(site.root, ['run', name, '--json'], spy.env);
  onTestFinished(() => child.kill('SIGKILL'));
  return { ...spy, child, finished };
}

export async function generate(site, command) {
  const { status, stderr } = await rowloom(site.root, 'new', ...command.split(' '));
  expect([status, stderr]).toEqual([0, '']);
}

/**
 * A generated incremental type 2 load that has run once. Since then, half of its source's rows
 * have moved, and as many have come. The cities of the first quarter of these start with `near`, and the others with `far`.
 */
export class DimensionLoad {
  static async between(sourceKind, targetKind, rows = 2000) {
    const load = new DimensionLoad();
    const site = await Site.open();
    const source = site.database('src', await sourceKind.open());
    Object.assign(load, { site, source, target: site.database('dwh', await targetKind.open()) });
    await source.exec(`CREATE TABLE customer (id INTEGER PRIMARY KEY, city VARCHAR(40), stamp TIMESTAMP);
      ${customers(1, rows, 'old ', '2025-03-01 02:00:00')}`);
    const tables = '--source src:customer --target dwh:dim --create-target';
    await generate(site, `scd2 load ${tables} --key id --changed-at stamp`);
    await site.succeed('load');
    await source.exec(`DELETE FROM customer WHERE id > ${rows / 2};
      ${customers(rows / 2 + 1, rows * 0.75, 'near ', '2025-03-04 02:00:00')};
      ${customers(rows * 0.75 + 1, rows * 1.5, 'far ', '2025-03-04 02:00:00')}`);
    for (const table of TABLES)
      await load.target.exec(`CREATE TABLE old_${table} AS SELECT * FROM ${table}`);
    load.old = await load.content();
    load.changes = { inserted: rows, updated: rows / 2 };
    await load.#runUndisturbed();
    return load;
  }

  async #runUndisturbed() {
    const run = start(this.site, 'load');
    await eventually(run.moments).toContain('started');
    const startedAt = Date.now();
    const report = JSON.parse((await run.finished).stdout);
    expect(report).toMatchObject({ status: 'succeeded', ...this.changes });
    this.milliseconds = Date.now() - startedAt;
    this.moments = run.moments().slice(1);
    expect(this.moments).toEqual(
      expect.arrayContaining(Object.keys(report.tasks[0].phaseMilliseconds)),
    );
    this.new = await this.content();
    await this.#restore(report.runId);
  }

  async #restore(runId) {
    this.lastRunId = runId;
    for (const table of TABLES)
      await this.target.exec(
        `DELETE FROM ${table}; INSERT INTO ${table} SELECT * FROM old_${table}`,
      );
  }

  /** All that the target holds, apart from the instants. A version names the one that starts at its end. */
  async content() {
    const rows = await this.target.rows(`
      SELECT d.sk, d.id, d.city, d.stamp, CASE WHEN d.valid_to IS NULL THEN 1 END, n.sk
      FROM dim d LEFT JOIN dim n ON n.id = d.id AND n.valid_from = d.valid_to ORDER BY d.sk`);
    const saved = await this.target.rows(`SELECT value FROM rowloom_state
      WHERE name LIKE 'watermark/%' OR name LIKE 'sequence/%' ORDER BY name`);
    return {
      rows: rows.length,
      digest: createHash('sha256').update(JSON.stringify(rows)).digest('hex'),
      saved: saved.map(([text]) => JSON.parse(text).value ?? text),
    };
  }

  scratch() {
    return readdirSync(join(this.site.root, '.rowloom/scratch'));
  }

  /**
   * Checks all that must hold after a fault, and then puts the old rows back.
   * @returns which rows the fault left, and what the history says of its run
   */
  async expectRecovery(workers = []) {
    const latest = await this.site.monitor.latest({ mapping: 'load' });
    const run = latest.runId === this.lastRunId ? undefined : latest;
    await eventually(() => workers.filter(isRunning)).toEqual([]);
    const content = await this.content();
    expect([this.old, this.new]).toContainEqual(content);
    const left = content.digest === this.new.digest ? 'new' : 'old';
    const nothing = { inserted: 0, updated: 0 };
    if (left === 'new') expect(run).toMatchObject({ status: 'succeeded', ...this.changes });
    else if (run) expect(run).toMatchObject({ status: 'failed', ...nothing });
    expect(run?.tasks[0].error?.code).not.toBe('commit-unknown');

    const rerun = await this.site.succeed('load');
    expect(rerun).toMatchObject(left === 'new' ? nothing : this.changes);
    expect(await this.content()).toEqual(this.new);
    expect(this.scratch()).toEqual([]);
    await this.#restore(rerun.runId);
    return { left, error: run?.error };
  }
}
