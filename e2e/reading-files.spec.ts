import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { test } from './designer.ts';

const ORDERS =
  'Orders\n\nid;zip;amount;placed;qty\n1;00123;1.234,50;03/04/2025;N/A\n2;04500;7,25;05/04/2025;5\n';

test('a file is dropped on the canvas, corrected, and loaded by the wizard', async ({
  designer,
  page,
}) => {
  const folder = join(designer.project, 'data/files');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'orders.csv'), 'older');
  writeFileSync(join(folder, 'rates.dat'), 'EUR 1.10\nNOK 0.09\n');
  await designer.create('mapping', 'orders');
  await page.getByRole('dialog').getByText('Empty canvas').click();
  await designer.button('Create').click();

  await designer.dropFiles({ 'a.csv': ORDERS, 'b.csv': ORDERS });
  await expect(page.getByText('Drop one file at a time.')).toBeVisible();
  await designer.dropFiles({ 'orders.csv': ORDERS });
  const replace = page.getByRole('checkbox', { name: /^Replace the orders.csv/ });
  await expect(replace).toBeVisible();
  await designer.button('Copy and add').click();
  expect(readFileSync(join(folder, 'orders.csv'), 'utf8')).toBe('older');
  await replace.check();
  await designer.button('Copy and add').click();
  await expect(page.getByRole('combobox', { name: 'Delimiter' })).toHaveValue('Semicolon');
  await expect(page.getByText("'03/04/2025' may be 2025-04-03 or 2025-03-04")).toBeVisible();
  await designer.choose('Date order', 'Day first');
  await designer.settings.getByText('More about the file').click();
  await designer.toggle("The file's name as a port");
  await designer.expectRows('zip amount placed file_name', [
    '00123 1234.50 2025-04-03 orders.csv',
    '04500 7.25 2025-04-05 orders.csv',
  ]);
  await designer.expectAccessible();
  await designer.rename('Type of id', 'string');
  await designer.settings.getByText('Date formats').click();
  await designer.rename('Format of placed', 'MM/DD/YYYY');
  await designer.rename('Text for NULL', 'N/A');
  await designer.expectRows('qty placed', ['NULL 2025-03-04', '5 2025-05-04']);
  await expect(page.getByLabel('Type of qty', { exact: true })).toHaveValue('bigint');
  await expect(page.getByLabel('Type of id', { exact: true })).toHaveValue('string');
  await designer.button('Propose the columns again').click();
  await designer.expectRows('placed', ['2025-04-03', '2025-04-05']);
  await expect(page.getByLabel('Type of id', { exact: true })).not.toHaveValue('string');

  await designer.button('files').click();
  await designer.drop('Tables of files', 'rates.dat', 200, 250);
  await page.getByRole('menuitem', { name: 'Source' }).click();
  await designer.expectRows('column1 column2', ['EUR 1.10', 'NOK 0.09']);
  await designer.rename('Width of column1', '2');
  await designer.expectRows('column1 column2', ['EU 1.10', 'NO 0.09']);
  await designer.tab('Table rows').click();
  await expect(designer.rows.first().getByText('EU', { exact: true })).toBeVisible();

  await designer.create('mapping', 'load_orders');
  await page.getByRole('dialog').getByText('Copy', { exact: true }).click();
  await designer.choose('Source connection', 'files');
  await designer.choose('Source file', 'orders.csv');
  await page.getByRole('dialog').getByRole('combobox', { name: 'Date order' }).click();
  await page.getByRole('option', { name: 'Month first' }).click();
  await designer.choose('Target connection', 'files');
  await expect(page.getByRole('combobox', { name: 'Target file' })).toHaveValue('orders_copy.csv');
  await designer.choose('Target connection', 'warehouse');
  await designer.button('Create').click();
  await expect(page.getByRole('heading', { name: 'load_orders', level: 1 })).toBeVisible();
  await designer.run('2 inserted');
  expect(await designer.database('warehouse').rows('SELECT zip, placed FROM orders_copy')).toEqual([
    ['00123', '2025-03-04'],
    ['04500', '2025-05-04'],
  ]);
});
