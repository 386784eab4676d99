import { expect } from '@playwright/test';
import { freePort, HAS_POSTGRES, openPostgres, rowloom } from '../packages/testing/src/index.ts';
import { test } from './designer.ts';

test.skip(!HAS_POSTGRES, 'PostgreSQL is not installed');

test('a run says where it was computed and where its time went, and an engine can be chosen', async ({
  designer,
  page,
}) => {
  const database = await openPostgres();
  await database.exec('CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1), (2)');
  await rowloom(designer.project, 'connection', 'add', 'pg', database.url);
  const tables = ['--source', 'pg:t', '--target', 'pg:copy', '--create-target'];
  await rowloom(designer.project, 'new', 'scd1', 'inside', ...tables);
  await designer.open('inside');
  await designer.run('2 inserted');
  await designer.tab('Last run').click();
  await expect(page.getByText('Computed inside the database.')).toBeVisible();
  await expect(designer.card('src_t').locator('.card-time')).toHaveAttribute('title', /read/);

  await designer.button('Choose what to run').click();
  await page.getByRole('menuitem', { name: 'Run with options…' }).click();
  await designer.choose('Engine', 'On Trino');
  await page.getByRole('dialog').getByRole('button', { name: 'Run' }).click();
  await expect(page.getByText('The project has no connection to Trino').first()).toBeVisible();

  await designer.button('New connection').click();
  await page.getByRole('radio', { name: 'Trino' }).click();
  const fields = {
    Name: 'cluster',
    Host: '127.0.0.1',
    Port: String(await freePort()),
    User: 'etl',
  };
  for (const [label, value] of Object.entries(fields))
    await page.getByLabel(`${label} *`, { exact: true }).fill(value);
  await designer.button('Test').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('127.0.0.1');
  await database.close();
});
