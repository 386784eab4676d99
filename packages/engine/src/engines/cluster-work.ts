import type { Catalogue, Obstacle, Read } from '@rowloom/compiler';
import {
  Catalogues,
  Cluster,
  type ReadTraits,
  type Setting,
  type TrinoSettings,
  TrinoWorkbench,
  traitsOfRead,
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

/** The settings of a session by which a database may give other rows for a read. */
function settingsOf(
  { where }: Read,
  shape: TableShape,
  traits: ReadTraits,
): Record<Setting, boolean> {
  const hasZone = [shape, ...Object.values(shape.joined ?? {})].some(({ columns }) =>
    columns.some(({ type }) => type.kind === 'timestamp' && type.zoned),
  );
  return {
    'time zone': traits.isOpaque || (hasZone && where.length > 0),
    'search path': traits.isOpaque,
    user: traits.isOpaque || traits.hasPolicies,
  };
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
      const traits = await readers.with(connection, (reader) => traitsOfRead(reader, read));
      const matters = settingsOf(read, present(shapes.get(node)), traits);
      const setting = found.differences.find((one) => matters[one]);
      if (setting)
        return {
          node,
          message: `Catalogue ${found.name} has another ${setting} than connection ${connection}, and so might get other rows.`,
        };
      this.bench.catalogues.set(connection, found.name);
    }
    return undefined;
  }

  close(): Promise<void> {
    return this.bench.close();
  }
}
