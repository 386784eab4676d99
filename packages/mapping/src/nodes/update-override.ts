import { didYouMean, sameName, typographyLint } from '@rowloom/expression';
import { type RowFlag, RowloomError } from '@rowloom/values';
import type { ConnectionKind } from '../files/connection.ts';
import { SqlCursor } from '../sql-text/cursor.ts';
import {
  PORT_PREFIX,
  portReferencesIn,
  portReferencesInWritten,
} from '../sql-text/port-references.ts';
import { statementsOf } from '../sql-text/statements.ts';
import { findByName } from '../table-shape.ts';
import type { NodeScope } from './node-kind.ts';
import { columnName } from './table-settings.ts';
import type { TargetNode } from './target.ts';

const PLACE = { field: 'updateOverride' };

export function hasOverride({ updateOverride }: TargetNode): boolean {
  return Boolean(updateOverride?.trim());
}

/** What follows the word UPDATE in an override whose parameters have been put in. */
export function overrideBody(sql: string, kind?: ConnectionKind): string {
  const [statement = '', ...others] = statementsOf(sql, kind === 'mssql' ? undefined : kind);
  const cursor = new SqlCursor(statement, kind);
  while (cursor.isInComment || /^(?:\s|--|\/\*)/.test(statement.slice(cursor.at))) {
    if (cursor.step() === '') break;
  }
  const [, body] = /^update\b(.+)/is.exec(statement.slice(cursor.at)) ?? [];
  if (body !== undefined && others.length === 0) return body;
  throw new RowloomError(
    'not-an-update',
    'An update override is one statement, which starts with UPDATE.',
  );
}

export function checkOverride(
  node: TargetNode,
  flags: ReadonlySet<RowFlag>,
  scope: NodeScope,
): void {
  const { updateOverride: text = '' } = node;
  if (scope.connection?.kind === 'file')
    scope.error('not-allowed-here', 'A file cannot have an update override. Remove it.', {}, [
      { kind: 'settings', title: 'Remove it', settings: { updateOverride: null } },
    ]);
  else if (node.updateElseInsert) {
    const message =
      'An update override cannot be combined with update else insert. Flag new rows to insert with a Lookup and an Update Strategy.';
    scope.error('not-allowed-here', message, PLACE);
  } else if (!flags.has('update')) {
    const message = 'No row arrives flagged to update, so the update override is never used.';
    scope.warn(
      'unused-override',
      message,
      PLACE,
      scope.flags
        ? []
        : [
            {
              kind: 'settings',
              title: 'Treat rows as updates',
              settings: { treatRowsAs: 'update' },
            },
          ],
    );
  }
  const typographic = typographyLint(text, 'sql');
  if (typographic) scope.report(typographic, PLACE);
  if (/\b(?:set|where)\s*$/i.test(text.replace(/--.*/g, '')))
    scope.error(
      'unfinished-sql',
      'The UPDATE is not finished. Say which rows it is to change.',
      PLACE,
    );
  const kind = scope.connection?.kind;
  scope.sql(text, PLACE, (sql) => {
    for (const port of new Set(
      portReferencesIn(overrideBody(sql, kind), kind).map((one) => one.port),
    ))
      checkReference(port, node, scope);
  });
}

function checkReference(name: string, { columns }: TargetNode, scope: NodeScope): void {
  const port = findByName(columns, name);
  if (!port) {
    const hint = didYouMean(
      name,
      columns.map((one) => one.name),
    );
    scope.error(
      'unknown-port',
      `${PORT_PREFIX}${name} is not a port of this target.${hint}`,
      PLACE,
    );
  } else if (!scope.isLinked(port.name))
    scope.error(
      'unlinked-input',
      `${PORT_PREFIX}${name} has no value, because nothing is linked to it.`,
      PLACE,
    );
}

export function renamePortInOverride(node: TargetNode, from: string, to: string): void {
  if (node.updateOverride === undefined) return;
  node.updateOverride = portReferencesInWritten(node.updateOverride)
    .filter(({ port }) => sameName(port, from))
    .reduceRight(
      (text, { start, end }) => text.slice(0, start) + PORT_PREFIX + to + text.slice(end),
      node.updateOverride,
    );
}

/** The UPDATE that the target does by itself, to start from. */
export function usualUpdate(
  { schema, table, columns }: TargetNode,
  isLinked: (port: string) => boolean,
): string {
  const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;
  const pairs = (isKey: boolean): string[] =>
    columns
      .filter(({ name, key = false }) => key === isKey && isLinked(name))
      .map((port) => `${quoted(columnName(port))} = ${PORT_PREFIX}${port.name}`);
  const name = [schema, table].flatMap((part) =>
    part ? (part.includes('$') ? part : quoted(part)) : [],
  );
  return `UPDATE ${name.join('.')}\nSET ${pairs(false).join(',\n  ')}\nWHERE ${pairs(true).join('\n  AND ')}`;
}
