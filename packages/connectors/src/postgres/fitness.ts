import type { ChangeSet, Obstacle, Read } from '@rowloom/compiler';
import { hasUserSql } from '@rowloom/compiler';
import { type From, quoteTable, quoteText, type TableName } from '@rowloom/sql';
import type { Session } from '../connector.ts';

type Asked = Pick<Session, 'query'>;

/** The texts of values go by these, which a user's SQL may have changed. */
const NEEDED = {
  server_encoding: 'UTF8',
  TimeZone: 'UTC',
  DateStyle: 'ISO, YMD',
  extra_float_digits: '3',
  bytea_output: 'hex',
  standard_conforming_strings: 'on',
};

function idOf(table: TableName): string {
  return `to_regclass(${quoteText(quoteTable(table))})`;
}

/** What an INSERT would do otherwise than COPY. A cast reads 30 as seconds even for an interval of days. */
async function oddityOf(
  session: Asked,
  { table, columns }: ChangeSet,
): Promise<string | undefined> {
  const found = await session.query(
    `WITH RECURSIVE own (name, type, modifier) AS (
        SELECT attname, atttypid, atttypmod FROM pg_attribute WHERE attrelid = ${idOf(table)}
        UNION ALL SELECT name, typbasetype, typtypmod FROM own JOIN pg_type ON oid = type AND typtype = 'd')
      SELECT CAST(name AS TEXT) FROM own WHERE format_type(type, modifier) ~ '^interval [a-z]'
      UNION ALL SELECT NULL FROM pg_rewrite JOIN pg_class c ON c.oid = ev_class
        WHERE ev_class = ${idOf(table)} AND ev_type = '3' AND relkind <> 'v' AND NOT row_security_active(ev_class)`,
  );
  const [name] =
    found.find(([one]) => one === null || columns.some(({ column }) => column === one)) ?? [];
  if (name === null) return `${table.name} has a rule for inserts.`;
  return (
    name &&
    `Column ${name} of ${table.name} is an interval of certain fields, for which an INSERT reads text otherwise.`
  );
}

/** What keeps a server from computing, or from taking the rows of some change sets from its own tables. */
export async function whyUnfit(
  session: Asked,
  changeSets: readonly ChangeSet[],
): Promise<Obstacle | undefined> {
  const names = ['server_version_num', ...Object.keys(NEEDED)];
  const [[version, ...values] = []] = await session.query(
    `SELECT ${names.map((name) => `current_setting('${name}')`).join(', ')}`,
  );
  if (Number(version) < 140_000) return { message: 'It takes PostgreSQL 14 or later.' };
  for (const [at, [name, needed]] of Object.entries(NEEDED).entries())
    if (values[at] !== needed)
      return {
        message: `The database's ${name} is ${values[at]}, and would have to be ${needed}.`,
      };
  for (const changeSet of changeSets) {
    const message = await oddityOf(session, changeSet);
    if (message) return { node: changeSet.instances[0]?.node, message };
  }
  return undefined;
}

function tablesIn(from: From | undefined): TableName[] {
  if (from?.kind === 'join') return [...tablesIn(from.left), ...tablesIn(from.right)];
  return from?.kind === 'table' ? [from.table] : [];
}

/** What may make the rows of a read depend on who asks, and how. */
export interface ReadTraits {
  /** It runs SQL other than Rowloom's own, as that of a view. */
  readonly isOpaque: boolean;
  readonly hasPolicies: boolean;
}

export async function traitsOfRead(session: Asked, read: Read): Promise<ReadTraits> {
  const own = `oid IN (${[...tablesIn(read.from).map(idOf), 'NULL'].join(', ')})`;
  const [[hasView, isSecured, hasSecured] = []] = await session.query(
    `SELECT bool_or(${own} AND relkind NOT IN ('r', 'p', 'm')), bool_or(${own} AND relrowsecurity), bool_or(relrowsecurity)
      FROM pg_class WHERE relrowsecurity OR ${own}`,
  );
  const isOpaque = hasView === 't' || hasUserSql(read);
  return { isOpaque, hasPolicies: (isOpaque ? hasSecured : isSecured) === 't' };
}
