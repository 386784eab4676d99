import { connectPostgres } from '@rowloom/testing';
import { onTestFinished } from 'vitest';
import { Bench, insert, lines } from './support.ts';

/** A load of the table parcel by its column stamp, as a template writes it. */
export class Parcels extends Bench {
  threads = 1;

  static async on(kind, { template = 'append', type = 'TIMESTAMP', ...load } = {}) {
    const { src, dwh } = await Bench.on(kind);
    const parcels = new Parcels(src, dwh);
    await src.exec(`CREATE TABLE parcel (id INTEGER PRIMARY KEY, stamp ${type}, note TEXT)`);
    await parcels.template(template, 'parcel', 'loaded', {
      changedAt: 'stamp',
      createTarget: true,
    });
    Object.assign(parcels.mapping.nodes[0].load, load);
    return parcels;
  }

  arrive(...rows) {
    return this.src.exec(insert('parcel (id, stamp)', rows));
  }

  /** Another connection to a PostgreSQL source, with a transaction open. */
  async begin(statement) {
    const other = await connectPostgres(this.src.url);
    onTestFinished(() => other.close());
    await other.exec('BEGIN');
    await other.exec(statement);
    return other;
  }

  /** The totals of a run, and the watermark after it. */
  async load(options) {
    const { read, inserted, updated, state } = await this.run(options);
    return { read, inserted, updated, watermark: state[0].after };
  }

  async ids() {
    return (await lines(this.dwh, 'SELECT id FROM loaded ORDER BY id')).map(Number);
  }
}
