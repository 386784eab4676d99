import { FIELD, type Origin } from '@rowloom/compiler';
import { type Scalar, sql } from '@rowloom/sql';
import type { Computation } from '../computation.ts';

/** So many rows of each origin are followed. */
export const MOST_RELATIVES = 1000;

/** A row, the rows that it is made from, and those that are made of these. */
export class Relatives {
  readonly #computation: Computation;
  readonly #ordinals = new Map<number, string[]>();

  private constructor(computation: Computation) {
    this.#computation = computation;
  }

  static async of(computation: Computation, origin: number, ordinal: string): Promise<Relatives> {
    const relatives = new Relatives(computation);
    const origins = [...computation.stage.origins.entries()];
    relatives.#ordinals.set(origin, [ordinal]);
    for (const [position, made] of origins.toReversed())
      await relatives.#addParents(position, made);
    // An ancestor has other descendants too, such as the other rows of a join, which are left out.
    for (const [position, made] of origins.filter(([at]) => !relatives.#ordinals.has(at)))
      await relatives.#addChildren(position, made);
    return relatives;
  }

  /** A condition on a relation with the fields `origin` and `row`. */
  get test(): Scalar {
    return sql.or(
      [...this.#ordinals].map(([origin, ordinals]) =>
        sql.and([
          sql.equal(sql.column(FIELD.origin), sql.integer(origin)),
          among(FIELD.row, ordinals),
        ]),
      ),
    );
  }

  async #addParents(position: number, { ordinal, parents }: Origin): Promise<void> {
    for (const parent of parents)
      await this.#follow(parent.pairs, [position, ordinal], [parent.origin, parent.ordinal]);
  }

  async #addChildren(position: number, { ordinal, parents }: Origin): Promise<void> {
    for (const parent of parents)
      await this.#follow(parent.pairs, [parent.origin, parent.ordinal], [position, ordinal]);
  }

  async #follow(
    pairs: string,
    from: readonly [number, string],
    to: readonly [number, string],
  ): Promise<void> {
    const known = this.#ordinals.get(from[0]);
    if (!known) return;
    const value = sql.column(to[1]);
    const rows = await this.#computation.rows(pairs, {
      columns: [{ value }],
      where: sql.and([among(from[1], known), sql.notNull(value)]),
      groupBy: [value],
      orderBy: [{ value }],
      limit: MOST_RELATIVES,
    });
    const found = [...(this.#ordinals.get(to[0]) ?? []), ...rows.flatMap(([one]) => one ?? [])];
    if (found.length > 0) this.#ordinals.set(to[0], found);
  }
}

function among(column: string, ordinals: readonly string[]): Scalar {
  return sql.among(
    sql.column(column),
    ordinals.map((one) => sql.bigint(BigInt(one))),
  );
}
