import { ALL_DATABASES, DATABASES, IS_THOROUGH, SQLITE } from '@rowloom/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { flagged, insert, REJECT } from './support.ts';

const COLUMNS = 'id INTEGER, part TEXT, note TEXT';

const COMPARED = IS_THOROUGH ? 8 : 3;

const TABLES = {
  'a primary key':
    'id INTEGER NOT NULL, part VARCHAR(9) NOT NULL, note TEXT, PRIMARY KEY (id, part)',
  'no key, and rows that are alike': COLUMNS,
  'a column with a default': `${COLUMNS}, stamp TEXT DEFAULT 'new'`,
};

const counts = ({ status, tables: [{ inserted, updated, deleted, missed, rejected }] }) => ({
  status,
  inserted,
  updated,
  deleted,
  missed,
  rejected,
});

/** The rows of a table once those of a plan have been done to it. */
function after(before, planned) {
  const rows = [...before];
  const remove = (values) =>
    expect(rows.splice(rows.indexOf(JSON.stringify(values)) >>> 0, 1)).toHaveLength(1);
  for (const { effect, values, old, unknown = [] } of planned.toSorted((a, b) =>
    a.effect.localeCompare(b.effect),
  )) {
    if (effect === 'delete') remove(values);
    if (effect === 'update') remove(values.map((value, at) => (at in old ? old[at] : value)));
    if (effect === 'update' || effect === 'insert')
      rows.push(JSON.stringify(values.map((value, at) => (unknown.includes(at) ? 'new' : value))));
  }
  return rows.sort();
}

for (const kind of ALL_DATABASES) {
  // The others need a primary key for undo, and may take a and A for one key.
  const [tables, otherPart] = DATABASES.includes(kind)
    ? [Object.entries(TABLES), 'A']
    : [Object.entries(TABLES).slice(0, 1), 'b'];

  describe.skipIf(!kind.available)(`Random changes on ${kind.name}`, () => {
    test.each(tables)(
      'to a table with %s: a plan is what a run does, applying it does the same, and undo restores every row',
      async (name, columns) => {
        const isKeyed = name === 'a primary key';
        const key = fc.tuple(
          fc.constantFrom(1, 2, 3, ...(isKeyed ? [] : [null])),
          fc.constantFrom('a', otherPart),
        );
        const row = fc
          .tuple(key, fc.constantFrom(null, '', 'x', 'tab\t"\\N\n'))
          .map(([own, note]) => [...own, note]);
        const change = fc
          .tuple(fc.integer({ min: 0, max: REJECT }), row)
          .map(([flag, own]) => [flag, ...own]);
        const stored = isKeyed
          ? fc.uniqueArray(row, { selector: ([id, part]) => id + part, maxLength: 5 })
          : fc.array(row, { maxLength: 9 });
        const cases = fc.sample(
          fc.tuple(stored, fc.array(change, { minLength: 1, maxLength: 8 }), fc.nat(5)),
          { seed: 6, numRuns: COMPARED * 3 },
        );
        const bench = await flagged(
          kind,
          `CREATE TABLE t (${columns})`,
          { t: [] },
          { columns: COLUMNS, sourceKind: SQLITE, key: ['id', 'part'] },
        );
        const all = async () =>
          (await bench.dwh.rows('SELECT * FROM t')).map((one) => JSON.stringify(one)).sort();
        let compared = 0;
        for (const [rows, changes, truncates] of cases) {
          if (compared === COMPARED) break;
          await bench.dwh.exec(`DELETE FROM t; ${insert('t (id, part, note)', rows)}`);
          await bench.src.exec(`DELETE FROM t; ${insert('t', changes)}`);
          Object.assign(bench.mapping.nodes.at(-1), {
            truncate: truncates === 0,
            allowMassDelete: true,
          });
          const before = await all();
          const run = await bench.undoable();
          if (isKeyed && /unique key|duplicate/i.test(run.error?.message)) continue;
          expect(run.error).toBeUndefined();
          const loaded = await all();
          await run.undo();
          expect(await all()).toEqual(before);

          const plan = await bench.plan();
          expect(counts(plan.report)).toEqual(counts(run));
          expect(await all()).toEqual(before);
          expect(after(before, (await plan.rows()).rows)).toEqual(loaded);
          expect(counts(await plan.apply())).toEqual(counts(run));
          expect(await all()).toEqual(loaded);
          compared++;
        }
        expect(compared).toBe(COMPARED);
      },
    );
  });
}
