import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { IS_THOROUGH, REPOSITORY } from '../packages/testing/src/index.ts';
import { test } from './designer.ts';

test.use({ viewport: { width: 1440, height: 820 } });

// `npm run tour` saves the pictures of docs/tour.md. A test run checks the pages in their place.
test('the tour of the manual', async ({ designer, page }, { config }) => {
  const picture = async (name) => {
    if (config.updateSnapshots !== 'all')
      return IS_THOROUGH ? designer.expectAccessibleInBothThemes() : designer.expectAccessible();
    await page.mouse.move(700, 24);
    await page.waitForTimeout(1000);
    await page.screenshot({ path: join(REPOSITORY, 'docs/tour', `${name}.png`) });
  };
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], {
      cwd: designer.project,
    });
  git('init', '-q');
  git('add', 'mappings');
  git('commit', '-qm', 'First');

  await designer.open('emp_type2');
  await designer.run('8 inserted');
  await designer.nextDay();
  await designer.select('exp_flags');
  await expect(designer.totals).toContainText('1 update');
  await expect(designer.card('lkp_EMP_DIM2_TGT')).toContainText('8 hit 6 missed');
  await picture('preview');

  await designer.rows.getByText('SMITH').click();
  await expect(page.getByRole('status').getByText(/differs in DEPTNO/)).toBeVisible();
  await picture('why');
  await designer.button('Stop following the row').click();

  await designer.count('lkp_EMP_DIM2_TGT>exp_flags').click();
  await page.keyboard.press('e');
  await expect(page.locator('.port-wire')).toHaveCount(10);
  // The canvas may still be moving.
  await expect(async () => {
    await designer.card('exp_flags').locator('[data-port="SAL"]').click();
    await expect(page.locator('.port-wire.lit')).toHaveCount(1, { timeout: 3000 });
  }).toPass();
  await expect(designer.card('upd_close')).toHaveClass(/lit|dimmed/);
  await expect(designer.totals).toBeVisible();
  await picture('ports');

  await designer.button('Plan').click();
  await expect(page.getByRole('dialog').locator('[data-row]')).toHaveCount(8);
  await picture('plan');
  await page.keyboard.press('Escape');

  await designer.goTo('/mappings/emp_type2?edge=exp_flags>rtr_changes');
  await designer.count('exp_flags>rtr_changes').click();
  await page.keyboard.press('n');
  await page.getByRole('dialog').getByRole('textbox').fill('filter');
  await page.keyboard.press('Enter');
  await designer.type('Condition', 'SAL > 0');
  await expect(designer.saveState).toHaveText('Saved');
  await page.keyboard.press('ControlOrMeta+Shift+D');
  await expect(page.getByRole('dialog')).toContainText('Filter');
  await picture('diff');

  await designer.goTo('/lineage');
  await page.getByLabel('Find a column').fill('dim_src sal');
  await page.getByRole('link', { name: 'hr:EMP_DIM_SRC.SAL' }).click();
  await expect(page.getByRole('region', { name: 'Its value goes to' })).toBeVisible();
  await picture('lineage');

  await designer.open('wf_sales');
  await designer.run('Succeeded');
  await picture('workflow');
  await page.getByRole('navigation').getByRole('link', { name: 'Run history' }).click();
  await page.getByRole('main').getByRole('link', { name: 'wf_sales' }).first().click();
  await expect(page.getByRole('list', { name: 'Tasks of the run' })).toBeVisible();
  await picture('run');
});
