import { type BadRows, decodeError, FIELD, type RowError, shownText } from '@rowloom/compiler';
import { fields, type Scalar, sql } from '@rowloom/sql';
import { BIGINT, type Cell, countOf, formatCount, present, RowloomError } from '@rowloom/values';
import type { Computation } from './computation.ts';

interface SourceRow {
  /** The position of its origin in the stage. */
  readonly origin: number;
  readonly row: number;
}

export interface BadRow extends SourceRow {
  readonly error: RowError;
}

/** A database has refused these rows. */
export class RefusedRows extends Error {
  readonly rows: readonly BadRow[];

  constructor(rows: readonly BadRow[]) {
    super('The database refused some rows.');
    this.rows = rows;
  }
}

export function showValue(value: Cell): string {
  return value === null ? 'NULL' : `'${value}'`;
}

export function causeOf({ reason, value }: RowError): string {
  return value === undefined ? reason : `${showValue(value)} ${reason}`;
}

export function explain(error: RowError): string {
  const { node, port } = error;
  return `${port === undefined ? node : `${node}.${port}`}: ${causeOf(error)}`;
}

async function firstOf(
  computation: Computation,
  { rows }: BadRows,
  where?: Scalar,
): Promise<BadRow[]> {
  const found = await computation.rows(rows, {
    columns: fields(FIELD.origin, FIELD.row, FIELD.error),
    orderBy: fields(FIELD.origin, FIELD.row),
    where,
    limit: 1,
  });
  return found.map(([origin, row, error]) => ({
    origin: Number(origin),
    row: Number(row),
    error: decodeError(computation.plan.errorSites, present(error)),
  }));
}

interface RowName extends Pick<SourceRow, 'row'> {
  readonly text: string;
}

/** Such as `row 3 of src_EMP (EMPNO = 7521)`. A row that is made of others goes by theirs. */
async function namesOfRow(
  computation: Computation,
  { origin, row }: SourceRow,
): Promise<RowName[]> {
  const { node, rows, key, ordinal, parents } = present(computation.stage.origins[origin]);
  const where = sql.equal(sql.column(ordinal), sql.literal(String(row), BIGINT));
  if (key || parents.length === 0) {
    const columns = (key ?? []).map(({ name, type }) => ({
      value: shownText(sql.column(name), type),
    }));
    const [values = []] =
      columns.length > 0 ? await computation.rows(rows, { columns, where }) : [];
    const pairs = (key ?? []).map(({ column }, index) => `${column} = ${values[index] ?? 'NULL'}`);
    return [
      {
        row,
        text: `row ${formatCount(row)} of ${node}${pairs.length > 0 ? ` (${pairs.join(', ')})` : ''}`,
      },
    ];
  }
  const names: RowName[] = [];
  for (const parent of parents) {
    const [[found] = []] = await computation.rows(parent.pairs, {
      columns: fields(parent.ordinal),
      where,
    });
    if (found)
      names.push(...(await namesOfRow(computation, { origin: parent.origin, row: Number(found) })));
  }
  return names;
}

/** A reason that starts so names its row better than a count of rows does. */
const PLACE_IN_FILE = /^(Line|Row|Item) [\d,]+ of /;

export async function rowFailure(
  computation: Computation,
  { error, ...source }: BadRow,
  others = 0,
): Promise<RowloomError> {
  const more =
    others > 0 ? ` There ${others === 1 ? 'is' : 'are'} ${countOf(others, 'more bad row')}.` : '';
  const names = await namesOfRow(computation, source);
  const subject = [...new Set(names.map(({ text }) => text))].join(' with ').replace('row', 'Row');
  const isPlaced = error.value === undefined && PLACE_IN_FILE.test(error.reason);
  const text = isPlaced ? `At ${explain(error)}` : `${subject}, at ${explain(error)}`;
  const { node, port, value, aborts } = error;
  return new RowloomError(aborts ? 'aborted' : 'bad-row', `${text.replace(/\.?$/, '.')}${more}`, {
    node,
    port,
    row: names[0]?.row,
    value: value ?? undefined,
  });
}

/** @param others the number of further bad rows to tell of, if not that of the others among these */
export async function firstBadRow(
  computation: Computation,
  badRows: readonly BadRows[] = computation.stage.badRows,
  { where, others }: { readonly where?: Scalar; readonly others?: number } = {},
): Promise<RowloomError | undefined> {
  const sizes = await computation.sizes(badRows.map(({ rows }) => rows));
  const found = badRows.filter(({ rows }) => sizes.get(rows));
  const firsts = await Promise.all(found.map((one) => firstOf(computation, one, where)));
  const [first] = firsts.flat().sort((a, b) => a.origin - b.origin || a.row - b.row);
  if (!first) return undefined;
  const relations = found.map(({ rows }) => rows);
  return rowFailure(
    computation,
    first,
    others ?? (await computation.distinctRows(relations, where)) - 1,
  );
}
