import { expect } from '@playwright/test';
import { test } from './designer.ts';

const DEPT = `
  CREATE TABLE DEPT (DEPTNO INTEGER PRIMARY KEY, DNAME VARCHAR(14));
  INSERT INTO DEPT VALUES (10, 'ACCOUNTING'), (20, 'RESEARCH'), (30, 'SALES'), (40, 'OPERATIONS')`;

/** Opens an empty mapping, with more tables in hr, and gives that database. */
async function start(designer, tables) {
  const hr = designer.database('hr');
  await hr.exec(tables);
  await designer.create('mapping', 'combined');
  await designer.button('Create').click();
  await expect(designer.page.getByText('drag one of its tables here')).toBeVisible();
  await designer.button('hr').click();
  return hr;
}

/** Runs the rows of a node into a new table, and gives some of its columns. */
async function load(designer, from, columns, outcome) {
  await designer.dropNode('Target', 'tgt', 960, 250);
  await designer.choose('Connection', 'warehouse');
  await designer.page.getByRole('combobox', { name: 'Table', exact: true }).fill('RESULT');
  await designer.page.keyboard.press('Enter');
  await designer.wire(from, 'tgt');
  await designer.run(outcome);
  const rows = await designer.database('warehouse').rows(`SELECT ${columns} FROM RESULT`);
  return rows.map((row) => row.map(String).join(' '));
}

test('two tables are joined, totalled and sorted', async ({ designer, page }) => {
  await start(designer, DEPT);
  await designer.dropTable('hr', 'DEPT', 'Source', 'dept', 100, 150);
  await designer.dropTable('hr', 'EMP', 'Source', 'emp', 100, 350);

  await test.step('join, and swap the sides', async () => {
    await designer.dropNode('Joiner', 'jnr', 320, 250);
    await designer.wire('dept', 'jnr.detail');
    await designer.wire('emp', 'jnr');
    await expect(designer.count('emp>jnr.master')).toHaveText('14');
    await expect(designer.rows).toHaveCount(14);
    await page.getByLabel('Master outer: keeps every row of dept (detail)').check();
    await expect(designer.totals).toContainText('15 rows');
    await designer.button('Swap master and detail').click();
    await expect(page.getByLabel('Detail outer: keeps every row of dept (master)')).toBeChecked();
    await expect(designer.count('dept>jnr.master')).toHaveText('4');
    await expect(designer.totals).toContainText('15 rows');
  });

  await test.step('total each department', async () => {
    await designer.dropNode('Aggregator', 'agg', 540, 250);
    await designer.wire('jnr', 'agg');
    await designer.pick('Ports to group by', ['DNAME']);
    await designer.choose('Port to aggregate', 'SAL');
    await expect(page.getByLabel('Values on sample rows')).toContainText('RESEARCH10875.00');
    await designer.choose('Aggregate to add', 'COUNT');
    await designer.choose('Port to aggregate', 'EMPNO');
    await designer.type('Expression of COUNT_EMPNO', 'MEDI');
    await page.keyboard.press('Control+Space');
    await expect(page.getByRole('option', { name: /^MEDIAN/ })).toBeVisible();
    await page.keyboard.press('Escape');
    await designer.type('Expression of COUNT_EMPNO', 'COUNT(EMPNO, SAL > 1000)');
  });

  await test.step('sort by the total', async () => {
    await designer.dropNode('Sorter', 'srt', 750, 250);
    await designer.wire('agg', 'srt');
    await designer.choose('Add a key', 'SUM_SAL');
    await page.getByLabel('Direction of key 1').getByText('Desc').click();
    await designer.expectRows('DNAME', ['OPERATIONS', 'RESEARCH', 'SALES', 'ACCOUNTING']);
    await designer.toggle('NULL is lowest');
    await designer.expectRows('DNAME', ['RESEARCH', 'SALES', 'ACCOUNTING', 'OPERATIONS']);
  });

  expect(await load(designer, 'srt', 'DNAME, SUM_SAL, COUNT_EMPNO', '4 inserted')).toEqual([
    'RESEARCH 10875.00 4',
    'SALES 9400.00 5',
    'ACCOUNTING 8750.00 3',
    'OPERATIONS null 0',
  ]);
});

test('streams are united, made distinct and normalized', async ({ designer, page }) => {
  await start(
    designer,
    `CREATE TABLE EAST (SHOP TEXT, SALES_1 INTEGER, SALES_2 INTEGER);
     CREATE TABLE WEST (STORE TEXT, SALES_1 INTEGER, SALES_2 INTEGER);
     INSERT INTO EAST VALUES ('Pune', 1, 2);
     INSERT INTO WEST VALUES ('Goa', 3, 4)`,
  );
  await designer.dropTable('hr', 'EAST', 'Source', 'east', 100, 150);
  await designer.dropTable('hr', 'WEST', 'Source', 'west', 100, 350);

  await test.step('unite, and link the port that a group lacks', async () => {
    await designer.dropNode('Union', 'un', 320, 250);
    for (const from of ['east', 'west', 'east']) await designer.wire(from, 'un');
    await designer.expectRows('SHOP SALES_1', ['Pune 1', 'NULL 3', 'Pune 1']);
    await expect(page.getByRole('region', { name: 'Groups' })).toContainText('Lacks SHOP');
    await designer.rename('Name of IN2', 'WESTERN');
    await designer.button('Map the ports from west to WESTERN').click();
    await designer.choose('Link to SHOP', 'STORE');
    await designer.select('un');
    await designer.expectRows('SHOP SALES_1', ['Pune 1', 'Goa 3', 'Pune 1']);
  });

  await test.step('delete the wire of one group, and bring it back', async () => {
    await designer.button('Input IN3 of un').click();
    await page.keyboard.press('Delete');
    await expect(page.getByLabel('Wire from east to un.IN3')).toHaveCount(0);
    await expect(page.getByLabel('Wire from east to un.IN1')).toHaveCount(1);
    await designer.button('Undo').click();
  });

  await designer.dropNode('Sorter', 'srt', 540, 250);
  await designer.wire('un', 'srt');
  await designer.toggle('Distinct');
  await designer.dropNode('Normalizer', 'nrm', 750, 250);
  await designer.wire('srt', 'nrm');
  await designer.expectRows('SHOP SALES', ['Goa 3', 'Goa 4', 'Pune 1', 'Pune 2']);
  await designer.button('Remove SALES').click();
  await designer.button('Add field').click();
  await designer.pick('Occurrences of field', ['SALES_2', 'SALES_1']);
  await designer.rename('Name of field', 'SOLD');
  expect(await load(designer, 'nrm', 'SHOP, SOLD, GCID_SOLD, GK_SOLD', '4 inserted')).toEqual([
    'Goa 4 1 1',
    'Goa 3 2 1',
    'Pune 2 1 2',
    'Pune 1 2 2',
  ]);
});

test('a lookup returns all matches, or sees the rows before', async ({ designer, page }) => {
  await start(
    designer,
    `CREATE TABLE ARRIVALS (CODE TEXT, CITY TEXT);
     CREATE TABLE DIM (SK INTEGER PRIMARY KEY, CODE TEXT, CITY TEXT);
     INSERT INTO ARRIVALS VALUES ('a', 'Oslo'), ('b', 'Rome'), ('b', 'Bern'), ('b', NULL);
     INSERT INTO DIM VALUES (6, 'a', 'Oslo'), (7, 'a', 'Lima')`,
  );
  await designer.dropTable('hr', 'ARRIVALS', 'Source', 'src', 100, 250);
  await designer.dropTable('hr', 'DIM', 'Lookup', 'lkp', 400, 250);
  await designer.wire('src', 'lkp');
  await designer.button('Add condition').click();
  await designer.choose('Column of condition 1', 'lkp_CODE');
  await designer.choose('Input of condition 1', 'CODE');
  await designer.choose('When several rows match', 'Return all matches');
  await designer.choose('In ascending order of', 'lkp_CITY');
  await designer.expectRows('CODE lkp_SK', ['a 7', 'a 6', 'b NULL', 'b NULL', 'b NULL']);

  await designer.choose('When several rows match', 'Use the last');
  await designer.toggle('Dynamic');
  const shown = 'lkp_SK lkp_CITY NewLookupRow';
  await designer.expectRows(shown, ['6 Oslo 0', '8 Rome 1', '8 Bern 2', '8 NULL 2']);
  await page.getByLabel('Ignore NULL: lkp_CITY').check();
  await designer.expectRows(shown, ['6 Oslo 0', '8 Rome 1', '8 Bern 2', '8 Bern 0']);
  await designer.type('Update condition', 'CITY > lkp_CITY');
  expect(await load(designer, 'lkp', 'lkp_SK, lkp_CITY, NewLookupRow', '4 inserted')).toEqual([
    '6 Oslo 0',
    '8 Rome 1',
    '8 Rome 0',
    '8 Rome 0',
  ]);
});

test('a query over two inputs gives its columns, and shows its mistakes', async ({
  designer,
  page,
}) => {
  await start(designer, DEPT);
  await designer.dropTable('hr', 'DEPT', 'Source', 'dept', 100, 150);
  await designer.dropTable('hr', 'EMP', 'Source', 'emp', 100, 350);
  await designer.dropNode('SQL', 'query', 400, 250);
  for (const from of ['dept', 'emp']) await designer.wire(from, 'query');
  await designer.rename('Name of input2', 'emp');
  const read = async (columns) => {
    await designer.type(
      'SQL query',
      `SELECT ${columns} FROM input NATURAL JOIN emp GROUP BY 1 ORDER BY 1`,
    );
    await designer.button("Read the query's columns").click();
  };
  await read('DNAME, max(PAY) AS top');
  await expect(page.getByRole('region', { name: 'Query' })).toContainText('"PAY" not found');
  await read('DNAME, max(SAL) AS top');
  await designer.expectRows('DNAME top', [
    'ACCOUNTING 5000.00',
    'RESEARCH 3000.00',
    'SALES 2850.00',
  ]);
  expect(await load(designer, 'query', '*', '3 inserted')).toEqual([
    'ACCOUNTING 5000',
    'RESEARCH 3000',
    'SALES 2850',
  ]);

  await designer.select('query');
  await read('DNAME, count(*) AS staff');
  await designer.expectRows('DNAME staff', ['ACCOUNTING 3', 'RESEARCH 5', 'SALES 6']);
  await expect
    .poll(() => designer.saved('combined').links.filter(({ from }) => from.startsWith('query.')))
    .toEqual([{ from: 'query.DNAME', to: 'tgt.DNAME' }]);
});
