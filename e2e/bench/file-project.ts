import { deepStrictEqual } from 'node:assert';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Executor } from '../../packages/engine/src/executor.ts';
import { temporaryFolder } from '../../packages/testing/src/index.ts';
import { duckdb } from './bulk-tools.ts';
import { type Measured, measureCommand } from './measure.ts';

export const CUSTOMER_COLUMNS = {
  customer_id: 'BIGINT',
  name: 'VARCHAR(40)',
  email: 'VARCHAR(60)',
  segment: 'VARCHAR(12)',
  city: 'VARCHAR(30)',
  country: 'VARCHAR(2)',
  credit_limit: 'DECIMAL(12,2)',
  birth_date: 'DATE',
  status: 'VARCHAR(1)',
  updated_at: 'TIMESTAMP(6)',
};

/** As in the reference workload. */
const customers = (rows: number): string => `SELECT i AS customer_id,
    'Customer ' || md5(i::TEXT)[1:12] AS name, md5(i::TEXT)[13:22] || '@example.org' AS email,
    ['retail', 'wholesale', 'public', 'partner'][1 + i % 4] AS segment,
    CASE WHEN i % 50 <> 0 THEN 'City ' || (i * 7919 % 5000) END AS city,
    ['DE', 'FR', 'IN', 'US', 'BR', 'JP'][1 + i % 6] AS country,
    CAST((i * 104729 % 10000000) / 100 AS DECIMAL(12,2)) AS credit_limit,
    DATE '1950-01-01' + CAST(i * 31 % 20000 AS INTEGER) AS birth_date, 'A' AS status,
    TIMESTAMP '2026-01-01' + to_microseconds(i * 1000001) AS updated_at
  FROM range(1, ${rows + 1}) numbers (i)`;

/** A project whose connection `files` is a folder. */
export class FileProject {
  readonly root = temporaryFolder();
  readonly folder = join(this.root, 'files');

  static async open(): Promise<FileProject> {
    const project = new FileProject();
    mkdirSync(project.folder);
    await project.command('init');
    await project.command(`connection add files file:${project.folder}`);
    return project;
  }

  command(words: string): Promise<Measured> {
    return measureCommand(this.root, words.split(' '));
  }

  pathOf(file: string): string {
    return join(this.folder, file);
  }

  write(file: string, query: string): void {
    duckdb(`COPY (${query}) TO '${this.pathOf(file)}' (HEADER)`);
  }

  writeCustomers(file: string, rows: number): void {
    this.write(file, customers(rows));
  }

  /** Two CSV files must have the same values, in any order. */
  async expectSame(one: string, other: string, columns: object = CUSTOMER_COLUMNS): Promise<void> {
    const executor = await Executor.open(this.folder);
    const types = Object.entries(columns).map(([name, type]) => `${name}: '${type}'`);
    const digestOf = (file: string) =>
      executor.rows(`SELECT count(*), sum(hash(found)) FROM read_csv('${this.pathOf(file)}',
        columns = {${types}}, header = true, auto_detect = false) found`);
    deepStrictEqual(await digestOf(one), await digestOf(other), `${one} and ${other} differ.`);
    await executor.close();
  }
}
