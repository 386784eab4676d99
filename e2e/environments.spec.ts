import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { rowloom } from '../packages/testing/src/index.ts';
import { test } from './designer.ts';

test('a file is designed in development, and written in a protected production', async ({
  designer,
  page,
  context,
}) => {
  const { project } = designer;
  const badgeOf = (tab) => tab.getByRole('button', { name: /^Environment: / });
  await rowloom(project, 'connection', 'add', 'out', `file:${join(project, 'tried')}`);
  await rowloom(project, 'new', 'copy', 'm', '--source', 'hr:emp', '--target', 'out:emp.csv');
  await designer.goTo('/mappings/m');
  await designer.select('tgt_emp_csv');
  await expect(badgeOf(page)).toBeHidden();
  const lines = page.getByRole('region', { name: 'First lines' });
  await expect(lines).toContainText('7369,SMITH,CLERK,7902,1980-12-17,800.00');
  await designer.choose('Delimiter', 'Semicolon');
  await designer.choose('Decimal mark', 'Comma: 0,5');
  await designer.rename('Date format', 'DD.MM.YYYY');
  const smith = '7369;SMITH;CLERK;7902;17.12.1980;800,00';
  await expect(lines).toContainText(smith);
  await designer.choose('Format', 'Fixed width');
  await designer.rename('Width of ENAME', '5');
  await expect(lines).toContainText('is wider than the 5 characters of its field');
  await designer.expectAccessible();
  await designer.choose('Format', 'Delimited');

  await designer.button('Connections and environments').click();
  await designer.button('New environment').click();
  await designer.button('Add').click();
  await designer.button('Share hr of development with production').click();
  const unset = await context.newPage();
  await unset.goto(new URL('/mappings/m?env=production', page.url()).href);
  await unset.locator('[data-id="tgt_emp_csv"] .card-head').click();
  await expect(unset.getByRole('combobox', { name: 'Delimiter' })).toBeVisible();
  await unset.close();
  await designer.button('Set up out in production').click();
  await page.getByRole('textbox', { name: 'Folder' }).fill('live');
  await designer.button('Save').click();
  await expect(page.getByRole('row', { name: /^out/ })).toContainText('live');
  const other = await context.newPage();
  await other.goto(page.url());
  await badgeOf(page).click();
  await page.getByRole('menuitem', { name: 'production' }).click();
  await expect(badgeOf(page)).toHaveText('production · protected');
  await expect(page.getByRole('row', { name: /^out/ })).toContainText('live');
  await designer.expectAccessible();
  await other.reload();
  await expect(badgeOf(other)).toHaveText('development');
  await other.close();

  await designer.open('m');
  await page.emulateMedia({ colorScheme: 'dark' });
  await designer.button('Run').click();
  const question = page.getByRole('dialog', { name: 'Run m in production?' });
  await expect(question).toBeVisible();
  await question.getByRole('button', { name: 'Cancel' }).click();
  expect(existsSync(join(project, 'live'))).toBe(false);
  await designer.button('Run').click();
  await designer.run('Succeeded', designer.button('Write in production'));
  expect(readFileSync(join(project, 'live/emp.csv'), 'utf8')).toContain(smith);
  expect(existsSync(join(project, 'tried'))).toBe(false);

  await designer.dropFiles({ 'new.csv': 'id\n1\n' });
  await designer.button('Copy and add').click();
  await expect(page.getByRole('dialog', { name: 'Add new.csv in production?' })).toBeVisible();
  expect(existsSync(join(project, 'live/new.csv'))).toBe(false);
  await designer.button('Write in production').click();
  await designer.expectRows('id', ['1']);

  const link = page.getByRole('navigation').getByRole('link', { name: 'm', exact: true });
  await expect(link).toHaveAttribute('href', '/mappings/m?env=production');
  await designer.create('workflow', 'nightly');
  await designer.button('Create').click();
  await designer.toggle('Run on a schedule');
  await expect(page.getByText('This server will not run it')).toBeVisible();
  await expect
    .poll(() => designer.saved('nightly', 'workflows').schedule?.environments)
    .toEqual(['production']);

  mkdirSync(join(project, 'parameters'), { recursive: true });
  for (const value of ['project', 'environment.production']) {
    const set = { formatVersion: 1, parameters: [{ name: 'WHO', type: 'string', value }] };
    writeFileSync(designer.pathOf(value, 'parameters'), JSON.stringify(set));
  }
  await designer.goTo('/parameters');
  await expect(page.getByText('from the environment production')).toBeVisible();
});

test('an environment is protected, and its removal then says so', async ({ designer, page }) => {
  await rowloom(designer.project, 'environment', 'add', 'production');
  await designer.goTo('/environments');
  const menu = page.getByRole('button', { name: /environment production/ });
  await menu.click();
  await page.getByRole('menuitem', { name: 'Protect' }).click();
  await expect(page.getByRole('columnheader', { name: /production/ })).toContainText('protected');
  await menu.click();
  await page.getByRole('menuitem', { name: 'Remove' }).click();
  await expect(page.getByRole('dialog')).toContainText('production is protected.');
  await designer.button('Remove').click();
  await expect(menu).toBeHidden();
  expect(existsSync(designer.pathOf('production', 'environments'))).toBe(false);
});
