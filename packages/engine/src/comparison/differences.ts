import type { ComparedRow, Comparison, Discrepancy } from '@rowloom/mapping';
import { type Cell, type DataType, present } from '@rowloom/values';
import type { Executor } from '../executor.ts';
import type { Both } from './pairing.ts';
import { comparable } from './sameness.ts';

export interface Compared {
  /** Each gives an ordinal, and then a text for each column. */
  readonly queries: Both<string>;
  readonly types: readonly Both<DataType>[];
  readonly key: readonly number[];
  readonly isEmptyNull: boolean;
}

const CONDITIONS: Record<Discrepancy, string> = {
  different: 'new_row IS NOT NULL AND old_row IS NOT NULL',
  extra: 'old_row IS NULL',
  missing: 'new_row IS NULL',
};

/** The rows of two tables that have no equal in the other, paired by their key and then by their turn. */
export class Differences {
  readonly #executor: Executor;
  readonly #compared: Compared;
  readonly #places: readonly number[];

  constructor(executor: Executor, compared: Compared) {
    this.#executor = executor;
    this.#compared = compared;
    this.#places = [...compared.types.keys()];
  }

  /** Only a digest of each row is sorted, so that wide rows that are equal cost little. */
  async find(): Promise<void> {
    const { queries, key } = this.#compared;
    const digestOf = (places: readonly number[]): string =>
      `md5_number(to_json([${places.map((at) => this.#form(`c${at}`, at)).join(', ')}]))`;
    const cells = this.#places.map((at) => `c${at}`);
    for (const [at, side] of ['new', 'old'].entries()) {
      const all = digestOf(this.#places);
      await this.#executor.run(`CREATE VIEW ${side}_rows (place, ${cells.join(', ')}) AS ${queries[at]};
        CREATE TABLE ${side}_turns AS SELECT *, row_number() OVER (PARTITION BY digest ORDER BY place) AS turn
        FROM (SELECT place, ${all} AS digest FROM ${side}_rows)`);
    }
    const leftOver = (side: string, other: string): string => {
      const own = this.#places.map((at) => `c${at} AS ${side}${at}`);
      const identity = digestOf(key.length > 0 ? key : this.#places);
      return `SELECT place AS ${side}_row, ${own.join(', ')}, ${identity} AS identity,
          row_number() OVER (PARTITION BY ${identity} ORDER BY place) AS turn
        FROM ${side}_rows SEMI JOIN (FROM ${side}_turns ANTI JOIN ${other}_turns USING (digest, turn)) USING (place)`;
    };
    await this.#executor.run(
      `CREATE TABLE differences AS FROM (${leftOver('new', 'old')}) FULL JOIN (${leftOver('old', 'new')}) USING (identity, turn)`,
    );
  }

  /** The numbers of rows, and for each column that of the rows which differ in it. */
  async counts(): Promise<[Comparison['counts'], number[]]> {
    const tests = [
      ...Object.values(CONDITIONS),
      ...this.#places.map((at) => `${CONDITIONS.different} AND ${this.#differs(at)}`),
    ].map((test, at) => `count(*) FILTER (${test}) AS n${at}`);
    const [row] = await this.#executor.rows(
      `SELECT (SELECT count(*) FROM new_turns) AS total, ${tests.join(', ')} FROM differences`,
    );
    const [total = 0, different = 0, extra = 0, missing = 0, ...columns] = present(row).map(Number);
    return [{ equal: total - different - extra, different, extra, missing }, columns];
  }

  async rows(discrepancy: Discrepancy, limit: number): Promise<ComparedRow[]> {
    const side = discrepancy === 'missing' ? 'old' : 'new';
    const columns = this.#places.map(
      (at) => `${side}${at}, old${at} AS other${at}, ${this.#differs(at)} AS differs${at}`,
    );
    const found = await this.#executor.rows(
      `SELECT ${columns.join(', ')} FROM differences WHERE ${CONDITIONS[discrepancy]} ORDER BY ${side}_row LIMIT ${limit}`,
    );
    return found.map((cells) => {
      const cell = (at: number, part: number): Cell => cells[at * 3 + part] ?? null;
      const others = this.#places
        .filter((at) => cell(at, 2) === 'true')
        .map((at) => [at, cell(at, 1)]);
      const values = this.#places.map((at) => cell(at, 0));
      return {
        discrepancy,
        values,
        ...(discrepancy === 'different' && { old: Object.fromEntries(others) }),
      };
    });
  }

  #form(text: string, at: number): string {
    return comparable(text, present(this.#compared.types[at]), this.#compared.isEmptyNull);
  }

  #differs(at: number): string {
    return `${this.#form(`new${at}`, at)} IS DISTINCT FROM ${this.#form(`old${at}`, at)}`;
  }
}
