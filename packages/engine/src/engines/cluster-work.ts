import type { Catalogue, Obstacle, Read } from '@rowloom/compiler';
import { hasUserSql } from '@rowloom/compiler';
import {
  Catalogues,
  Cluster,
  type TrinoSettings,
  TrinoWorkbench,
  type WriteSession,
} from '@rowloom/connectors';
import type { TableShape } from '@rowloom/mapping';
import { present, RowloomError } from '@rowloom/values';
import type { Readers } from '../readers.ts';

export interface NamedCluster {
  readonly name: string;
  readonly settings: TrinoSettings;
}

function lacking(cluster: Cluster, connection: string): string {
  return `No catalogue of ${cluster.name} leads to the database of connection ${connection}. Add one with the postgresql connector.`;
}

/** Whether a database may give other rows for it in another time zone, or with other schemas to search. */
function goesBySession({ from, where }: Read, shape: TableShape): boolean {
  const shapes = [shape, ...Object.values(shape.joined ?? {})];
  const hasZone = shapes.some(({ columns }) =>
    columns.some(({ type }) => type.kind === 'timestamp' && type.zoned),
  );
  return (
    hasUserSql({ from, where }) ||
    shapes.some(({ refusesBulk: mayBeView }) => mayBeView) ||
    (hasZone && where.length > 0)
  );
}

/** What one load has of a Trino cluster. */
export class ClusterWork {
  readonly bench: TrinoWorkbench;
  readonly #cluster: Cluster;
  readonly #catalogues: Catalogues;

  private constructor(cluster: Cluster, catalogues: Catalogues, bench: TrinoWorkbench) {
    this.#cluster = cluster;
    this.#catalogues = catalogues;
    this.bench = bench;
  }

  /** @param home the connection of the targets, whose transaction `session` is */
  static async open(
    { name, settings }: NamedCluster,
    home: string,
    session: WriteSession,
  ): Promise<ClusterWork> {
    const cluster = await Cluster.open(name, settings);
    const catalogues = new Catalogues(cluster);
    const own = await catalogues.of(session);
    if (!own) throw new RowloomError('wrong-connection', lacking(cluster, home));
    const bench = await TrinoWorkbench.open(cluster, own.name, session);
    return new ClusterWork(cluster, catalogues, bench);
  }

  /** Finds the catalogue of each read, or else what keeps the cluster from making it. */
  async admit(
    reads: readonly Read[],
    shapes: Catalogue,
    readers: Readers,
  ): Promise<Obstacle | undefined> {
    for (const read of reads.filter(({ from }) => from)) {
      const { node, connection } = read;
      const found = await readers.with(connection, (reader) => this.#catalogues.of(reader));
      if (!found) return { node, message: lacking(this.#cluster, connection) };
      if (found.differs && goesBySession(read, present(shapes.get(node))))
        return {
          node,
          message: `Catalogue ${found.name} has another ${found.differs} than connection ${connection}, and so might get other rows.`,
        };
      this.bench.catalogues.set(connection, found.name);
    }
    return undefined;
  }

  close(): Promise<void> {
    return this.bench.close();
  }
}
