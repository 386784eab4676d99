import { expect } from '@playwright/test';
import { rowloom } from '../packages/testing/src/index.ts';
import { test } from './designer.ts';

/** A loaded dimension of 1,500 people. Two have changed since, one of them beyond the sample. */
async function people(designer) {
  const source = designer.database('hr');
  await source.exec(`CREATE TABLE person (id INTEGER PRIMARY KEY, name TEXT, pay INTEGER);
    WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1500)
    INSERT INTO person SELECT i, 'P' || i, i % 50 FROM n;
    UPDATE person SET name = CASE id WHEN 1 THEN NULL WHEN 2 THEN '' ELSE ' x ' END WHERE id < 4`);
  const tables = ['--source', 'hr:person', '--target', 'warehouse:people', '--create-target'];
  await rowloom(designer.project, 'new', 'scd2', 'people', ...tables);
  await rowloom(designer.project, 'run', 'people');
  await source.exec(
    "UPDATE person SET pay = 777 WHERE id IN (4, 1400); INSERT INTO person VALUES (2000, '=1+1', 1)",
  );
  await designer.page.goto(new URL('/mappings/people', designer.server.address).href);
  await expect(designer.totals).toContainText('1 update');
  return source;
}

test('a preview is filtered, sorted, searched, profiled and copied, and seeks beyond its sample', async ({
  designer,
  page,
  context,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await people(designer);
  const head = (name) => page.locator('.grid th', { hasText: new RegExp(`^${name}`) });
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await expect(page.getByText('This is a sample')).toBeVisible();
  for (const [at, text] of ['NULL', 'empty', '·x·'].entries())
    await expect(designer.rows.nth(at)).toContainText(text);
  await expect(designer.rows.nth(3).locator('.changed')).toHaveText('4 → 777');

  await head('pay').click();
  await head('pay').click();
  await expect(designer.rows.first()).toContainText('P4');
  await page.getByLabel('Search the rows').fill('p99');
  await expect(designer.totals).toContainText('11 of 1,000 rows');
  await page.getByLabel('Search the rows').fill('');
  await designer.button('Show column profiles').click();
  await expect(
    head('pay').getByRole('img', { name: /^51 distinct, 0 NULL.*Greatest: 777/s }),
  ).toBeVisible();
  await head('pay').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Pin' }).click();
  await designer.button('Columns').click();
  await page.getByLabel('Show id').click();
  await page.keyboard.press('Escape');
  await expect(page.locator('.grid th[data-column]')).toHaveText([/^pay/, /^name/]);
  await designer.expectAccessible();

  await page.getByRole('application', { name: 'Grid' }).focus();
  for (const key of ['Home', 'ArrowDown', 'Shift+ArrowRight', 'Shift+ArrowDown', 'ControlOrMeta+C'])
    await page.keyboard.press(key);
  await expect.poll(clipboard).toBe('777\tP4\n49\tP49');

  await designer.totals.getByRole('button', { name: '1 update' }).click();
  await expect(designer.rows).toHaveCount(1);
  await designer.button('Seek…').click();
  await page.getByRole('menuitem', { name: 'insert' }).click();
  await expect(page.getByText('has 3 rows marked insert')).toBeVisible();
  await designer.button('Copy these rows').click();
  await expect.poll(clipboard).toBe("name\tpay\nP4\t777\nP1400\t777\n'=1+1\t1");
  await designer.button('Back to the sample').click();
  await expect(page.getByText('This is a sample')).toBeVisible();

  await designer.select('lkp_people');
  await page.keyboard.press('Alt+3');
  await expect(page.getByRole('region', { name: 'SQL', exact: true })).toContainText(
    /FROM "people".*LEFT JOIN/s,
  );
});

test('a row of a preview, a key, a plan and a list of rejects is followed through the mapping', async ({
  designer,
  page,
}) => {
  const source = await people(designer);
  const way = page.getByRole('region', { name: 'Way of the row' });
  const step = (node) => way.getByRole('listitem', { name: node, exact: true });
  const lit = page.locator('.react-flow__node:is([data-lit], .lit, :has([data-lit]))');
  await designer.rows.nth(3).getByText('P4').click();
  await expect(way.getByRole('status').first()).toContainText('It differs in pay');
  await expect(step('lkp_people').getByRole('row', { name: 'lkp_pay 4' })).toBeVisible();
  await expect(step('rtr_changes').locator('[data-holds="true"]')).toHaveText(
    /CHANGED: is_changed/,
  );
  await expect(step('tgt_new_version').getByRole('row').first()).toHaveText('pay4 → 777');
  await designer.expectAccessible();

  await designer.clickCanvas();
  await page.keyboard.press('w');
  await expect(page.getByLabel('Follow the row with id')).toBeFocused();
  await page.keyboard.type('1200');
  await page.keyboard.press('Enter');
  await expect(step('rtr_changes')).toContainText('ends here');
  await expect(lit).toHaveCount(4);
  await designer.button('Stop following the row').click();
  await expect(lit).toHaveCount(0);

  await designer.button('Plan').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByText('=1+1').click();
  await expect(step('lkp_people')).toContainText('No row of people matches.');
  await designer.expectAccessible();
  await designer.button('Show on the canvas').click();
  await expect(lit.and(designer.card('tgt_new_key'))).toBeVisible();

  await source.exec("UPDATE person SET pay = 'n/a' WHERE id = 1300");
  await designer.run('n/a');
  await designer.button('All bad rows').click();
  await dialog.getByText('P1300').click();
  await expect(dialog.getByRole('status').first()).toContainText(
    "It goes bad at src_person.pay: 'n/a'",
  );
  const why = await rowloom(designer.project, 'why', 'people', 'id=1400');
  expect(why.stdout).toContain("pay: '0' → '777'");
});
