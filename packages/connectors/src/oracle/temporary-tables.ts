import { randomBytes } from 'node:crypto';
import { oracle, quoteTable, type TableName, type Temporary } from '@rowloom/sql';
import { STAGED } from '../connector.ts';
import type { Wire } from './wire.ts';

/**
 * The staging tables of a session, which are global temporary ones. A private one would hold no LOB,
 * could not be made from a table that the transaction has changed, and a session has only 16.
 */
export class TemporaryTables {
  readonly #wire: Wire;
  readonly #define: (statement: string) => Promise<void>;
  readonly #prefix = `${STAGED}${randomBytes(6).toString('hex').toUpperCase()}_`;
  /** By the quoted name of each, an empty query with its columns. */
  readonly #made = new Map<string, string>();

  /** @param define runs a statement in a transaction of its own */
  constructor(wire: Wire, define: (statement: string) => Promise<void>) {
    this.#wire = wire;
    this.#define = define;
  }

  async keep({ columns, from }: Temporary): Promise<TableName> {
    const rows = `SELECT ${columns} FROM ${from}`;
    // Another transaction may not even read a temporary table that this one uses.
    const alike = [...this.#made].reduce(
      (query, [name, empty]) => query.replaceAll(name, () => `(${empty})`),
      rows,
    );
    const none = `(${alike}) WHERE 1 = 0`;
    const table = { name: `${this.#prefix}${this.#made.size + 1}` };
    const name = quoteTable(table);
    await this.#define(oracle.createTemporary(name, { columns: '*', from: none, key: [] }));
    this.#made.set(name, `SELECT * FROM ${none}`);
    await this.#wire.run(`INSERT INTO ${name} ${rows}`);
    return table;
  }

  /** It ends the transaction. The empty tables that a killed run has left go too, once they are a day old. */
  async drop(): Promise<void> {
    if (this.#made.size === 0) return;
    await this.#wire.run('ROLLBACK');
    await this.#wire.run('ALTER SESSION ENABLE COMMIT IN PROCEDURE');
    await this.#wire.run(`BEGIN
      FOR staged IN (SELECT object_name FROM user_objects WHERE object_type = 'TABLE' AND temporary = 'Y'
        AND REGEXP_LIKE(object_name, '^${STAGED}[0-9A-F_]+$') AND (INSTR(object_name, '${this.#prefix}') = 1 OR created < SYSDATE - 1)) LOOP
        BEGIN EXECUTE IMMEDIATE 'DROP TABLE ' || staged.object_name; EXCEPTION WHEN OTHERS THEN NULL; END;
      END LOOP;
    END;`);
  }
}
