import { expect } from '@playwright/test';
import { parseConnectionUrl } from '../packages/mapping/src/index.ts';
import { HAS_POSTGRES, openPostgres, SERVER_PASSWORD } from '../packages/testing/src/index.ts';
import { test } from './designer.ts';

test.skip(!HAS_POSTGRES, 'PostgreSQL is not installed');

test('joined tables, a later stage with an update override, and a procedure are set up and run', async ({
  designer,
  page,
}) => {
  const database = await openPostgres();
  await database.exec(`
    CREATE TABLE item (id int PRIMARY KEY, name text NOT NULL, price int);
    CREATE TABLE sale (id int PRIMARY KEY, item int REFERENCES item, qty int);
    CREATE TABLE stock (name text PRIMARY KEY, qty int DEFAULT 100);
    CREATE TABLE sold (name text, qty int); CREATE TABLE log (what text, total bigint);
    INSERT INTO item VALUES (1, 'nut', 2), (2, 'bolt', 3);
    INSERT INTO sale VALUES (1, 1, 5), (2, 2, 7), (3, 1, 10), (4, NULL, 1);
    CREATE PROCEDURE take_stock(what text) LANGUAGE sql AS 'INSERT INTO log SELECT what, sum(qty) FROM stock'`);
  const settings = parseConnectionUrl(database.url);
  await designer.button('New connection').click();
  for (const [label, value] of Object.entries({
    Name: 'pg',
    Host: settings.host,
    Port: settings.port,
    Database: settings.database,
    User: settings.user,
  }))
    await page.getByLabel(`${label} *`, { exact: true }).fill(String(value));
  await page.getByLabel('Password', { exact: true }).fill(SERVER_PASSWORD);
  await designer.button('Save').click();
  await expect(page.getByRole('list', { name: 'Tables of pg' })).toBeVisible();
  await designer.create('mapping', 'stocktaking');
  await designer.button('Create').click();
  await expect(page.getByText('drag one of its tables here')).toBeVisible();

  await test.step('fill the stock first', async () => {
    await designer.dropTable('pg', 'item', 'Source', 'items', 120, 70);
    await designer.dropTable('pg', 'stock', 'Target', 'opening', 450, 70);
    await designer.wire('items', 'opening');
  });

  await test.step('join the sales to their items', async () => {
    await designer.dropTable('pg', 'sale', 'Source', 'sales', 120, 200);
    await designer.choose('Join a table', 'public.item');
    await expect(page.getByRole('combobox', { name: 'Earlier column 1 for item' })).toHaveValue(
      'item',
    );
    await expect(page.getByRole('combobox', { name: 'Column 1 of item' })).toHaveValue('item_id');
    await expect(designer.rows).toHaveCount(3);
    await designer.choose('Rows kept by item', 'Also rows with no match in item');
    await expect(designer.rows).toHaveCount(4);
    await expect(designer.button('Dismiss')).toHaveCount(0);
    await expect(page.getByRole('combobox', { name: 'Join a table' })).toHaveValue('');
    await designer.button('Remove pair 1 of item').click();
    await expect(designer.settings).toContainText('Pair a column of item');
    await designer.choose('Rows kept by item', 'Only rows with a match in item');
    await designer.button('Add pair').click();
    await designer.choose('Earlier column 1 for item', 'item');
    await designer.choose('Column 1 of item', 'item_id');
    await designer.rename('Name of the table item', 'goods');
    await designer.button('Refresh the columns from the database').click();
    await expect(designer.rows).toHaveCount(3);
  });

  await test.step('take them off the stock in a later stage', async () => {
    await designer.dropTable('pg', 'stock', 'Target', 'taking', 450, 180);
    await designer.dropTable('pg', 'sold', 'Target', 'listing', 450, 290);
    for (const target of ['taking', 'listing']) await designer.wire('sales', target);
    await designer.select('taking');
    await designer.rename('Load order', '2');
    await expect(designer.card('listing')).toContainText('order 2');
    await expect(designer.card('opening')).not.toContainText('order');
    await designer.page.keyboard.press('ControlOrMeta+Z');
    await expect(designer.card('listing')).not.toContainText('order');
    await designer.rename('Load order', '2');
    await designer.settings.getByText('Update override', { exact: true }).click();
    await designer.button('Start from the usual UPDATE').click();
    await expect(designer.settings).toContainText('the update override is never used');
    await designer.button('Treat rows as updates').click();
    await designer.type(
      'Update override',
      'UPDATE stock SET qty = qty - :TU.qtx WHERE name = :TU.name',
    );
    await expect(designer.settings).toContainText(
      ':TU.qtx is not a port of this target. Did you mean qty?',
    );
    await designer.type(
      'Update override',
      'UPDATE stock SET qty = qty - :TU.qty WHERE name = :TU.name',
    );
  });

  await test.step('call a procedure afterwards', async () => {
    await designer.dropNode('Stored Procedure', 'closing', 720, 180);
    await designer.choose('Connection', 'hr');
    await expect(designer.settings).toContainText('SQLite has no stored procedures');
    await designer.choose('Connection', 'pg');
    await designer.choose('Procedure or function', 'public.take_stock');
    await expect(designer.settings).toContainText('what text');
    await designer.type('Arguments', "'closing'");
    await designer.choose('When to call it', 'After the targets are written');
  });

  await designer.run('Succeeded');
  expect(await database.rows('SELECT * FROM stock ORDER BY 1')).toEqual([
    ['bolt', '93'],
    ['nut', '85'],
  ]);
  expect(await database.rows('SELECT * FROM log')).toEqual([['closing', '178']]);
  await database.close();
});
