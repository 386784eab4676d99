import { type Column, exactText, type Relation } from '@rowloom/compiler';
import { duckdb, quoteName, sql } from '@rowloom/sql';
import { type Cell, STRING } from '@rowloom/values';
import type { Computation } from '../computation.ts';
import { Landing } from '../landing.ts';

function asField(cell: Cell): string {
  return cell === null ? '' : `"${cell.replaceAll('"', '""')}"`;
}

function restored({ name, type }: Column): string {
  const text = quoteName(name);
  if (type.kind === 'binary') return `from_hex(${text}[3:]) AS ${text}`;
  return `CAST(${text} AS ${duckdb.valueType(type)}) AS ${text}`;
}

/** Copies some columns of a relation from another engine into the executor, where it then has the same name. */
export async function fetchRelation(
  computation: Computation,
  relation: Relation,
  columns: readonly Column[],
): Promise<void> {
  const { executor, store } = computation;
  const [id, ordinal] = [executor.newName(), executor.newName()];
  const texts = columns.map(({ name }) => ({ name, type: STRING }));
  const landing = new Landing(executor, { id, ordinal, node: relation, columns: texts }, () => {});
  // Each engine has its own text of a double, from which any gets the same one again.
  const values = columns.map(({ name, type }) => ({
    value: type.kind === 'double' ? sql.column(name) : exactText(sql.column(name), type),
  }));
  const end = `${',0'.repeat(landing.fillers)}\n`;
  await landing.create();
  for await (const rows of store.stream(computation.sql(relation, { columns: values })))
    await landing.append(Buffer.from(rows.map((row) => row.map(asField).join() + end).join('')));
  await landing.finish();
  await landing.publish(undefined);
  await executor.run(
    `CREATE OR REPLACE VIEW ${quoteName(relation)} AS SELECT ${columns.map(restored).join(', ')} FROM ${id}`,
  );
}
