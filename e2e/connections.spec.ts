import { expect } from '@playwright/test';
import {
  HAS_POSTGRES,
  MARIADB,
  openPostgres,
  SERVER_PASSWORD,
  SERVER_USER,
} from '../packages/testing/src/index.ts';
import { test } from './designer.ts';

test.skip(!HAS_POSTGRES, 'PostgreSQL is not installed');

test('a PostgreSQL connection is added, tested, browsed, and loaded from a template', async ({
  designer,
  page,
}) => {
  const database = await openPostgres();
  await database.exec(`CREATE TABLE "<b>odd</b>" (id int); INSERT INTO "<b>odd</b>" VALUES (42)`);
  const { hostname, port, pathname } = new URL(database.url);
  const answers = [];
  page.on(
    'response',
    (response) => response.url().includes('/api/') && answers.push(response.text().catch(() => '')),
  );

  await designer.button('New connection').click();
  const fields = {
    Name: 'pg',
    Host: hostname,
    Port: port,
    Database: pathname.slice(1),
    User: SERVER_USER,
  };
  for (const [label, value] of Object.entries(fields))
    await page.getByLabel(`${label} *`, { exact: true }).fill(value);
  await page.getByLabel('Password', { exact: true }).fill('wrong');
  await designer.button('Test').click();
  await expect(page.getByRole('alert')).toContainText(
    'the server refused the password of user rowloom',
  );
  await page.getByLabel('Password', { exact: true }).fill(SERVER_PASSWORD);
  await designer.button('Test').click();
  await expect(page.getByRole('alert')).toContainText('It works, and has 1 table.');
  await designer.button('Save').click();

  await designer.button('<b>odd</b>').click();
  await expect(page.getByRole('dialog').locator('tr[data-row]')).toHaveText(['42']);
  await page.keyboard.press('Escape');

  await designer.button('New mapping').click();
  await page.getByLabel('Name *', { exact: true }).fill('to_postgres');
  await page.getByText('SCD type 2').click();
  await designer.choose('Source connection', 'hr');
  await designer.choose('Source table', 'EMP');
  await designer.choose('Target connection', 'pg');
  await page.getByRole('combobox', { name: 'Target table' }).fill('emp_history');
  await expect(page.getByRole('dialog')).toContainText('EMPNO');
  await designer.button('Create').click();
  await expect(page.getByRole('heading', { name: 'to_postgres' })).toBeVisible();
  await designer.run('14 inserted');

  expect(
    await database.rows('SELECT count(*), sum("SAL") FROM emp_history WHERE valid_to IS NULL'),
  ).toEqual([['14', '29025.00']]);
  expect((await Promise.all(answers)).join()).not.toContain(SERVER_PASSWORD);
  await database.close();
});

test('a MariaDB connection is tested and browsed, and an unproven connector says so', async ({
  designer,
  page,
}) => {
  test.skip(!MARIADB.available, 'MariaDB is not installed');
  const database = await MARIADB.open();
  await database.exec('CREATE TABLE t (n BIGINT); INSERT INTO t VALUES (9007199254740993)');
  const { hostname, port, pathname } = new URL(database.url);
  const warning = page.getByText('has not yet run against a real server');
  await designer.button('New connection').click();
  for (const [kind, usualPort] of Object.entries({ 'SQL Server': '1433', Oracle: '1521' })) {
    await page.getByRole('radio', { name: kind }).click();
    await expect(warning).toBeVisible();
    await expect(page.getByLabel('Port *')).toHaveValue(usualPort);
  }
  await page.getByRole('radio', { name: 'MySQL or MariaDB' }).click();
  await expect(warning).toBeHidden();
  const fields = { Name: 'my', Host: hostname, Port: port, Database: 'nowhere', User: SERVER_USER };
  for (const [label, value] of Object.entries(fields))
    await page.getByLabel(`${label} *`, { exact: true }).fill(value);
  await page.getByLabel('Password', { exact: true }).fill(SERVER_PASSWORD);
  await designer.button('Test').click();
  await expect(page.getByRole('alert')).toContainText('has no database nowhere');
  await designer.expectAccessible();
  await page.getByLabel('Database *').fill(pathname.slice(1));
  await designer.button('Save').click();
  await page
    .getByRole('list', { name: 'Tables of my' })
    .getByText('t', { exact: true })
    .first()
    .click();
  await expect(page.getByRole('dialog').locator('tr[data-row]')).toHaveText(['9007199254740993']);
  await database.close();
});
