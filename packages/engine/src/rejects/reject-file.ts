import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { decodeError, FIELD, type Instance, type RowError } from '@rowloom/compiler';
import type { Reject } from '@rowloom/mapping';
import { fields, quoteName } from '@rowloom/sql';
import { type Cell, jsonLine, present } from '@rowloom/values';
import { type BadRow, causeOf } from '../bad-rows.ts';
import type { Computation } from '../computation.ts';
import { type Ancestor, ancestryOf } from './source-rows.ts';

const [ORIGIN, ROW] = [quoteName(FIELD.origin), quoteName(FIELD.row)];
const FLAGGED = 'It was flagged DD_REJECT.';

/** Every row of a stage that has an error, and NULL for the error of one that a database refused. */
function allBad(computation: Computation): string {
  const { badRows, refused } = computation.stage;
  const columns = fields(FIELD.origin, FIELD.row, FIELD.error);
  return [
    `SELECT ${quoteName(refused.origin)} AS ${ORIGIN}, ${quoteName(refused.row)} AS ${ROW}, CAST(NULL AS VARCHAR) AS error FROM ${computation.store.table(refused.rows)} AS f`,
    ...badRows.map(({ rows }) => `SELECT * FROM (${computation.sql(rows, { columns })}) AS b`),
  ].join(' UNION ALL ');
}

/** @param cells for each ancestor, its ordinal and its columns */
function readValues(
  ancestors: readonly Ancestor[],
  cells: readonly Cell[],
): Pick<Reject, 'at' | 'source' | 'row' | 'values'> {
  const rest = [...cells];
  const parts = ancestors.map((ancestor) => ({
    ...ancestor,
    row: rest.shift(),
    cells: rest.splice(0, ancestor.columns.length),
  }));
  const first = parts.find(({ isRead, row }) => isRead && row);
  const values = parts.flatMap(({ node, columns, cells: own }) =>
    columns.map((name, at) => [parts.length > 1 ? `${node}.${name}` : name, own[at]]),
  );
  return {
    at: (first ?? parts[0])?.node ?? '',
    source: first?.node,
    row: first && Number(first.row),
    values: Object.fromEntries(values),
  };
}

function reasonOf(error: RowError): string {
  return `${error.port === undefined ? '' : `${error.port}: `}${causeOf(error)}`.replace(
    /\.?$/,
    '.',
  );
}

/** The rejects of a load, as one JSON object to a line. */
export class RejectFile {
  readonly #path: string;
  #isStarted = false;

  constructor(path: string) {
    this.#path = path;
  }

  /** Undefined while it has no rows. */
  get path(): string | undefined {
    return this.#isStarted ? this.#path : undefined;
  }

  async addFlagged(computation: Computation, { node, rejects }: Instance): Promise<void> {
    if (!rejects) return;
    const names = rejects.columns.map(({ name }) => name);
    const rows = computation.sql(rejects.rows, {
      columns: fields(FIELD.origin, FIELD.row, ...names),
    });
    const same = [ORIGIN, ROW].map((name) => `r.${name} = b.${name}`).join(' AND ');
    const query = `SELECT r.* FROM (${rows}) AS r LEFT JOIN (${allBad(computation)}) AS b ON ${same} WHERE b.${ROW} IS NULL ORDER BY r.${ROW}`;
    await this.#add(computation, query, ([origin, row, ...cells]) => {
      const made = present(computation.stage.origins[Number(origin)]);
      const isRead = computation.stage.reads.some(({ id }) => id === made.rows);
      const values = Object.fromEntries(
        rejects.columns.map(({ column }, at) => [column, cells[at] ?? null]),
      );
      return {
        node,
        reason: FLAGGED,
        at: node,
        ...(isRead && { source: made.node, row: Number(row) }),
        values,
      };
    });
  }

  /** @param most of each origin */
  async addBad(computation: Computation, refused: readonly BadRow[], most?: number): Promise<void> {
    const { store, plan } = computation;
    const refusals = new Map(refused.map(({ origin, row, error }) => [`${origin} ${row}`, error]));
    const bad = allBad(computation);
    for (const [origin] of await store.rows(
      `SELECT DISTINCT ${ORIGIN} FROM (${bad}) AS b ORDER BY 1`,
    )) {
      const { ancestors, selected, joins } = ancestryOf(computation, Number(origin));
      const own = `SELECT ${ROW}, min(error) AS error FROM (${bad}) AS b WHERE ${ORIGIN} = ${origin} GROUP BY ${ROW}`;
      const some = most === undefined ? own : `${own} ORDER BY ${ROW} LIMIT ${most}`;
      const query = `SELECT ${[`r.${ROW}`, 'r.error', ...selected].join(', ')} FROM (${some}) AS r ${joins.join(' ')} ORDER BY 1`;
      await this.#add(computation, query, ([row, encoded, ...cells]) => {
        const error = encoded
          ? decodeError(plan.errorSites, encoded)
          : present(refusals.get(`${origin} ${row}`));
        return { node: error.node, reason: reasonOf(error), ...readValues(ancestors, cells) };
      });
    }
  }

  async #add(
    { store }: Computation,
    query: string,
    rejectOf: (row: Cell[]) => Reject,
  ): Promise<void> {
    for await (const batch of store.stream(query)) {
      if (!this.#isStarted) {
        mkdirSync(dirname(this.#path), { recursive: true });
        writeFileSync(this.#path, '', { mode: 0o600 });
        this.#isStarted = true;
      }
      appendFileSync(this.#path, batch.map((row) => `${jsonLine(rejectOf(row))}\n`).join(''));
    }
  }
}
