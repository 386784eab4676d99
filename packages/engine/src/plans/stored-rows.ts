import { type ChangeSet, exactText, FIELD, keyFormOf, type Read } from '@rowloom/compiler';
import { labelOf } from '@rowloom/connectors';
import { analyse, columnsFromShape, findByName, type SourceNode } from '@rowloom/mapping';
import { fields, quoteName, type Scalar, sql } from '@rowloom/sql';
import { groupBy, present } from '@rowloom/values';
import { bindingsOf } from '../bindings.ts';
import type { CountedChanges } from '../changes.ts';
import { Computation } from '../computation.ts';
import { inExactText } from '../exact-rows.ts';
import { narrowed } from '../narrowing.ts';
import type { Readers } from '../readers.ts';
import { type Fingerprint, rowFingerprints } from './fingerprints.ts';

/** The column of the stored rows that has the column of a table at this position, in its exact text. */
export function cellName(position: number): string {
  return `c${position}`;
}

export interface StoredRows {
  /** A table of the executor, with the column `id` and the cells. */
  readonly table: string;
  /** It has only a sample. */
  readonly isCut: boolean;
  fingerprints(): Promise<readonly Fingerprint[]>;
}

/** Asks for the rows that have one of the keys, if those are few. */
async function byKeys(
  { plan, batches }: CountedChanges,
  read: Read,
  computation: Computation,
  readers: Readers,
): Promise<Scalar | undefined> {
  const keyed = batches.filter(({ operation }) => operation !== 'insert');
  const conditions: Scalar[] = [];
  for (const alike of groupBy(keyed, ({ instance }) => instance.key.join('\0')).values()) {
    const tests = await keyTests(plan, alike[0].instance.key, read, computation, readers);
    if (tests.length === 0) return undefined;
    conditions.push(sql.and(tests));
  }
  return sql.or(conditions);
}

async function keyTests(
  plan: ChangeSet,
  key: readonly string[],
  read: Read,
  computation: Computation,
  readers: Readers,
): Promise<Scalar[]> {
  const { executor } = computation;
  const tests: Scalar[] = [];
  for (const { name, column, type } of plan.columns.filter((one) => key.includes(one.column))) {
    const form = keyFormOf(present(findByName(plan.shape.columns, column)), type);
    if (!form) continue;
    const source = executor.newName();
    const where = sql.and([
      sql.binary(sql.column(FIELD.operation), '<>', sql.integer(0)),
      isKeyedBy(plan, key),
    ]);
    await executor.run(
      `CREATE VIEW ${quoteName(source)} AS ${computation.sql(plan.net, { columns: fields(name), where })}`,
    );
    const test = await narrowed(read, { column, form, source, key: name }, executor, readers);
    if (test) tests.push(test);
  }
  return tests;
}

function isKeyedBy({ instances }: ChangeSet, key: readonly string[]): Scalar {
  const own = instances.filter((one) => one.key.join('\0') === key.join('\0'));
  return sql.among(
    sql.column(FIELD.instance),
    own.map(({ bit }) => sql.bigint(bit)),
  );
}

/** Some rows of a change set, with `origin`, `row` and, in their exact text, some columns as `new_` and the name of their cell. */
export function givenRows(
  { net, columns, shape }: ChangeSet,
  computation: Computation,
  names: readonly string[],
  where: Scalar,
): string {
  const positions = new Map(shape.columns.map(({ name }, at) => [name, at]));
  const cells = columns
    .filter(({ column }) => names.includes(column))
    .map(({ name, column, type }) => ({
      value: exactText(sql.column(name), type),
      as: `new_${cellName(present(positions.get(column)))}`,
    }));
  return computation.sql(net, { columns: [...fields(FIELD.origin, FIELD.row), ...cells], where });
}

/**
 * Reads the rows of a target that a change set may change, as a source of that table would.
 * @param sample the most to read
 */
export async function storedRows(
  changes: CountedChanges,
  main: Computation,
  readers: Readers,
  sample?: number,
): Promise<StoredRows> {
  const { plan } = changes;
  const { executor } = main;
  const { connection, shape } = plan;
  const [name, table] = [executor.newName(), executor.newName()];
  const cells = shape.columns.map((_, at) => cellName(at));
  const isRead =
    !shape.planned &&
    (plan.truncate || changes.batches.some(({ operation }) => operation !== 'insert'));
  await executor.run(
    `CREATE TABLE ${table} (id BIGINT, ${cells.map((cell) => `${cell} TEXT`).join(', ')})`,
  );
  if (!isRead) return { table, isCut: false, fingerprints: () => Promise.resolve([]) };

  const columns = columnsFromShape(shape);
  const source: SourceNode = { kind: 'source', name, connection: name, table: name, columns };
  const analysis = analyse({ nodes: [source], links: [] });
  const nodes = new Set([name]);
  const adapt = async (read: Read): Promise<Read> => {
    const own = { ...read, connection };
    const some = plan.truncate ? undefined : await byKeys(changes, own, main, readers);
    return some ? { ...own, where: [some] } : own;
  };
  const stored = await Computation.start(
    analysis,
    new Map([[name, shape]]),
    { nodes, taps: nodes, adapt, sample },
    executor,
    readers,
  );
  await stored.transform(bindingsOf({ name }, 0n));
  await executor.run(`INSERT INTO ${table} ${inExactText(stored, source)}`);
  const isCut = stored.extracted.some(({ cut }) => cut);
  return { table, isCut, fingerprints: () => rowFingerprints(stored, () => labelOf(plan.table)) };
}
