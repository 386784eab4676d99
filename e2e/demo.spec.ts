import { expect } from '@playwright/test';
import { CHROMIUM } from '../packages/testing/src/index.ts';
import { test } from './designer.ts';

test.skip(!CHROMIUM, 'Chromium is not installed');

test('a newcomer sees an update after three clicks, and can start over', async ({
  designer,
  page,
}) => {
  await expect(designer.totals).toContainText('14 insert');
  await designer.run(/workflow wf_emp_type1.*14 inserted/);
  await designer.button('Next day').click();
  await expect(designer.totals).toHaveText(/1 insert1 update.*13 not written/);
  await designer.button('1 update').click();
  await expect(designer.rows).toHaveText([/7566JONES.*3100\.00/]);
  await designer.run('1 inserted1 updated');

  await designer.button('Reset the demo').click();
  await designer.button('Reset').click();
  await expect(page.getByText('Demo, day 1')).toBeVisible();
  await expect(designer.totals).toContainText('14 insert');
});

test('a workflow runs its mappings in order, and stops at a bad row', async ({
  designer,
  page,
}) => {
  await designer.button('New workflow').click();
  await page.getByLabel('Name *', { exact: true }).fill('nightly');
  await designer.button('Create').click();
  await designer.choose('Add a mapping', 'emp_type2');
  await designer.choose('Add a mapping', 'emp_type1');
  await designer.button('Run emp_type1 earlier').click();

  const hr = designer.database('hr');
  await hr.exec("UPDATE EMP SET ENAME = '<img src=x onerror=alert(1)>' WHERE EMPNO = 7521");
  await designer.run(
    /Row 3 of src_EMP \(EMPNO = 7521\), at tgt_insert.ENAME: '<img src=x onerror=alert\(1\)>' is longer.*Nothing was written.*emp_type2Skipped/s,
  );
  await hr.exec("UPDATE EMP SET ENAME = 'WARD' WHERE EMPNO = 7521");
  await designer.run(/Succeeded.*14 inserted.*8 inserted/s);
});

test('a long run shows its progress, and can be cancelled', async ({ designer, page }) => {
  const warehouse = designer.database('warehouse');
  await expect(designer.totals).toContainText('14 insert');
  await warehouse.exec('BEGIN IMMEDIATE');
  await designer.run('Waiting for the target');
  await designer.button('Cancel').click();
  await expect(page.getByRole('alert')).toContainText(
    'The run was cancelled. Nothing was written.',
  );
  await warehouse.exec('ROLLBACK');
  expect(await warehouse.rows('SELECT * FROM EMP_SCD1')).toEqual([]);
});
