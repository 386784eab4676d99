import { expect } from '@playwright/test';
import { test } from './designer.ts';

// The tour checks the pages that it shows.
test('pages and dialogs have no serious finding, in light and in dark', async ({
  designer,
  page,
}) => {
  for (const name of ['find_row', 'Run history', 'Incremental loads', 'Parameters']) {
    await page.getByRole('navigation').getByRole('link', { name, exact: true }).click();
    await expect(page).toHaveTitle(new RegExp(name, 'i'));
    await designer.expectAccessibleInBothThemes();
  }
  await designer.create('function', 'twice');
  await designer.button('Create').click();
  await expect(page).toHaveTitle(/twice/);
  await designer.expectAccessibleInBothThemes();
  await designer.button('New connection').click();
  await designer.expectAccessibleInBothThemes();
});
