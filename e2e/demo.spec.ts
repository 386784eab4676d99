import { expect } from '@playwright/test';
import { test } from './designer.ts';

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

test('each of the five jobs has a guide, and runs with one click', async ({ designer, page }) => {
  const jobs = {
    wf_emp_type1: [/14 inserted/, /1 inserted1 updated/],
    wf_emp_type2: [/8 inserted/, /7 inserted1 updated/],
    wf_india: [/9 inserted.*18 inserted.*9 inserted/, /1 inserted.*2 inserted.*1 updated/],
    plan_projects: [
      /pa_event.*5 inserted.*pa_billing.*5 inserted/,
      /pa_event.*?1 inserted1 updated/,
    ],
    wf_sales: [
      /stage.*6 inserted.*dw.*6 inserted.*mart.*6 inserted/,
      /dw.*2 inserted.*mart.*2 inserted/,
    ],
  };
  for (const day of [0, 1]) {
    if (day > 0) await designer.nextDay();
    for (const [job, outcomes] of Object.entries(jobs)) {
      await designer.open(job);
      await expect(page.getByLabel('Description of the workflow')).toHaveValue(/1\. Press Run/);
      await designer.run(new RegExp(`^Succeeded.*${outcomes[day].source}`));
    }
  }
  const warehouse = designer.database('warehouse');
  const counts = ['EMP_SCD1', 'EMP_DIM2_TGT', 'EMP_COPY', 'PA_EVENT', 'DM_SALES'].map(
    (table) => `(SELECT count(*) FROM ${table})`,
  );
  expect(await warehouse.rows(`SELECT ${counts.join(" || ' ' || ")}`)).toEqual([['15 15 9 6 8']]);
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
