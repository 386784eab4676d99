import { type Connector, Writer } from '@rowloom/connectors';
import {
  COMMIT_UNKNOWN,
  COMMIT_UNKNOWN_ADVICE,
  PARTLY_COMMITTED,
  type TargetNode,
} from '@rowloom/mapping';
import { groupBy, messageOf, present, RowloomError } from '@rowloom/values';
import { atNode, connectorIn, type Environment } from './environment.ts';

/** The writers of a run: one for each database that it writes to. */
export class Writers {
  readonly #byConnection = new Map<string, Writer>();

  /** Databases are locked in one order everywhere, so that two runs cannot wait for each other. */
  async lock(
    targets: readonly TargetNode[],
    environment: Environment,
    timeout: number,
    onRows: (count: number) => void,
  ): Promise<void> {
    const connectorOf = (node: TargetNode): Connector => connectorIn(environment, node.connection);
    const databases = [...groupBy(targets, (node) => connectorOf(node).identity)].sort(
      ([a], [b]) => (a < b ? -1 : 1),
    );
    for (const [, nodes] of databases) {
      try {
        const writer = new Writer(
          await connectorOf(nodes[0]).openWriter(nodes.some((node) => node.createTable)),
          onRows,
        );
        for (const { connection } of nodes) this.#byConnection.set(connection, writer);
        await writer.lock(
          nodes.map(({ schema, table }) => ({ schema, name: table })),
          timeout,
        );
      } catch (error) {
        throw atNode(nodes[0].name, error);
      }
    }
  }

  of(connection: string): Writer {
    return present(this.#byConnection.get(connection));
  }

  async commit(): Promise<void> {
    const committed: string[] = [];
    for (const [writer, entries] of groupBy(this.#byConnection, ([, one]) => one)) {
      const names = entries.map(([name]) => name);
      try {
        await writer.session.commit();
      } catch (error) {
        throw commitFailure(error, committed);
      }
      committed.push(...names);
    }
  }

  async close(): Promise<void> {
    await Promise.allSettled(
      [...new Set(this.#byConnection.values())].map((writer) => writer.session.close()),
    );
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
