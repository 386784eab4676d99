import { byFoldedName, sameName, typographyLint } from '@rowloom/expression';
import { z } from 'zod';
import type { Alignment } from '../file-output/settings.ts';
import { hasTables } from '../files/connection.ts';
import { portNameSchema, typeOf, typeSchema } from '../files/names.ts';
import { checkFileRead } from '../formats/check-file-read.ts';
import { fieldSettings, fileFormatSchema } from '../formats/file-format.ts';
import type { LoadSetting } from '../incremental/load-setting.ts';
import { parametersInFilter } from '../parameters/of-mapping.ts';
import type { Join } from './joins.ts';
import { type Formula, formulaAt, type NodeScope, type Port, portList } from './node-kind.ts';

export const columnSchema = z.strictObject({
  name: portNameSchema,
  /** The name in the database, where it differs from the port's. */
  column: z.string().min(1).optional(),
  type: typeSchema,
  /** The type in the database, where the port has another on purpose. */
  stored: typeSchema.optional(),
  /** The database's own type, if it may store a value in another spelling. */
  respelledAs: z.string().optional(),
  notNull: z.boolean().optional(),
  /** The database fills it when an insert does not. Kept for NOT NULL columns. */
  hasDefault: z.boolean().optional(),
  key: z.boolean().optional(),
  ...fieldSettings,
});

/** A source's column may be `of` a table that it joins, and a target's may `align` in a fixed-width file. */
export type TableColumn = z.infer<typeof columnSchema> & { of?: string; align?: Alignment };

export const columnsSchema = portList(columnSchema);

export const tableSettings = {
  connection: z.string(),
  schema: z.string().min(1).optional(),
  table: z.string(),
  /** For a file. The one that its name implies, when absent. */
  format: fileFormatSchema.optional(),
};

export const readSettings = {
  ...tableSettings,
  /** A query that is read in place of the table. */
  sql: z.string().optional(),
  filter: z.string().optional(),
  /** The filter is in the database's own SQL, and not in the expression language. */
  nativeFilter: z.boolean().optional(),
};

export interface TableAddress {
  readonly connection: string;
  readonly schema?: string;
  readonly table: string;
}

export type TableSettings = z.infer<z.ZodObject<typeof tableSettings>> & { columns: TableColumn[] };
export type ReadSettings = z.infer<z.ZodObject<typeof readSettings>> & {
  columns: TableColumn[];
  load?: LoadSetting;
  joins?: Join[];
};

/** A filter in either language. */
export const NO_ROWS = '1 = 0';

export function columnName(column: TableColumn): string {
  return column.column ?? column.name;
}

export function columnPorts(columns: readonly TableColumn[]): Port[] {
  return columns.map(({ name, type, notNull }) => ({ name, type: typeOf(type), notNull }));
}

export function tableLabel({ schema, table }: Pick<TableSettings, 'schema' | 'table'>): string {
  return schema === undefined ? table : `${schema}.${table}`;
}

export function isSameTable(a: TableAddress, b: TableAddress): boolean {
  return a.connection === b.connection && sameName(tableLabel(a), tableLabel(b));
}

/** The conditions that a read's rows must meet: its filter, and that of its type of load. */
export function filtersOf(node: ReadSettings): Formula[] {
  const own = { full: 'filter', conditional: 'condition', incremental: 'incrementalCondition' };
  const fields = ['filter', own[node.load?.type ?? 'full']];
  return readFormulas(node)
    .map((one) => ({
      ...one,
      text: one.text.replace(/^\s*where\s/i, (word) => ' '.repeat(word.length)),
    }))
    .filter(({ field, text }) => fields.includes(field) && text.trim() !== '');
}

/** @param forFile how a node on a folder gets its columns */
export function checkTable(
  node: ReadSettings,
  scope: NodeScope,
  forFile = 'Link ports to it, or add them.',
): void {
  if (node.connection === '') {
    scope.error('no-connection', 'Choose a connection.', { field: 'connection' });
  } else if (scope.connection?.kind && !hasTables(scope.connection.kind)) {
    const use = scope.connection.kind === 'trino' ? 'computes' : 'takes notices';
    scope.error('wrong-connection', `This connection ${use}, and has no tables.`, {
      field: 'connection',
    });
  } else if (node.sql?.trim() === '') {
    scope.error('no-query', 'Write the query to read.', { field: 'sql' });
  } else if (node.sql === undefined && node.table === '') {
    scope.error('no-table', 'Choose a table.', { field: 'table' });
  } else if (node.columns.length === 0) {
    const advice = scope.connection?.kind === 'file' ? forFile : 'Read them from the database.';
    scope.error('no-columns', `It has no columns yet. ${advice}`, {
      field: 'columns',
    });
  }
}

export function checkRead(node: ReadSettings, scope: NodeScope): void {
  checkTable(node, scope, 'Correct the format, or choose another file.');
  if (scope.connection?.kind === 'file') checkFileRead(node, scope);
  for (const filter of node.nativeFilter ? [] : filtersOf(node)) checkFilter(filter, node, scope);
  for (const { field, text, isSql } of readFormulas(node)) {
    const typographic = isSql && typographyLint(text, 'sql');
    if (typographic) scope.report(typographic, { field });
  }
}

function checkFilter(
  { field, text }: Formula,
  { columns, table }: ReadSettings,
  scope: NodeScope,
): void {
  const clock = { timeZone: scope.connection?.timeZone, lastRun: scope.lastRun };
  const parameters = parametersInFilter(text, columns, scope.parameters, clock);
  if (!parameters) {
    const message =
      'This reads times with and without a zone, so the zone of the last run is in doubt. Test one of them in a Filter.';
    scope.error('mixed-zones', message, { field });
  }
  const ports = byFoldedName(columnPorts(columns));
  scope.condition(
    text,
    { field },
    { ports, table, parameters: parameters ?? scope.parameters, isolated: true },
  );
}

export function readFormulas(node: ReadSettings): Formula[] {
  const { load = {}, nativeFilter } = node;
  const conditions: Partial<LoadSetting> = load;
  return [
    ...(['filter', 'sql'] as const).flatMap((key) =>
      node[key] === undefined ? [] : formulaAt(key, node, key),
    ),
    ...(['condition', 'incrementalCondition'] as const).flatMap((key) =>
      conditions[key] === undefined ? [] : formulaAt(key, conditions, key),
    ),
  ].map((formula) => ({ ...formula, isSql: formula.field === 'sql' || nativeFilter }));
}
