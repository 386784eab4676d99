import { columnName, findByName, type TableColumn, typeOf } from '@rowloom/mapping';
import { quoteName, quoteTable } from '@rowloom/sql';
import { present } from '@rowloom/values';
import type { TableRequest } from './browse.ts';
import { describeIn } from './catalogue.ts';
import { claimOf, Writers } from './writers.ts';

/** Gives a table those of some columns that it lacks. Its rows have NULL in them. Returns their names. */
export async function addColumns(
  request: TableRequest & { readonly columns: readonly TableColumn[] },
): Promise<string[]> {
  const { connection, settings } = request;
  const writers = new Writers({ connections: { [connection]: settings } });
  try {
    await writers.lock([claimOf(request)]);
    const session = present(writers.sessionOf(connection));
    const shape = await describeIn(session, request);
    const missing = request.columns.filter((one) => !findByName(shape.columns, columnName(one)));
    for (const one of missing) {
      const type = session.dialect.columnType(typeOf(one.type), 0);
      await session.execute(
        `ALTER TABLE ${quoteTable(shape)} ADD ${quoteName(columnName(one))} ${type}`,
      );
    }
    await writers.commit();
    return missing.map(columnName);
  } finally {
    await writers.close();
  }
}
