import { Bench, insert } from './support.ts';

/** A load of the table shop, whose key is (id, aisle), as a template writes it. */
export async function shops(kind, template, rows, options = {}) {
  const bench = Object.assign(await Bench.on(kind), { threads: 1 });
  await bench.src.exec(
    `CREATE TABLE shop (id INTEGER, aisle TEXT, note TEXT, seen INTEGER); ${insert('shop', rows)}`,
  );
  await bench.template(template, 'shop', 'dim', {
    key: ['id', 'aisle'],
    ignore: ['seen'],
    createTarget: true,
    ...options,
  });
  return bench;
}

/** Gives the source these rows, and loads them. */
export async function loadShops(bench, rows, options = undefined) {
  await bench.src.exec(`DELETE FROM shop; ${insert('shop', rows)}`);
  return bench.run(options);
}
