import { expect } from '@playwright/test';
import { PASSWORD, Visitor } from '../packages/testing/src/index.ts';
import { Designer, faultsOf, test } from './designer.ts';

test.use({ serverOptions: ['--sign-in'] });

async function signIn(page, name, button = 'Sign in', password = PASSWORD) {
  await page.getByLabel('Name').fill(name);
  await page.getByLabel(/^Password/).fill(password);
  await page.getByRole('button', { name: button }).click();
}

async function fromMenu(page, item) {
  await page.getByRole('button', { name: /^Account of/ }).click();
  await page.getByRole('menuitem', { name: item }).click();
}

test('the first administrator adds a user and a token, and the user has just their role', async ({
  designer,
  page,
}) => {
  await expect(page).toHaveTitle('Set up Rowloom');
  await designer.expectAccessible();
  await signIn(page, 'admin', 'Make the administrator');
  await expect(designer.totals).toBeVisible();
  await fromMenu(page, 'Users');
  await designer.button('New user').click();
  await page.getByLabel('Name *').fill('guest');
  await page.getByLabel('First password').fill(PASSWORD);
  await designer.button('Add').click();
  await expect(page.getByRole('combobox', { name: 'Role of guest' })).toHaveValue('viewer');

  await fromMenu(page, 'API tokens');
  await designer.create('token', 'cron');
  await designer.button('Create').click();
  const authorization = `Bearer ${await page.getByLabel('Token', { exact: true }).inputValue()}`;
  await designer.button('Done').click();
  const program = new Visitor(new URL(page.url()).port, { authorization });
  const start = () => program.send('POST', '/v1/runs?wait=60', { name: 'emp_type1' });
  expect((await start()).body.inserted).toBe(14);
  await designer.button('Revoke').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Revoke' }).click();
  await expect(page.getByText('With a token, a scheduler')).toBeVisible();
  expect((await start()).status).toBe(401);

  await fromMenu(page, 'Audit log');
  await expect(page.getByRole('row')).toHaveCount(7);
  await page.getByLabel('Search', { exact: true }).fill('ran cron');
  await expect(page.getByRole('row')).toHaveText([
    /When/,
    /admin \(token cron\)ran mapping emp_type1API/,
  ]);
  await designer.expectAccessible();

  await fromMenu(page, 'Sign out');
  await signIn(page, 'guest', 'Sign in', 'not the password');
  await expect(page.getByRole('alert')).toHaveText('The name or the password is wrong.');
  await signIn(page, 'guest');
  await expect(designer.totals).toBeVisible();
  await expect(page.getByText('Read only')).toBeVisible();
  for (const name of ['Run', 'New mapping', 'New connection'])
    await expect(designer.button(name)).toHaveCount(0);
  const before = designer.saved('emp_type1');
  await designer.select('exp_flags');
  await page.keyboard.press('Delete');
  await expect(page.getByLabel('Name of the node')).not.toBeEditable();
  await expect(designer.settings.getByRole('button', { name: /^(Remove|Give) / })).toHaveCount(0);
  await designer.card('exp_flags').click({ button: 'right' });
  const items = page.getByRole('menuitem');
  await expect(items.filter({ hasText: 'Show or hide ports' })).toBeVisible();
  await expect(items.filter({ hasText: /Delete|Cut|Wire to/ })).toHaveCount(0);
  await page.keyboard.press('Escape');
  await page.getByLabel('Description', { exact: true }).fill('mine');
  await expect(page.getByText('Only a designer may edit.')).toBeVisible();
  await expect(designer.card('exp_flags')).toBeVisible();
  expect(designer.saved('emp_type1')).toEqual(before);
});

test('two people edit one mapping, are told, and lose nothing', async ({
  designer,
  page,
  browser,
}) => {
  const { address } = designer.server;
  const { origin } = new URL(address);
  const admin = await Visitor.setUp(address);
  for (const name of ['first', 'second'])
    await admin.call('users.add', { name, role: 'designer', password: PASSWORD });
  const otherPage = await browser.newPage();
  const [other, faults] = [new Designer(otherPage), faultsOf(otherPage, origin)];
  for (const [one, name] of [
    [page, 'first'],
    [otherPage, 'second'],
  ]) {
    await one.goto(origin);
    await signIn(one, name);
  }
  const description = (one) => one.getByLabel('Description of the mapping');
  const saved = (name = 'emp_type1') => expect.poll(() => designer.saved(name));
  await expect(page.getByText('second is here too')).toBeVisible();

  // The second hears of no change before saving.
  await otherPage.route(/project\.watch/, (route) => route.abort());
  await description(page).fill('by the first');
  await saved().toHaveProperty('description', 'by the first');
  await other.select('upd_update');
  await other.rename('Name of the node', 'upd_changed');
  await saved().toMatchObject({ description: 'by the first', layout: { upd_changed: {} } });
  await expect(designer.card('upd_changed')).toBeVisible();
  await expect(page.getByText('second is editing too')).toBeVisible();

  await designer.button('Undo').click();
  await saved().not.toHaveProperty('description', 'by the first');
  await saved().toHaveProperty('layout.upd_changed');
  await description(page).fill('mine');
  await saved().toHaveProperty('description', 'mine');
  await other.clickCanvas();
  await description(otherPage).fill('no, mine');
  await expect(other.saveState).toHaveText('Not saved');
  await otherPage.unrouteAll();
  await expect(otherPage.getByText('also changed by first: description')).toBeVisible();
  await other.button('Keep mine').click();
  await expect(
    page.getByText('emp_type1 was changed by second, where you had edited it'),
  ).toBeVisible();

  // A session that ends loses no edit either.
  await admin.call('users.setPassword', { name: 'first', password: PASSWORD });
  await designer.button('Undo').click();
  await expect(page).toHaveTitle('Sign in to Rowloom');
  await otherPage.route(/project\.watch/, (route) => route.abort());
  await signIn(page, 'first');
  await saved().toHaveProperty('description', 'mine');
  await description(otherPage).fill('a third');
  await other.button('Keep both').click();
  await other.button('Save the copy').click();
  await expect(description(otherPage)).toHaveValue('mine');
  await saved('emp_type1_mine').toHaveProperty('description', 'a third');

  // An edit that is yet to be saved follows its file to a new name.
  await otherPage.route(/mappings\.save/, (route) => route.abort());
  await description(otherPage).fill('under way');
  await expect(other.saveState).toHaveText('Not saved');
  await admin.call('explorer.rename', { kind: 'mapping', from: 'emp_type1', to: 'moved' });
  await otherPage.unrouteAll();
  await expect(otherPage.getByText('admin has renamed emp_type1 to moved.').first()).toBeVisible();
  await saved('moved').toHaveProperty('description', 'under way');
  await otherPage.close();
  expect(faults).toEqual([]);
});
