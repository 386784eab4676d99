import {
  type Connector,
  DEFAULT_LOCK_TIMEOUT,
  FileLocks,
  FileWriter,
  Folder,
  type TargetWriter,
  Writer,
  type WriteSession,
} from '@rowloom/connectors';
import {
  COMMIT_UNKNOWN,
  COMMIT_UNKNOWN_ADVICE,
  PARTLY_COMMITTED,
  type TableAddress,
  type TargetNode,
} from '@rowloom/mapping';
import { groupBy, messageOf, present, RowloomError } from '@rowloom/values';
import { atNode, connectorIn, type Environment } from './environment.ts';
import { lockNameOf } from './file-targets/names.ts';
import { rowsInFile } from './file-targets/stored-rows.ts';

/** A connection to write to, and the target that asks for it, if one does. */
export interface Claim {
  readonly connection: string;
  readonly target?: Pick<TargetNode, 'name' | 'schema' | 'table' | 'createTable'>;
}

export function claimOf({ connection, schema, table }: TableAddress): Claim {
  return { connection, target: { name: table, schema, table } };
}

type Connections = Pick<Environment, 'connections'>;

function placeOf(connection: string, environment: Connections): string {
  const settings = environment.connections[connection];
  return settings?.kind === 'file' ? settings.path : connectorIn(environment, connection).identity;
}

/** What each of some connections leads to. */
export function placesOf(
  items: readonly { connection: string }[],
  environment: Connections,
): Record<string, string> {
  return Object.fromEntries(
    items.map(({ connection }) => [connection, placeOf(connection, environment)]),
  );
}

/** @param since when the places were noted, as a clause */
export function requirePlaces(
  places: Readonly<Record<string, string>>,
  environment: Connections,
  since: string,
): void {
  for (const [name, place] of Object.entries(places)) {
    if (placeOf(name, environment) !== place)
      throw new RowloomError(
        'wrong-connection',
        `Connection ${name} led somewhere else when ${since}.`,
      );
  }
}

/** The writers of a run: one for each folder and each database that it writes to. */
export class Writers {
  /** In the order in which they commit. */
  readonly #byConnection = new Map<string, TargetWriter>();
  readonly #environment: Pick<Environment, 'connections'>;
  readonly #fileLocks = new FileLocks();
  readonly #onRows: (count: number) => void;

  constructor(
    environment: Pick<Environment, 'connections'>,
    onRows: (count: number) => void = () => {},
  ) {
    this.#environment = environment;
    this.#onRows = onRows;
  }

  /** Databases and then files are locked in one order everywhere, so that two runs cannot wait for each other. */
  async lock(claims: readonly Claim[], timeout: number = DEFAULT_LOCK_TIMEOUT): Promise<void> {
    const connectorOf = ({ connection }: Claim): Connector =>
      connectorIn(this.#environment, connection);
    const databases = groupBy(
      claims.filter(({ connection }) => this.#environment.connections[connection]?.kind !== 'file'),
      (claim) => connectorOf(claim).identity,
    );
    for (const [, own] of [...databases].sort(([a], [b]) => (a < b ? -1 : 1))) {
      const targets = own.flatMap(({ target }) => target ?? []);
      try {
        const session = await connectorOf(own[0]).openWriter(
          targets.some((node) => node.createTable),
        );
        const writer = new Writer(session, this.#onRows);
        for (const { connection } of own) this.#byConnection.set(connection, writer);
        await writer.lock(
          targets.map(({ schema, table }) => ({ schema, name: table })),
          timeout,
        );
      } catch (error) {
        throw targets[0] ? atNode(targets[0].name, error) : error;
      }
    }
    const files = claims.flatMap(({ connection, target }) => {
      const settings = this.#environment.connections[connection];
      return settings?.kind === 'file' && target ? lockNameOf(settings.path, target.table) : [];
    });
    await this.#fileLocks.take(files, timeout);
  }

  /** Files go first. If a database then fails to commit, its state stays, and the next run writes them again. */
  addFiles(targets: readonly TargetNode[]): void {
    const databases = [...this.#byConnection];
    this.#byConnection.clear();
    for (const name of new Set(targets.map(({ connection }) => connection))) {
      const settings = this.#environment.connections[name];
      if (settings?.kind === 'file')
        this.#byConnection.set(
          name,
          new FileWriter(new Folder(name, settings), rowsInFile, this.#onRows),
        );
    }
    for (const [name, writer] of databases) this.#byConnection.set(name, writer);
  }

  of(connection: string): TargetWriter {
    return present(this.#byConnection.get(connection));
  }

  /** Undefined for a folder, and for a database that the run does not write to. */
  sessionOf(connection: string): WriteSession | undefined {
    const writer = this.#byConnection.get(connection);
    return writer instanceof Writer ? writer.session : undefined;
  }

  /** The connections of all the databases that are being written. */
  get databases(): string[] {
    return [...this.#byConnection.keys()].filter((connection) => this.sessionOf(connection));
  }

  get databaseCount(): number {
    return this.#databaseWriters.length;
  }

  get places(): Record<string, string> {
    return placesOf(
      [...this.#byConnection.keys()].map((connection) => ({ connection })),
      this.#environment,
    );
  }

  get #databaseWriters(): Writer[] {
    return [...new Set(this.#byConnection.values())].filter((writer) => writer instanceof Writer);
  }

  /** Returns what takes back all that the databases are given after this. */
  async mark(): Promise<() => Promise<void>> {
    const rewinds = await Promise.all(this.#databaseWriters.map((writer) => writer.mark()));
    return async () => void (await Promise.all(rewinds.map((rewind) => rewind())));
  }

  async check(): Promise<void> {
    for (const writer of this.#databaseWriters) await writer.check();
  }

  /** Puts first what commits first. */
  inOrder<Item extends { readonly connection: string }>(items: readonly Item[]): Item[] {
    const order = [...this.#byConnection.keys()];
    return items.toSorted((a, b) => order.indexOf(a.connection) - order.indexOf(b.connection));
  }

  /** A watermark must never be ahead of the rows, so it commits last when it advances, and first when it goes back. */
  async commit({
    isBackwards = false,
    only = (_connection: string): boolean => true,
  } = {}): Promise<void> {
    const committed: string[] = [];
    const inOrder = [
      ...groupBy(
        [...this.#byConnection].filter(([name]) => only(name)),
        ([, one]) => one,
      ),
    ];
    for (const [writer, entries] of isBackwards ? inOrder.reverse() : inOrder) {
      try {
        await writer.commit();
      } catch (error) {
        throw commitFailure(error, committed);
      }
      committed.push(...entries.map(([name]) => name));
    }
  }

  async close(): Promise<void> {
    await Promise.allSettled(
      [...new Set(this.#byConnection.values())].map((writer) => writer.close()),
    );
    this.#fileLocks.release();
  }
}

function commitFailure(error: unknown, committed: readonly string[]): unknown {
  if (committed.length > 0) {
    return new RowloomError(
      PARTLY_COMMITTED,
      `${messageOf(error)} The changes to ${committed.join(', ')} were already committed.`,
    );
  }
  if (error instanceof RowloomError && error.code === 'connection-lost') {
    return new RowloomError(COMMIT_UNKNOWN, `${error.message} ${COMMIT_UNKNOWN_ADVICE}`);
  }
  return error;
}
