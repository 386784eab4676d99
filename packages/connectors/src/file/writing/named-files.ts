import { exactText } from '@rowloom/compiler';
import { type FileOutput, NAME_SLOT } from '@rowloom/mapping';
import { quoteText, sql } from '@rowloom/sql';
import { formatCount, groupBy, present, RowloomError, STRING } from '@rowloom/values';
import { folded } from '../../real-path.ts';
import type { Changes } from '../../writer/changes.ts';
import { type FileRows, inOnePart, NAMING, printed } from './file-rows.ts';

const MOST_FILES = 1000;

export interface NamedFile {
  readonly name: string;
  readonly rows: FileRows;
}

/** The files that some rows go to: one or, if a port names them, one for each of its values. */
export async function namedFiles(
  { plan }: Changes,
  rows: FileRows,
  { nameColumn }: FileOutput,
): Promise<NamedFile[]> {
  if (nameColumn === undefined) return [{ name: plan.table.name, rows }];
  if (rows.count === 0) return [];
  const { executor } = rows;
  const type = plan.columns.find(({ column }) => column === nameColumn)?.type ?? STRING;
  const named = `SELECT * REPLACE (${printed(exactText(sql.column(NAMING), type))} AS ${NAMING}) FROM (${inOnePart(rows).queries[0]})`;
  const values = await executor.rows(
    `SELECT ${NAMING}, count(*) FROM (${named}) GROUP BY 1 ORDER BY 1 LIMIT ${MOST_FILES + 1}`,
  );
  const refuse = (message: string): never => {
    throw new RowloomError('bad-name', message, { port: nameColumn });
  };
  if (values.length > MOST_FILES)
    refuse(
      `It has more than ${formatCount(MOST_FILES)} values, which is the most files that a target writes.`,
    );
  const names = values.map(([value]) => value ?? refuse('It names the file, so link it.'));
  const twins = [...groupBy(names, folded).values()].find(({ length }) => length > 1);
  if (twins)
    refuse(`${twins.join(' and ')} would be one file on some systems. Give them one letter case.`);
  // Sorted, so that the query of each file skips the rows of the others.
  const sorted = executor.newName();
  await executor.run(
    `CREATE TABLE ${sorted} AS FROM (SELECT *, row_number() OVER () AS place FROM (${named})) ORDER BY ${NAMING}, place`,
  );
  return names.map((value, at) => ({
    name: plan.table.name.replace(NAME_SLOT, () => value),
    rows: {
      ...rows,
      count: Number(present(values[at])[1]),
      queries: [`FROM ${sorted} WHERE ${NAMING} = ${quoteText(value)}`],
    },
  }));
}
