import type { Column, Read, Relation } from '@rowloom/compiler';
import { fields } from '@rowloom/sql';
import { present } from '@rowloom/values';
import type { Computation } from '../computation.ts';
import type { Engines } from './engines.ts';
import { fetchRelation } from './fetch.ts';
import { RemoteStore } from './remote-store.ts';
import { embeddedStore } from './store.ts';

function columnsOf({ stage }: Computation, store: RemoteStore, relation: Relation): Column[] {
  const { output } = present(stage.operators.find(({ id }) => id === relation));
  return output.map((name) => ({ name, type: store.typeOf(name) }));
}

/**
 * A computation whose net effects are where they can be taken from: in the database of their targets, or in the executor.
 * @param fetches set if they are wanted in the executor, with the reads for which it is true
 */
export async function handedOver(
  computation: Computation,
  engines: Engines,
  fetches?: (read: Read) => boolean,
): Promise<Computation> {
  const { store, stage, executor } = computation;
  if (!(store instanceof RemoteStore)) return computation;
  const nets = stage.changeSets.map(({ net }) => net);
  if (fetches) {
    for (const net of nets)
      await fetchRelation(computation, net, columnsOf(computation, store, net));
    for (const { id, ordinal, columns } of stage.reads.filter(fetches))
      await fetchRelation(computation, id, [
        { name: ordinal, type: store.typeOf(ordinal) },
        ...columns,
      ]);
    return computation.movedTo(embeddedStore(executor), nets);
  }
  const { onCluster, inside } = engines;
  if (!onCluster) return computation;
  const staged = new RemoteStore(inside, stage);
  for (const net of nets) {
    const columns = columnsOf(computation, store, net);
    const query = computation.sql(net, { columns: fields(...columns.map(({ name }) => name)) });
    staged.add(net, await onCluster.bench.stage(query, columns));
  }
  return computation.movedTo(staged, nets);
}
