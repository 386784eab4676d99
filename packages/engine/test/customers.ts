import { Bench, insert, lines } from './support.ts';

/** A type 2 dimension that has been loaded once, and a source in which Bo has since moved and Di has come. */
export async function customers(kind, options = {}) {
  const bench = Object.assign(await Bench.on(kind), { threads: 1 });
  await bench.src.exec(`CREATE TABLE customer (id INTEGER PRIMARY KEY, name TEXT, city TEXT, at TIMESTAMP);
    ${insert('customer', [
      [1, 'Al', 'Oslo', '2020-01-01 00:00:00'],
      [2, 'Bo', 'Rome', '2020-01-02 00:00:00'],
      [3, 'Cy', null, '2020-01-03 00:00:00'],
    ])}`);
  await bench.template('scd2', 'customer', 'dim', {
    createTarget: true,
    ignore: ['at'],
    ...options,
  });
  await bench.run();
  await bench.src.exec(`UPDATE customer SET city = 'Bern', at = '2020-02-01 00:00:00' WHERE id = 2;
    ${insert('customer', [[4, 'Di', 'Lima', '2020-02-02 00:00:00']])}`);
  return bench;
}

export const dimension = (bench) => lines(bench.dwh, 'SELECT * FROM dim ORDER BY sk');
export const state = (bench) => lines(bench.dwh, 'SELECT * FROM rowloom_state ORDER BY name');
