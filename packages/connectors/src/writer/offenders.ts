import { type ColumnShape, findByName, type TableShape } from '@rowloom/mapping';
import {
  type KeyMatch,
  limited,
  quoteName,
  quoteNames,
  quoteTable,
  selectMatching,
} from '@rowloom/sql';
import { present } from '@rowloom/values';
import { ConstraintError, ORDINAL, type Refusal, type WriteSession } from '../connector.ts';
import { assignedBy, type Batch } from './changes.ts';
import { labelOf } from './guards.ts';
import { load } from './load.ts';
import { ownKeysOf, withoutParent } from './orphans.ts';
import type { Staging } from './staging.ts';

const ROW = quoteName(ORDINAL);

/** A query for the ordinals of the rows that break one constraint. */
interface Probe extends Omit<Refusal, 'row'> {
  readonly query: string;
}

/** The rows that a batch would leave in its table. */
interface Candidates {
  readonly shape: TableShape;
  /** A table with the columns that they are given. */
  readonly staged: KeyMatch['staged'];
  /** A query in brackets, with `ORDINAL` and those columns whose values are known. */
  readonly rows: string;
  readonly known: readonly string[];
  readonly written: readonly string[];
}

function columnsIn(condition: string, { columns }: TableShape): string[] {
  const words = condition.match(/(?<=")[^"]+(?=")|[\p{L}\p{N}_$]+/gu) ?? [];
  return columns
    .map(({ name }) => name)
    .filter((name) => words.some((word) => word.toLowerCase() === name.toLowerCase()));
}

async function checkProbes(session: WriteSession, candidates: Candidates): Promise<Probe[]> {
  const { shape, rows, known, written } = candidates;
  return (await session.checks(shape)).flatMap(({ name, condition }) => {
    const columns = columnsIn(condition, shape);
    if (!columns.every((one) => known.includes(one))) return [];
    if (!columns.some((one) => written.includes(one))) return [];
    const query = `SELECT ${ROW} FROM ${rows} ${quoteName(shape.name)} WHERE NOT (${condition}\n)`;
    const reason = `it breaks the check ${name ? `${name}, ` : ''}${condition.trim()}.`;
    return { query, columns, reason };
  });
}

function parentProbes({ shape, staged, rows, known, written }: Candidates): Probe[] {
  return (shape.foreignKeys ?? []).flatMap((key) => {
    const columns = key.pairs.map(({ column }) => column);
    if (key.deferred || !columns.every((one) => known.includes(one))) return [];
    if (!columns.some((one) => written.includes(one))) return [];
    const isAmongThem =
      ownKeysOf(shape).includes(key) &&
      key.pairs.every(({ refersTo }) => written.includes(refersTo));
    const orphans = withoutParent(rows, key, isAmongThem ? [key.parent, staged] : [key.parent]);
    const reason = `its foreign key refers to no row of ${labelOf(key.parent)}.`;
    return { query: `SELECT s.${ROW} ${orphans}`, columns, reason };
  });
}

function storedKeyProbe(
  session: WriteSession,
  { shape, rows }: Candidates,
  key: readonly string[],
): Probe {
  const tests = key.flatMap((name) => {
    const { type } = present(findByName(shape.columns, name));
    const forms = session.dialect.keyForms(
      `t.${quoteName(name)}`,
      `s.${quoteName(name)}`,
      type,
      true,
    );
    return forms.map((sides) => sides.join(' = '));
  });
  const isStored = `EXISTS (SELECT 1 FROM ${quoteTable(shape)} t WHERE ${tests.join(' AND ')})`;
  return {
    query: `SELECT ${ROW} FROM ${rows} s WHERE ${isStored}`,
    columns: key,
    reason: `a row of ${labelOf(shape)} already has this unique key.`,
  };
}

function repeatedKeyProbe({ rows }: Candidates, key: readonly string[]): Probe {
  const turn = `row_number() OVER (PARTITION BY ${quoteNames(key)} ORDER BY ${ROW})`;
  const isWhole = key.map((name) => `${quoteName(name)} IS NOT NULL`).join(' AND ');
  const turns = `SELECT ${ROW}, ${turn} AS turn FROM ${rows} s WHERE ${isWhole}`;
  return {
    query: `SELECT ${ROW} FROM (${turns}) turns WHERE turn > 1`,
    columns: key,
    reason: 'an earlier row has the same unique key.',
  };
}

async function candidatesOf(
  staging: Staging,
  shape: TableShape,
  batch: Batch,
  match: KeyMatch | undefined,
): Promise<Candidates> {
  const involved = new Set([
    ...(await staging.session.checks(shape)).flatMap(({ condition }) =>
      columnsIn(condition, shape),
    ),
    ...shape.uniqueKeys.flat(),
    ...(shape.foreignKeys ?? []).flatMap(({ pairs }) =>
      pairs.flatMap(({ column, refersTo }) => [column, refersTo]),
    ),
    ...batch.instance.key,
  ]);
  const sets = batch.sets.filter((name) => involved.has(name));
  const isKnown = ({ name, generated, hasDefault }: ColumnShape): boolean =>
    batch.sets.includes(name) || !(generated || (hasDefault && !match));
  const known = shape.columns
    .filter(isKnown)
    .flatMap(({ name }) => (involved.has(name) ? name : []));
  const staged = await staging.createNumbered(shape, {
    columns: match ? sets : known,
    key: match?.key,
  });
  await load(staging.session, staged, batch.rows([...sets, ORDINAL], batch.range));
  const twin = ownKeysOf(shape).length > 0 ? await staging.twinOf(staged, sets) : staged;
  if (!match) return { shape, staged: twin, known, written: batch.sets, rows: quoteTable(staged) };
  const own = { ...match, staged };
  if (own.key.length > 0) await staging.session.prepareStaging?.(own);
  const written = assignedBy(batch);
  const columns = known.map((name) => `${written.includes(name) ? 's' : 't'}.${quoteName(name)}`);
  return {
    shape,
    staged: twin,
    known,
    written,
    rows: `(${selectMatching(own, [`s.${ROW}`, ...columns])})`,
  };
}

async function probeAll(
  session: WriteSession,
  candidates: Candidates,
  batch: Batch,
  most: number,
): Promise<Refusal[]> {
  const each = async (probes: readonly Probe[]): Promise<Refusal[][]> => {
    const found: Refusal[][] = [];
    for (const { query, ...cause } of probes) {
      const rows = await session.query(limited(session.dialect, query, most, '1'));
      if (rows.length > 0) found.push(rows.map(([row]) => ({ row: Number(row), ...cause })));
    }
    return found;
  };
  const distinct = new Map(
    candidates.shape.uniqueKeys.map((key) => [key.toSorted().join('\0'), key]),
  );
  const keys = [...distinct.values()].filter(
    (key) => batch.operation === 'insert' && key.every((name) => batch.sets.includes(name)),
  );
  const alone = await each([
    ...(await checkProbes(session, candidates)),
    ...keys.map((key) => storedKeyProbe(session, candidates, key)),
    ...parentProbes(candidates),
  ]);
  if (alone.length > 0) return alone.flat();
  // A row loses only to one that is stored. With repeats in two keys, that takes trying them in order.
  const [repeated = [], ...others] = await each(
    keys.map((key) => repeatedKeyProbe(candidates, key)),
  );
  return others.length === 0 ? repeated : [];
}

/**
 * Finds rows of a batch that break the declared constraints of their table, by one query for each.
 * Others may be left, which show once these are gone.
 * @param settled leaves out the constraints that cannot be judged yet
 */
export async function offendersOf(
  staging: Staging,
  { table, batch, match }: { table: KeyMatch['table']; batch: Batch; match?: KeyMatch },
  most: number,
  settled: (shape: TableShape) => TableShape = (shape) => shape,
): Promise<Refusal[]> {
  const { session } = staging;
  const isPlain = batch.operation === 'insert' || (batch.operation === 'update' && match);
  if (!isPlain || (await session.opacityOf(table))) return [];
  const shape = settled(present(await session.describe(table)));
  if (!(await mayRefuse(session, shape, batch))) return [];
  const found = await staging.attempt(async () =>
    probeAll(session, await candidatesOf(staging, shape, batch, match), batch, most),
  );
  return found instanceof ConstraintError ? [] : found;
}

async function mayRefuse(session: WriteSession, shape: TableShape, batch: Batch): Promise<boolean> {
  const isInsert = batch.operation === 'insert';
  const written = isInsert ? batch.sets : assignedBy(batch);
  return [
    ...(await session.checks(shape)).flatMap(({ condition }) => columnsIn(condition, shape)),
    ...(isInsert ? shape.uniqueKeys.flat() : []),
    ...(shape.foreignKeys ?? []).flatMap(({ pairs }) => pairs.map(({ column }) => column)),
  ].some((name) => written.includes(name));
}
