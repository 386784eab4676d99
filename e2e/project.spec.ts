import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import {
  openSqlite,
  rowloom,
  serveProject,
  temporaryFolder,
} from '../packages/testing/src/index.ts';
import { test } from './designer.ts';

const TAG = '<img src=x onerror=alert(1)>';

test.use({ viewport: { width: 1280, height: 720 } });

test('a newcomer has a type 2 load in 12 clicks, and tags in names stay text', async ({
  designer,
  page,
}) => {
  await page.goto('about:blank');
  await designer.server.stop();
  designer.project = temporaryFolder();
  await rowloom(designer.project, 'init');
  designer.server = await serveProject(
    designer.project,
    Number(new URL(designer.server.address).port),
  );
  const database = openSqlite(join(designer.project, 'crm.db'));
  await database.exec(`CREATE TABLE "${TAG}" (id INTEGER PRIMARY KEY, "${TAG}" TEXT);
    INSERT INTO "${TAG}" VALUES (1, '${TAG}'), (2, 'Rome')`);
  let clicks = 0;
  await page.exposeFunction('countClick', () => clicks++);
  await page.addInitScript(() => addEventListener('pointerdown', () => window.countClick(), true));
  const scripts = [];
  page.on('request', (request) => scripts.push(request.url()));
  await page.goto(designer.server.address);

  await page.getByRole('button', { name: 'Add a connection' }).click();
  await page.getByRole('dialog').getByText('SQLite').click();
  await page.getByLabel('File *').click();
  await page.keyboard.type('crm.db');
  await designer.button('Save').click();
  await designer.choose('Source table', TAG);
  await expect(page.getByRole('dialog').getByText('id', { exact: true }).first()).toBeVisible();
  await designer.expectAccessible();
  expect(scripts.filter((url) => /monaco/i.test(url))).toEqual([]);
  await designer.button('Create').click();
  await expect(designer.totals).toContainText('2 insert');
  await expect(designer.rows.first()).toContainText(TAG);
  await designer.run('Succeeded');
  expect(clicks).toBeGreaterThan(0);
  expect(clicks).toBeLessThanOrEqual(12);
  expect(await database.rows(`SELECT id, "${TAG}" FROM "dim_${TAG}" ORDER BY id`)).toEqual([
    ['1', TAG],
    ['2', 'Rome'],
  ]);
  await expect(page.getByRole('list', { name: 'Tables of crm' })).toContainText(TAG);
  await expect(page.locator('img[src="x"]')).toHaveCount(0);
  await database.close();

  await page
    .getByRole('navigation')
    .getByRole('link', { name: /^load_dim/ })
    .press('Delete');
  await page.getByRole('button', { name: 'Try the demo' }).click();
  await expect(page.getByRole('heading', { name: 'emp_type1' })).toBeVisible();
  await expect(designer.totals).toContainText('insert');
  expect(existsSync(designer.pathOf('crm', 'connections'))).toBe(true);
});

test('files are found, filed, renamed, copied and deleted, and have addresses', async ({
  designer,
  page,
}) => {
  const link = (name) => page.getByRole('navigation').getByRole('link', { name, exact: true });
  const answer = async (label, text) => {
    await designer.rename(label, text);
    await expect(page.getByRole('dialog')).toHaveCount(0);
  };
  const act = async (name, action) => {
    await designer.button(`Actions for ${name}`).click();
    await page.getByRole('menuitem', { name: action }).click();
  };
  await expect(link('emp_type1')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+P');
  await page.getByLabel('Name of the file').fill('type2 map');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/mappings\/emp_type2$/);
  const steps = await page.evaluate(() => history.length);
  await designer.select('exp_flags');
  await designer.tab('SQL').click();
  await expect(page).toHaveURL(/\?node=exp_flags&tab=sql$/);
  expect(await page.evaluate(() => history.length)).toBe(steps);
  await page.goto(`${page.url()}&${new URL(designer.server.address).searchParams}`);
  await expect(page.getByLabel('Name of the node')).toHaveValue('exp_flags');

  await designer.button('Add a folder of mappings').click();
  await answer('Name', 'HR/History');
  await designer.dropFiles({ 'stray.csv': 'id' }, designer.button('History'));
  await link('emp_type2').dragTo(designer.button('History'));
  await expect(page.locator('.folder-body .folder-body')).toHaveText('emp_type2');
  const { folders } = designer.saved('folders', '.');
  expect(folders.mapping.flatMap(({ names }) => names)).toEqual(['emp_type2']);
  await designer.rename('Name of the node', 'exp_marks');
  await link('emp_type2').press('F2');
  await answer('New name', 'staff');
  await expect(page).toHaveURL(/mappings\/staff\?node=exp_marks/);
  expect(designer.saved('wf_emp_type2', 'workflows').tasks[0].mapping).toBe('staff');
  expect((await rowloom(designer.project, 'rename', 'wf_emp_type2', 'wf_staff')).status).toBe(0);
  expect((await rowloom(designer.project, 'test')).status).toBe(0);

  await act('staff', 'Duplicate');
  await answer('Name of the copy', 'staff_2');
  await expect(page.locator('.folder-body .folder-body a')).toHaveText(['staff', 'staff_2']);
  await act('staff', 'Delete');
  await expect(page.getByRole('dialog')).toContainText('the workflow wf_staff');
  await designer.button('Cancel').click();
  await act('staff_2', 'Delete');
  await expect(link('staff_2')).toHaveCount(0);
  await page.getByRole('alert').filter({ hasText: 'Deleted' }).getByText('Undo').click();
  await expect(page.getByRole('heading', { name: 'staff_2' })).toBeVisible();

  await designer.button('HR').click();
  await page.goto(new URL('/nowhere', page.url()).href);
  await expect(page.getByText('No page has this address.')).toBeVisible();
  await expect(link('staff')).toHaveCount(0);
  await page.getByLabel('Search the files').fill('history 2');
  await page.keyboard.press('ArrowDown');
  await expect(link('staff_2')).toBeFocused();
});

test('an edit of a test outlasts the server', async ({ designer, page }) => {
  await designer.tab('Tests').click();
  await designer.choose('Part of the test', 'Given: EMP (2)');
  await designer.server.stop();
  await designer.rename('ENAME of row 1', 'GRACE');
  await expect(page.getByText('Your edits are kept in this browser.')).toBeVisible();
  designer.server = await serveProject(designer.project, Number(new URL(page.url()).port));
  await expect
    .poll(() => readFileSync(designer.pathOf('change_overwrites', 'tests'), 'utf8'))
    .toContain('GRACE');
});
