import { decodeError, FIELD, isAtSite, type Tap } from '@rowloom/compiler';
import { type FlagTotals, SOUGHT, type Sought } from '@rowloom/mapping';
import { fields, type Scalar, sql } from '@rowloom/sql';
import { FLAG_CODES, ROW_FLAGS, type RowFlag } from '@rowloom/values';
import { explain } from '../bad-rows.ts';
import type { Computation, QueryParts } from '../computation.ts';
import { Descendants, SHOWN } from './descendants.ts';

export interface Outcome {
  readonly flags: readonly RowFlag[];
  readonly error?: string;
}

function bitOf(flag: RowFlag): number {
  return 2 ** FLAG_CODES[flag];
}

function testOf(mark: Sought): string {
  return mark === 'bad' ? 'error IS NOT NULL' : `error IS NULL AND flags & ${bitOf(mark)} > 0`;
}

/** What becomes of the rows of a tap: the targets that they or the rows made of them reach, or an error. */
export class Outcomes {
  readonly #computation: Computation;
  /** Has `shown`, the bits of its `flags`, and its `error`. */
  readonly #table: string;

  private constructor(computation: Computation, table: string) {
    this.#computation = computation;
    this.#table = table;
  }

  /** @param deciders the nodes that the rows may reach. Without them, a row has the flag that it has at the tap. */
  static async of(
    computation: Computation,
    tap: Tap,
    which: QueryParts,
    deciders: ReadonlySet<string> | undefined,
  ): Promise<Outcomes> {
    const own = computation.sql(tap.rows, {
      ...which,
      columns: fields(FIELD.row, FIELD.operation, FIELD.error),
    });
    const lines = [
      `SELECT ${FIELD.row}, ${deciders ? 'NULL' : FIELD.operation}, ${FIELD.error}, 0 FROM (${own})`,
      ...(deciders
        ? downstream(computation, new Descendants(computation, tap, which, deciders), deciders)
        : []),
    ];
    const table = computation.executor.newName();
    await computation.executor.run(`CREATE TABLE ${table} AS
      SELECT shown, coalesce(bit_or(1 << code), 0) AS flags, arg_min(error, (turn, error)) AS error
      FROM (${lines.join(' UNION ALL ')}) AS lines (shown, code, error, turn) GROUP BY shown`);
    return new Outcomes(computation, table);
  }

  async totals(): Promise<FlagTotals> {
    const tests = [...SOUGHT.map(testOf), 'error IS NULL AND flags = 0'];
    const counts = tests.map((test) => `count(*) FILTER (${test})`);
    const [row = []] = await this.#computation.executor.rows(
      `SELECT ${counts.join(', ')} FROM ${this.#table}`,
    );
    const [insert = 0, update = 0, deleted = 0, reject = 0, bad = 0, unwritten = 0] =
      row.map(Number);
    return { insert, update, delete: deleted, reject, unwritten, bad };
  }

  /** By the ordinals of the first rows, or of the first with a mark. */
  async first(limit: number, mark?: Sought): Promise<Map<number, Outcome>> {
    const { executor, plan } = this.#computation;
    const rows = await executor.rows(
      `FROM ${this.#table} WHERE ${mark ? testOf(mark) : 'true'} ORDER BY shown LIMIT ${limit}`,
    );
    return new Map(
      rows.map(([row, bits, error]): [number, Outcome] => [
        Number(row),
        error
          ? { flags: [], error: explain(decodeError(plan.errorSites, error)) }
          : { flags: ROW_FLAGS.filter((flag) => Number(bits) & bitOf(flag)) },
      ]),
    );
  }
}

function downstream(
  { stage, plan }: Computation,
  descendants: Descendants,
  deciders: ReadonlySet<string>,
): string[] {
  const flags = stage.changeSets.flatMap(({ arrived, instances }) => {
    const bits = instances.flatMap(({ node, bit }) => (deciders.has(node) ? sql.bigint(bit) : []));
    const where = sql.among(sql.column(FIELD.instance), bits);
    const rows = descendants.within(arrived, { columns: fields(SHOWN, FIELD.operation), where });
    return bits.length > 0 ? `SELECT *, NULL, 0 FROM (${rows})` : [];
  });
  const errors = stage.badRows.flatMap(({ nodes, rows }, at) => {
    if (!nodes.some((node) => deciders.has(node))) return [];
    // The targets of one table share their bad rows, and these rows may reach only some of them.
    const others = plan.errorSites.flatMap(({ node }, site) =>
      nodes.includes(node) && !deciders.has(node) ? site : [],
    );
    const where: Scalar = sql.not(isAtSite(sql.column(FIELD.error), others));
    const found = descendants.within(rows, { columns: fields(SHOWN, FIELD.error), where });
    return `SELECT ${SHOWN}, NULL, ${FIELD.error}, ${at + 1} FROM (${found})`;
  });
  return [...flags, ...errors];
}
