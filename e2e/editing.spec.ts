import { readFileSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { serveProject } from '../packages/testing/src/index.ts';
import { test } from './designer.ts';

const describeAs = (page, text) => page.getByLabel('Description of the mapping').fill(text);

test('edits save themselves, and are undone and redone', async ({ designer, page }) => {
  const original = designer.saved('emp_type1');
  const saved = () => expect.poll(() => designer.saved('emp_type1'));
  await designer.select('exp_flags');
  await designer.rename('Name of lkp_SK', 'stored_key');
  await expect(designer.settings).toContainText('ISNULL(stored_key)');
  await designer.select('upd_update');
  const box = await designer.card('upd_update').boundingBox();
  await designer.drag(designer.card('upd_update'), { x: box.x, y: box.y + 120 });
  await page.keyboard.press('Delete');
  await expect(designer.count('rtr_changes.CHANGED>tgt_update')).toBeVisible();
  await saved().not.toHaveProperty('layout.upd_update');

  for (let step = 0; step < 3; step++) await page.keyboard.press('ControlOrMeta+Z');
  await expect(designer.button('Undo')).toBeDisabled();
  await saved().toEqual(original);
  await designer.button('Redo').click();
  await saved().toHaveProperty(
    'links',
    expect.arrayContaining([{ from: 'lkp_EMP_SCD1.lkp_SK', to: 'exp_flags.stored_key' }]),
  );
});

test('a wire that would make a cycle or mix two streams is refused, with the reason', async ({
  designer,
  page,
}) => {
  await expect(designer.totals).toBeVisible();
  await designer.wire('exp_flags', 'lkp_EMP_SCD1');
  await expect(page.getByText('That wire would make a cycle.')).toBeVisible();
  await designer.wire('rtr_changes.NEW', 'upd_update');
  await expect(page.getByText('do not pair up')).toBeVisible();
  await expect(designer.button('Undo')).toBeDisabled();
});

test('a change on disk is followed, and never overwritten unasked', async ({ designer, page }) => {
  const writeDescription = (description) =>
    writeFileSync(
      designer.pathOf('emp_type1'),
      JSON.stringify({ ...designer.saved('emp_type1'), description }),
    );
  writeDescription('from git');
  await expect(page.getByLabel('Description of the mapping')).toHaveValue('from git');

  await page.route(/project\.watch/, () => {});
  writeDescription('from an editor');
  await describeAs(page, 'mine');
  await expect(page.getByRole('alert')).toContainText('also changed outside this tab: description');
  expect(designer.saved('emp_type1').description).toBe('from an editor');
  await designer.button('Keep mine').click();
  await expect.poll(() => designer.saved('emp_type1').description).toBe('mine');
});

test('edits made while the server is down outlive the tab', async ({ designer, page }) => {
  const { address } = designer.server;
  await expect(designer.totals).toBeVisible();
  await designer.server.stop();
  await describeAs(page, 'offline');
  await expect(page.getByRole('alert')).toContainText('The Rowloom server does not answer');
  await designer.select('exp_flags');
  await expect(designer.settings.locator('.code-input textarea')).toHaveValue('ISNULL(lkp_SK)');
  await page.goto('about:blank');

  designer.server = await serveProject(designer.project, Number(new URL(address).port));
  await page.goto(address);
  await expect.poll(() => designer.saved('emp_type1').description).toBe('offline');
  await expect(designer.saveState).toHaveText('Saved');
});

test('a damaged file gives one message, and is left as it is', async ({ designer, page }) => {
  const damaged = readFileSync(designer.pathOf('emp_type2'), 'utf8').slice(0, 200);
  writeFileSync(designer.pathOf('emp_type2'), damaged);
  await designer.open('emp_type2');
  await expect(
    page.getByText(/^mappings\/emp_type2.json is damaged at line \d+, column \d+/),
  ).toBeVisible();
  expect(readFileSync(designer.pathOf('emp_type2'), 'utf8')).toBe(damaged);
});

test("a closed tab's unsaved edits come back, whatever another tab saved meanwhile", async ({
  designer,
  page,
  context,
}) => {
  const other = await context.newPage();
  await other.goto(designer.server.address);
  await expect(other.getByLabel('Totals', { exact: true })).toBeVisible();
  await other.route(/project\.watch/, () => {});
  await describeAs(page, 'first tab');
  await expect.poll(() => designer.saved('emp_type1').description).toBe('first tab');
  await describeAs(other, 'second tab');
  await expect(other.getByLabel('Save state')).toHaveText('Not saved');
  await other.close();

  await designer.run('14 inserted');
  await page.reload();
  await expect(page.getByLabel('Description of the mapping')).toHaveValue('second tab');
  await expect(page.getByRole('alert')).toContainText('also changed');
});

test('the preview warns of a truncate, and undo works straight after the switch', async ({
  designer,
  page,
}) => {
  await designer.select('tgt_insert');
  await page.getByRole('switch', { name: /^Truncate/ }).click();
  await expect(page.getByText('A run first deletes every row of EMP_SCD1.')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+Z');
  await expect(page.getByRole('switch', { name: /^Truncate/ })).not.toBeChecked();
});

test('a lookup can be built on a table that the mapping is yet to create', async ({
  designer,
  page,
}) => {
  await designer.select('tgt_insert');
  await page.getByRole('combobox', { name: 'Table', exact: true }).fill('EMP_NEW');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('option')).toHaveCount(0);
  await page.getByRole('switch', { name: /^Create the table/ }).click();
  await designer.dropNode('Lookup', 'planned', 300, 480);
  await designer.choose('Connection', 'warehouse');
  await designer.choose('Table', 'EMP_NEW');
  await expect(page.getByLabel('Name of lkp_DEPTNO')).toBeVisible();
  await designer.wire('src_EMP', 'planned');
  await expect(page.getByRole('table', { name: 'Preview of planned' })).toContainText('SMITH');
});
