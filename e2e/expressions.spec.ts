import { expect } from '@playwright/test';
import { test } from './designer.ts';

async function addPort(designer, kind, name, expression) {
  await designer.button(`Add ${kind}`).click();
  await designer.page.keyboard.type(`${name}\n`);
  await designer.type(`Expression of ${name}`, expression);
}

const samples = (page) => page.getByRole('table', { name: 'Values on sample rows' });
const results = (page) => samples(page).locator('td.result');

test('the editor completes, explains and underlines', async ({ designer, page }) => {
  await designer.select('exp_flags');
  await addPort(designer, 'output', 'bonus', 'ROUN');
  const suggestions = page.locator('.suggest-widget');
  await page.keyboard.press('ControlOrMeta+Space');
  await expect(suggestions).toContainText('ROUND(value, [precision])');
  await page.keyboard.press('Tab');
  await page.keyboard.type('lkp_HIR');
  await expect(suggestions).toContainText('lkp_HIREDATEdate');
  await page.keyboard.press('Tab');
  await page.keyboard.type(', ');
  await expect(page.locator('.parameter-hints-widget .parameter.active')).toHaveText('[precision]');
  await page.keyboard.type("'MM'");
  await expect
    .poll(() => designer.saved('emp_type1').nodes[2].outputs.at(-1).expression)
    .toBe("ROUND(lkp_HIREDATE, 'MM')");

  await designer.type('Expression of bonus', 'UPPER(ENAM)');
  await expect(page.locator('.squiggly-error')).toHaveCount(1);
  await expect(designer.settings).toContainText('Did you mean ENAME?');
  await designer.button('Change to ENAME').click();
  await expect(results(page).first()).toHaveText('SMITH');
  await expect(page.locator('.squiggly-error')).toHaveCount(0);
  await page.locator('.view-line').getByText('UPPER').hover();
  await expect(page.locator('.monaco-hover:visible')).toContainText(/string.*gives\sDALLAS/s);
});

test('sample values show a bad row, and a default takes its place', async ({ designer, page }) => {
  await designer.select('exp_flags');
  await addPort(designer, 'output', 'ratio', 'ROUND(SAL / COMM, 1)');
  await expect(samples(page)).toContainText('14 rows, 10 NULL, 1 bad');
  await expect(results(page)).toHaveText(['NULL', '5.3', '2.5', /division by zero/]);
  await designer.button('Give ratio a default').click();
  await designer.type('Default of ratio', '-1');
  await expect(samples(page).locator('caption')).toHaveText('14 rows, 10 NULL');
});

test('a lint is fixed with one click, and the fix can be undone', async ({ designer, page }) => {
  const condition = () =>
    expect.poll(() => designer.saved('emp_type1').nodes[2].outputs[0].expression);
  await designer.select('exp_flags');
  await designer.type('Expression of is_new', 'lkp_SK = NULL');
  await designer.tab('Problems').click();
  await page.getByRole('button', { name: 'Use ISNULL' }).first().click();
  await condition().toBe('ISNULL(lkp_SK)');
  await designer.button('Undo').click();
  await condition().toBe('lkp_SK = NULL');
});

test('a variable carries a total from row to row', async ({ designer, page }) => {
  await designer.select('exp_flags');
  await addPort(designer, 'variable', 'v_total', 'v_total + SAL');
  await designer.button('Make it decimal').click();
  await expect(results(page)).toHaveText(['800', '2400', '3650', '6625']);
  // The grid scrolls to a column only if an earlier preview lacked it.
  await expect(page.getByRole('columnheader', { name: /^lkp_SK/ })).toBeVisible();
  await addPort(designer, 'output', 'total', 'v_total');
  await designer.rename('Name of v_total', 'v_sum');
  await expect(designer.button('Edit: Expression of v_sum')).toHaveText('v_sum + SAL');
  await expect(designer.rows.nth(1)).toContainText('2400');
});

test('a parameter and a function of the project are offered and used', async ({
  designer,
  page,
}) => {
  await designer.button('Add parameter').click();
  await designer.rename('Name of $$NAME', '$$MARK');
  await page.getByLabel('Value of $$MARK').fill("'s");

  await designer.button('New function').click();
  await page.getByRole('dialog').getByLabel('Name').fill('tidy');
  await designer.button('Create').click();
  await designer.type('Expression of the function', 'INITCAP(LTRIM(value))');
  await expect(page.getByRole('table', { name: 'Value of the call' })).toContainText('Some Text');
  await expect(designer.saveState).toHaveText('Saved');

  await designer.open('emp_type1');
  await designer.select('exp_flags');
  await addPort(designer, 'output', 'owner', ':UDF.tidy(ENAME) ||');
  await page.keyboard.type(' $$');
  await expect(page.locator('.suggest-widget')).toContainText('$$MARK');
  await page.keyboard.press('Tab');
  await expect(results(page).first()).toHaveText("Smith's");
});

test('an unconnected lookup is called from an expression', async ({ designer, page }) => {
  await page.getByRole('button', { name: /^hr/ }).click();
  await designer.dropTable('hr', 'EMP', 'Lookup', 'boss', 300, 400);
  await page.getByRole('switch', { name: 'Unconnected' }).check();
  await designer.choose('A call returns', 'lkp_ENAME');
  await designer.select('exp_flags');
  await addPort(designer, 'output', 'boss_name', ':LKP.boss(MGR)');
  await expect(results(page).first()).toHaveText('FORD');
  await expect(samples(page)).toContainText('14 rows, 1 NULL');
});

test("Ctrl+Z in the editor never brings in another port's expression", async ({
  designer,
  page,
}) => {
  await designer.select('rtr_changes');
  await designer.button('Remove NEW').click();
  await page.locator('.code-input').click();
  await page.keyboard.press('ControlOrMeta+Z');
  await page.keyboard.type(' and\nIIF(sal\n> 1,\n1)', { delay: 80 });
  await expect
    .poll(() => designer.saved('emp_type1').nodes[3].groups[0].condition.replace(/\n +/g, '\n'))
    .toBe('is_changed and\nIIF(sal\n> 1,\n1)');
});
