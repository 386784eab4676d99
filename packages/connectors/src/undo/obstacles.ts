import { formatCount } from '@rowloom/values';
import type { Session } from '../connector.ts';
import type { Changes } from '../writer/changes.ts';
import { countUpTo, labelOf } from '../writer/guards.ts';
import { canReadBack } from './read-back.ts';
import { handleOf, madeShape } from './steps.ts';

/** An update is kept with its old and its new values side by side, and PostgreSQL has at most 1,600 columns. */
const MOST_COLUMNS = 790;

type Asked = Pick<Session, 'query' | 'dialect' | 'opacityOf'>;

/** Adds up the changes of a load, and tells before they are written whether they can be taken back. */
export class UndoBudget {
  readonly #most: number;
  #rows = 0;

  constructor(rows: number) {
    this.#most = rows;
  }

  /** Returns what forgets the changes that come after this. */
  mark(): () => void {
    const rows = this.#rows;
    return () => {
      this.#rows = rows;
    };
  }

  /**
   * Why they cannot, as a clause.
   * @param session may be absent for a table that is yet to be created
   */
  async obstacleTo(
    session: Asked | undefined,
    { plan, batches }: Changes,
  ): Promise<string | undefined> {
    const { table, shape, truncate, create } = plan;
    if (batches.length === 0 && !truncate) return undefined;
    const overridden = batches.find(
      ({ operation, instance }) => operation === 'update' && instance.override,
    );
    if (overridden) return `${overridden.instance.node} has an update override`;
    if (shape.columns.length > MOST_COLUMNS)
      return `${labelOf(table)} has more than ${MOST_COLUMNS} columns`;
    if (session && !session.dialect.rowIdentity && handleOf(madeShape(plan)).length === 0)
      return `${labelOf(table)} has no primary key`;
    const blind = batches.find(
      (batch) => session?.dialect.lacksReturning && !canReadBack(shape, batch),
    );
    if (blind)
      return `${labelOf(table)} makes the keys of the rows of ${blind.instance.node} itself, and not by counting`;
    const asked = create ? undefined : session;
    const opacity = await asked?.opacityOf(table);
    if (opacity) return `${labelOf(table)} ${opacity}`;
    this.#rows += batches.reduce((sum, { count }) => sum + count, 0);
    if (truncate && asked && this.#rows <= this.#most)
      this.#rows += await countUpTo(asked, table, this.#most - this.#rows + 1);
    return this.#rows > this.#most
      ? `it changes more than the ${formatCount(this.#most)} rows that are kept`
      : undefined;
  }
}
