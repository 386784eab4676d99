import knex, { type Knex } from 'knex';

function ignore(): void {}

/** One connection from knex, held for a whole session so that the driver can be used directly. */
export class HeldConnection<Driver> {
  readonly driver: Driver;
  readonly #knex: Knex;

  private constructor(instance: Knex, driver: Driver) {
    this.#knex = instance;
    this.driver = driver;
  }

  static async open<Driver>(config: Knex.Config): Promise<HeldConnection<Driver>> {
    // knex would print each failure, with its stack, as well as throw it.
    const log = { warn: ignore, error: ignore };
    const instance = knex({ ...config, pool: { min: 0, max: 1 }, log, useNullAsDefault: true });
    try {
      return new HeldConnection<Driver>(instance, await instance.client.acquireConnection());
    } catch (error) {
      await instance.destroy();
      throw error;
    }
  }

  /** For catalogue queries alone: knex rewrites every `?`, even inside names and texts. */
  async catalogue<Row>(sql: string, bindings: readonly (string | null)[] = []): Promise<Row[]> {
    const result = await this.#knex.raw(sql, bindings).connection(this.driver);
    return Array.isArray(result) ? result : result.rows;
  }

  async close(): Promise<void> {
    await this.#knex.client.releaseConnection(this.driver);
    await this.#knex.destroy();
  }
}
