import { writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { rowloom } from '../packages/testing/src/index.ts';
import { test } from './designer.ts';

test('a watermark is seen, edited, backfilled and cleared, and a load type is switched', async ({
  designer,
  page,
}) => {
  await rowloom(designer.project, 'run', 'wf_sales');
  const warehouse = designer.database('warehouse');
  const dialog = page.getByRole('dialog');
  const watermark = designer.button('Watermark sales').first();
  await designer.open('Incremental loads');
  await expect(watermark).toHaveText('2024-05-05 07:50:00');

  await watermark.click();
  await dialog.getByRole('textbox', { name: 'Value' }).fill('soon');
  await designer.button('Save').click();
  await expect(dialog).toContainText('soon is not a value of timestamp');
  await dialog.getByRole('textbox', { name: 'Value' }).fill('2024-05-03');
  await designer.button('Save').click();
  await expect(watermark).toHaveText('2024-05-03 00:00:00');

  await warehouse.exec('DELETE FROM DW_SALES; DELETE FROM DM_SALES');
  await watermark.click();
  await expect(dialog.getByRole('row')).toHaveText([
    /by hand/,
    /none → 2024-05-05 07:50:00by a run/,
  ]);
  await dialog.getByLabel('To', { exact: true }).fill('2024-05-01');
  await designer.run(/^Succeeded.*backfill/, designer.button('Backfill'));
  const firstDay = "SELECT ID FROM SALES_MVT WHERE MVT_CREATED_DT < '2024-05-02' ORDER BY ID";
  const expected = await designer.database('erp').rows(firstDay);
  expect(expected).not.toEqual([]);
  expect(await warehouse.rows('SELECT ID FROM DM_SALES ORDER BY ID')).toEqual(expected);

  await designer.open('Incremental loads');
  await expect(watermark).toHaveText('2024-05-03 00:00:00');
  await watermark.click();
  await designer.button('Clear').click();
  await expect(watermark).toHaveText('none yet');

  await designer.choose('Load type of SALES_MVT in sales_1_stage', 'Conditional');
  await designer.rename('Condition of SALES_MVT in sales_1_stage', "REGON = 'US'");
  await expect(page.getByRole('alert')).toContainText('REGION');
  await designer.rename('Condition of SALES_MVT in sales_1_stage', "REGION = 'US'");
  await expect(page.getByRole('alert')).toBeHidden();
  await designer.open('sales_1_stage');
  await expect(designer.rows).toHaveText([/2HeddleUS/, /4BobbinUS/]);
});

test('a hand-written filter shows its SQL, and gives way to a watermark', async ({
  designer,
  page,
}) => {
  await designer.open('india_last_run');
  await designer.tab('SQL').click();
  await expect(page.getByRole('tabpanel')).toContainText(
    /FROM "EMP"\s+WHERE.*1970-01-01 05:30:00/s,
  );
  await designer.select('src_EMP');
  await designer.settings.getByRole('button', { name: 'Use a watermark', exact: true }).click();
  await expect(page.getByRole('combobox', { name: 'Changed at' })).toHaveValue('MODIFIED_DATE');
  await expect(designer.settings).toContainText('Each run reads from 3,600 s before');
});

test('a template loads incrementally by a chosen column', async ({ designer, page }) => {
  await designer.create('mapping', 'new_sales');
  await page.getByText('Append', { exact: true }).click();
  await designer.choose('Source connection', 'erp');
  await designer.choose('Source table', 'SALES_MVT');
  await designer.choose('Target connection', 'warehouse');
  await page.getByRole('combobox', { name: 'Target table' }).fill('NEW_SALES');
  await designer.button('Next').click();
  await designer.choose('Load incrementally by', 'MVT_CREATED_DT');
  await designer.button('Create').click();
  await expect(designer.totals).toContainText('6 insert');
  await designer.run('6 inserted');
  await designer.nextDay();
  await designer.run(/2 inserted.*3 rows read/);
});

test('selected nodes become a mapplet, which is previewed and changes the mapping', async ({
  designer,
  page,
}) => {
  await designer.select('lkp_EMP_SCD1');
  await designer
    .card('exp_flags')
    .locator('.card-head')
    .click({ modifiers: ['ControlOrMeta'] });
  await designer.button('Extract as mapplet').click();
  await page.getByLabel('Name *', { exact: true }).fill('flags');
  await designer.button('Extract').click();
  await expect(designer.card('exp_flags')).toBeHidden();
  await designer.run('14 inserted');

  await designer.open('flags');
  await designer.select('exp_flags');
  await expect(page.getByRole('tabpanel')).toContainText('the rows that it gets in emp_type1');
  await expect(designer.totals).toContainText('14 not written');
  await designer.type('Expression of is_new', 'EMPNO = 7369');
  await expect(designer.totals).toContainText('1 insert');
  await designer.open('emp_type1');
  await expect(designer.totals).toContainText('1 insert');
});

test('a load type that the mapping cannot follow says so where it is chosen', async ({
  designer,
  page,
}) => {
  await designer.open('Incremental loads');
  await designer.choose('Load type of EMP in india_last_run', 'Incremental');
  await designer.choose('Date column of EMP in india_last_run', 'MODIFIED_DATE');
  await expect(page.getByRole('alert')).toContainText(/cannot run.*inserted twice/);
});

test("a mapping's run options show the saved value of a variable", async ({ designer, page }) => {
  await rowloom(designer.project, 'run', 'wf_india');
  await designer.open('india_variable');
  await expect(designer.settings).toContainText('Now 2024-05-06');
  await designer.button('Choose what to run').click();
  await page.getByRole('menuitem', { name: 'Run with options…' }).click();
  const field = page.getByRole('dialog').getByLabel('Value of $$MaxDate');
  await expect(field).toHaveAttribute('placeholder', /^2024-05-06/);
});

test('a backfill with a bad bound is refused in its dialog, and is no run', async ({
  designer,
  page,
}) => {
  await designer.open('Incremental loads');
  await designer.button('Watermark sales').first().click();
  await page.getByLabel('From', { exact: true }).fill('nonsense');
  await designer.button('Backfill').click();
  await expect(page.getByRole('dialog')).toContainText('From is nonsense, which is not a time');
  await page.keyboard.press('Escape');
  await designer.open('Run history');
  await expect(page.getByText('Nothing has run yet')).toBeVisible();
});

test('an entity that a filter narrows is not listed as a full load', async ({ designer, page }) => {
  await designer.open('Incremental loads');
  const typeOf = (entity) =>
    page.getByRole('combobox', { name: new RegExp(`^Load type of .*${entity}$`) });
  for (const [entity, cause] of [
    ['EMP in india_last_run', 'by $LastRunTime'],
    ['EMP in india_variable', 'by the variable $$MaxDate'],
    ['in pa_event', 'by the task pa_event'],
  ]) {
    const field = typeOf(entity);
    await expect(field).toHaveValue('Filtered');
    await expect(page.getByRole('cell').filter({ has: field })).toContainText(cause);
  }
  await expect(typeOf('EMP in emp_type1')).toHaveValue('Full');
});

test('a sequence goes back only at a second click', async ({ designer, page }) => {
  const mapping = designer.saved('emp_type2');
  mapping.nodes.find(({ kind }) => kind === 'sequence').shared = 'ids';
  writeFileSync(designer.pathOf('emp_type2'), JSON.stringify(mapping));
  await rowloom(designer.project, 'state', 'set', 'ids', '9');
  await page.reload();
  await designer.open('Incremental loads');
  const next = designer.button('Sequence ids');
  await next.click();
  await page.getByRole('textbox', { name: 'Value' }).fill('5');
  await designer.button('Save').click();
  await expect(page.getByRole('alert')).toContainText('is at 9. From 5, it may give out the same');
  await designer.button('Change anyway').click();
  await expect(next).toHaveText('5');
});
