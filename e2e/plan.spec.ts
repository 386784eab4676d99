import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { test } from './designer.ts';

test('a plan is searched, refused when stale, applied and undone', async ({ designer, page }) => {
  const plan = page.getByRole('dialog', { name: 'Plan of wf_emp_type1' });
  const rows = plan.locator('[data-row]');
  const warehouse = designer.database('warehouse');
  await designer.run(/14 inserted/);
  await designer.nextDay();
  await designer.button('Plan').click();
  await expect(plan.getByRole('status', { name: 'Totals' })).toHaveText(
    /^1 insert1 update0 delete/,
  );
  await plan.getByLabel('Search the rows').fill('jones');
  await expect(rows).toHaveText([/update.*JONES.*2975\.00 → 3100\.00/]);

  await warehouse.exec("UPDATE EMP_SCD1 SET JOB = 'COOK' WHERE ENAME = 'JONES'");
  await designer.button('Apply 2 changes').click();
  await expect(page.getByRole('alert')).toContainText('The plan is out of date');
  await designer.button('Plan').click();
  await expect(rows.last()).toContainText('COOK → MANAGER');
  await designer.button('Apply 2 changes').click();
  await expect(page.getByRole('region', { name: 'Run' })).toContainText(/Succeeded.*from a plan/);

  await designer.button('Undo run…').click();
  await designer.button('Undo the run').click();
  await expect(page.getByRole('region', { name: 'Run' })).toContainText('Undone');
  expect(await warehouse.rows("SELECT count(*), sum(JOB = 'COOK') FROM EMP_SCD1")).toEqual([
    ['14', '1'],
  ]);
  await warehouse.close();
});

test('bad rows fail a run, and within an error limit are kept and downloaded', async ({
  designer,
  page,
}) => {
  const source = designer.database('hr');
  await source.exec("UPDATE EMP SET ENAME = '=' || ENAME || '-FITZWILLIAM' WHERE DEPTNO = 10");
  await source.close();
  await designer.run(/There are 2 more bad rows/);
  await designer.button('All bad rows').click();
  await expect(page.getByRole('dialog').locator('[data-row]')).toHaveCount(3);
  await page.keyboard.press('Escape');

  await designer.button('Choose what to run').click();
  await page.getByRole('menuitem', { name: 'Run with options…' }).click();
  await page.getByLabel('Error limit').fill('3');
  await designer.run(
    /3 bad rows left out.*11 inserted/,
    page.getByRole('dialog').getByRole('button', { name: 'Run' }),
  );
  await designer.button('View rejects').click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    designer.button('Download CSV').click(),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toContain(`"'=KING-FITZWILLIAM"`);
});
