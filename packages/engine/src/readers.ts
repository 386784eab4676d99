import { Folder, type Session } from '@rowloom/connectors';
import type { DataType } from '@rowloom/values';
import { awaitedLater } from './awaited-later.ts';
import { connectorIn, type Environment } from './environment.ts';

/** What reading takes of a session. */
export type Reader = Omit<Session, 'close'>;

/** A result that is left half read would keep its connection from doing anything else. */
function drained(session: Session): Reader {
  async function* extract(sql: string, types: readonly DataType[]): AsyncGenerator<Buffer> {
    const chunks = session.extract(sql, types)[Symbol.asyncIterator]();
    try {
      for (let next = await chunks.next(); !next.done; next = await chunks.next()) yield next.value;
    } finally {
      while (!(await chunks.next()).done);
    }
  }
  return {
    dialect: session.dialect,
    query: (sql) => session.query(sql),
    listTables: () => session.listTables(),
    listRoutines: () => session.listRoutines(),
    describe: (table) => session.describe(table),
    canRead: (table) => session.canRead(table),
    greatest: (table, column) => session.greatest(table, column),
    describeQuery: (sql) => session.describeQuery(sql),
    activity: () => session.activity(),
    dependants: (table) => session.dependants(table),
    opacityOf: (table) => session.opacityOf(table),
    extract,
  };
}

/** The sessions through which one job reads. Each is used again for the next read of its database. */
export class Readers {
  readonly #environment: Pick<Environment, 'connections'>;
  readonly #idle = new Map<string, Promise<Session>[]>();
  readonly #lent = new Map<string, { readonly reader: Reader; turn: Promise<unknown> }>();

  constructor(environment: Pick<Environment, 'connections'>) {
    this.#environment = environment;
  }

  /** Undefined unless the connection is one of files. */
  folder(connection: string): Folder | undefined {
    const settings = this.#environment.connections[connection];
    return settings?.kind === 'file' ? new Folder(connection, settings) : undefined;
  }

  /** Sends the reads of a database through its writer, one at a time, so that they see what that has done. */
  lend(connection: string, session: Session): void {
    const { identity } = connectorIn(this.#environment, connection);
    this.#lent.set(identity, { reader: drained(session), turn: Promise.resolve() });
  }

  /** Starts to connect, so that the first read need not wait. A failure is left for that read to find. */
  expect(connection: string): void {
    if (this.folder(connection)) return;
    const connector = connectorIn(this.#environment, connection);
    if (!connector.isServer || this.#idle.has(connector.identity)) return;
    this.#idle.set(connector.identity, [awaitedLater(connector.openReader())]);
  }

  async with<T>(connection: string, work: (reader: Reader) => Promise<T>): Promise<T> {
    const connector = connectorIn(this.#environment, connection);
    const lent = this.#lent.get(connector.identity);
    if (lent) {
      const result = lent.turn.then(() => work(lent.reader));
      lent.turn = result.catch(() => {});
      return result;
    }
    const idle = this.#idle.get(connector.identity) ?? [];
    this.#idle.set(connector.identity, idle);
    const session = await (idle.pop() ?? connector.openReader());
    try {
      const result = await work(session);
      idle.push(Promise.resolve(session));
      return result;
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  async close(): Promise<void> {
    const sessions = [...this.#idle.values()].flatMap((idle) => idle.splice(0));
    await Promise.allSettled(sessions.map(async (session) => (await session).close()));
  }
}

export async function withReaders<T>(
  environment: Pick<Environment, 'connections'>,
  work: (readers: Readers) => Promise<T>,
): Promise<T> {
  const readers = new Readers(environment);
  try {
    return await work(readers);
  } finally {
    await readers.close();
  }
}
