import { carryPorts, columnsFromShape } from '@rowloom/mapping';
import { POSTGRES, SQLITE } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { Bench, lines } from './support.ts';

/** A template's load of `t` into `d`, after both have gained the column `extra`. */
async function grown(database, kind, options, [given, stored] = ['TEXT', 'TEXT']) {
  const bench = await Bench.on(database);
  await bench.src.exec(`CREATE TABLE t (id INTEGER NOT NULL, n INTEGER, stamp INTEGER);
    INSERT INTO t VALUES (1, 5, 9000), (2, 5, 9000)`);
  await bench.template(kind, 't', 'd', { createTarget: true, key: ['id'], ...options });
  await bench.run();
  await bench.src.exec(`ALTER TABLE t ADD extra ${given}`);
  await bench.dwh.exec(`ALTER TABLE d ADD extra ${stored}`);
  const [source, ...others] = bench.mapping.nodes;
  for (const node of [source, ...others.filter((one) => one.kind === 'target')])
    node.columns.push(columnsFromShape(await bench.shape(node.connection, node.table)).at(-1));
  const carry = (node = source.name) => carryPorts(bench.mapping, { node, group: '' }, ['extra']);
  return { bench, carry };
}

const changes = ({ inserted, updated }) => inserted + updated;

describe.each([
  ['scd1', { deletes: true }],
  ['scd2', { deletes: true, unknownMember: true }],
  ['scd3', { orderBy: 'n' }],
  ['scd2', { orderBy: 'n' }],
])('an incremental %s with %j', (kind, options) => {
  test('fetches a carried column with its row, and compares it', async () => {
    const { bench, carry } = await grown(SQLITE, kind, { changedAt: 'stamp', ...options });
    expect(carry().notes.join(' ')).toMatch(/now compares extra.* in full once/);
    const late = options.deletes ? "(3, 5, 1, 'c')" : "(1, 1, 9001, 'older'), (3, 5, 9001, 'c')";
    await bench.src.exec(`UPDATE t SET extra = 'a' WHERE id = 1; INSERT INTO t VALUES ${late}`);
    const { unsavedState: savedState } = await bench.runWithState();
    expect(
      await lines(bench.dwh, 'SELECT id, extra FROM d WHERE extra IS NOT NULL ORDER BY id'),
    ).toEqual(['1|a', '3|c']);
    expect(changes(await bench.run({ savedState }))).toBe(0);
  });
});

test('a computed value of the run is no change', async () => {
  const { bench, carry } = await grown(SQLITE, 'scd2', {});
  const { mapping } = bench;
  const [source] = mapping.nodes;
  source.columns.pop();
  const inputs = source.columns.map(({ name }) => ({ name }));
  const outputs = [{ name: 'extra', expression: 'UUID_UNPARSE(UUID4())' }];
  mapping.nodes.push({ kind: 'expression', name: 'exp', inputs, outputs });
  for (const link of mapping.links) link.from = link.from.replace(`${source.name}.`, 'exp.');
  for (const { name } of inputs)
    mapping.links.push({ from: `${source.name}.${name}`, to: `exp.${name}` });
  expect(carry('exp').ports).toEqual(['extra']);
  expect(changes(await bench.run())).toBe(0);
});

test.skipIf(!POSTGRES.available)('text that the target would respell is refused', async () => {
  const { bench, carry } = await grown(POSTGRES, 'scd1', {}, ['text', 'uuid']);
  await bench.src.exec("UPDATE t SET extra = 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11' WHERE id = 1");
  carry();
  expect((await bench.attempt()).error.message).toContain('must be a uuid in lower case');
  await bench.src.exec('UPDATE t SET extra = lower(extra)');
  expect([changes(await bench.run()), changes(await bench.run())]).toEqual([1, 0]);
});
