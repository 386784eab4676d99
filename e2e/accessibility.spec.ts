import { expect } from '@playwright/test';
import { test } from './designer.ts';

test('pages and dialogs have no serious finding, in light and in dark', async ({
  designer,
  page,
}) => {
  const check = async () => {
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      await expect(page.locator('html')).toHaveAttribute('data-mantine-color-scheme', colorScheme);
      await designer.expectAccessible();
    }
  };
  await expect(designer.totals).toBeVisible();
  await check();
  for (const name of ['wf_sales', 'Run history', 'Incremental loads', 'Parameters']) {
    await page.getByRole('navigation').getByRole('link', { name, exact: true }).click();
    await expect(page).toHaveTitle(new RegExp(name, 'i'));
    await check();
  }
  await designer.button('New connection').click();
  await check();
});
