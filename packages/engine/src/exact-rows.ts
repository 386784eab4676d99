import { exactText, FIELD } from '@rowloom/compiler';
import { columnName, type SourceNode } from '@rowloom/mapping';
import { fields, quoteName, sql } from '@rowloom/sql';
import { present } from '@rowloom/values';
import type { Computation } from './computation.ts';

/**
 * A query for the ordinal of each row of a tapped source, and then its values in their exact text.
 * A value that its type cannot hold is shown as it was given.
 */
export function inExactText(computation: Computation, source: SourceNode): string {
  const tap = present(computation.stage.taps.find(({ key }) => key === source.name));
  const read = present(computation.stage.reads.find(({ node }) => node === source.name));
  const typed = computation.sql(tap.rows, {
    columns: fields(FIELD.row, ...tap.ports.map(({ name }) => name)),
  });
  const own = new Map(read.columns.flatMap((one) => (one.remark ? [] : [[one.column, one]])));
  const given = [...own.values()].map(({ name, type }) => ({
    value: exactText(sql.column(name), type),
    as: name,
  }));
  const raw = computation.sql(read.id, {
    columns: [{ value: sql.column(read.ordinal), as: FIELD.row }, ...given],
  });
  const cells = tap.ports.map(({ name }, at) => {
    const column = present(own.get(columnName(present(source.columns[at]))));
    return `coalesce(t.${quoteName(name)}, r.${quoteName(column.name)})`;
  });
  const row = quoteName(FIELD.row);
  return `SELECT t.${row}, ${cells.join(', ')} FROM (${typed}) AS t JOIN (${raw}) AS r ON t.${row} = r.${row}`;
}
