import { DATABASES, IS_THOROUGH, SQLITE } from '@rowloom/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Bench, insert } from './support.ts';

const on = (column, operator, input) => ({ column: `lkp_${column}`, operator, input });

async function prices(kind, settings) {
  const bench = await Bench.on(kind);
  await bench.src.exec(
    `CREATE TABLE sale (item INTEGER, day INTEGER); ${insert('sale', [
      [1, 5],
      [2, 5],
      [3, 5],
      [null, 5],
      [1, 25],
    ])}`,
  );
  await bench.dwh.exec(`CREATE TABLE price (item INTEGER, since INTEGER, amount INTEGER);
    ${insert('price', [
      [1, 20, 11],
      [1, 1, 10],
      [2, 1, 20],
      [null, 1, 99],
    ])}`);
  await bench.source('src', 'sale');
  await bench.lookup('lkp', 'price', { conditions: [on('item', '=', 'item')], ...settings }, 'src');
  return bench;
}

for (const kind of DATABASES) {
  describe.skipIf(!kind.available)(`Lookup on ${kind.name}`, () => {
    const amounts = async (settings) => (await prices(kind, settings)).values('lkp', 'lkp_amount');

    test('first and last go by the order of the columns, and NULL matches NULL', async () => {
      expect(await amounts({ onMultiple: 'first' })).toEqual(['10', '20', '', '99', '10']);
      expect(await amounts({ onMultiple: 'last' })).toEqual(['11', '20', '', '99', '11']);
    });

    test('several matches are a bad row by default', async () => {
      const error = "lkp.item: '1' matches more than one row of price";
      expect(await amounts({})).toEqual([error, '20', '', '99', error]);
    });

    test('an inequality with the last match finds the price of the day', async () => {
      const conditions = [on('item', '=', 'item'), on('since', '<=', 'day')];
      expect(await amounts({ conditions, onMultiple: 'last' })).toEqual([
        '10',
        '20',
        '',
        '99',
        '11',
      ]);
    });

    test('a filter in either language narrows the table', async () => {
      const expected = ['11', '20', '', '99', '11'];
      expect(await amounts({ filter: 'lkp_amount > 10' })).toEqual(expected);
      expect(
        await amounts({
          filter: 'amount BETWEEN 11 AND 99 -- not the old one',
          nativeFilter: true,
        }),
      ).toEqual(expected);
    });

    test("a SQL override's own ORDER BY decides which match is first", async () => {
      const sql = 'SELECT item, amount FROM price ORDER BY amount DESC --';
      expect(await amounts({ sql, onMultiple: 'first' })).toEqual(['11', '20', '', '99', '11']);
    });

    test('a run fetches only the keys that arrive and the columns that are used', async () => {
      const bench = await prices(kind, { onMultiple: 'any' });
      await bench.dwh.exec('CREATE TABLE copy (item INTEGER, lkp_amount INTEGER)');
      await bench.target('tgt', 'copy', {}, 'lkp');
      const { sql } = (await bench.run()).queries.find(({ node }) => node === 'lkp');
      expect(sql).toMatch(
        /^SELECT "item", "amount"\n.*\nWHERE \(\("item" IN \(.*1.*2.*3.*\)\) OR \("item" IS NULL\)\)$/,
      );
    });
  });
}

test('a lookup with random conditions agrees with a row-by-row search', async () => {
  const bench = await Bench.on(SQLITE);
  await bench.src.exec('CREATE TABLE t (x INTEGER, y INTEGER)');
  await bench.dwh.exec('CREATE TABLE l (a INTEGER, b INTEGER, id INTEGER)');
  const value = fc.option(fc.integer({ min: 0, max: 3 }), { freq: 6 });
  const rows = fc.array(fc.tuple(value, value), { maxLength: 8 });
  const condition = fc.tuple(
    fc.nat(1),
    fc.constantFrom('=', '=', '=', '!=', '<', '<=', '>', '>='),
    fc.nat(1),
  );
  const compare = {
    '!=': (a, b) => a !== b,
    '<': (a, b) => a < b,
    '<=': (a, b) => a <= b,
    '>': (a, b) => a > b,
    '>=': (a, b) => a >= b,
  };
  const holds = (a, operator, b) =>
    operator === '=' ? a === b : a !== null && b !== null && compare[operator](a, b);

  const property = fc.asyncProperty(
    rows,
    rows,
    fc.array(condition, { minLength: 1, maxLength: 3 }),
    fc.constantFrom('first', 'last', 'error'),
    async (inputs, pairs, conditions, onMultiple) => {
      const table = pairs.map((pair, id) => [...pair, id]);
      await bench.src.exec(`DELETE FROM t; ${insert('t', inputs)}`);
      await bench.dwh.exec(`DELETE FROM l; ${insert('l', table)}`);
      bench.mapping = { ...bench.mapping, nodes: [], links: [] };
      await bench.source('src', 't');
      await bench.lookup(
        'lkp',
        'l',
        {
          onMultiple,
          conditions: conditions.map(([column, operator, input]) =>
            on('ab'[column], operator, 'xy'[input]),
          ),
        },
        'src',
      );

      const order = [...conditions.map(([column]) => column), 0, 1, 2];
      const sorted = table.toSorted((a, b) =>
        order.map((column) => (a[column] ?? 9) - (b[column] ?? 9)).find(Boolean),
      );
      const expected = inputs.map((input) => {
        const matches = sorted.filter((row) =>
          conditions.every(([column, operator, port]) => holds(row[column], operator, input[port])),
        );
        if (onMultiple === 'error' && matches.length > 1)
          return expect.stringContaining('matches more than one row');
        return String(matches.at(onMultiple === 'last' ? -1 : 0)?.[2] ?? '');
      });
      expect(await bench.values('lkp', 'lkp_id')).toEqual(expected);
    },
  );
  await fc.assert(property, { seed: 4, numRuns: IS_THOROUGH ? 80 : 40 });
});
