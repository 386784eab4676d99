import { expect } from '@playwright/test';
import { rowloom } from '../packages/testing/src/index.ts';
import { test } from './designer.ts';

test('two tables are compared in the browser and on the command line', async ({
  designer,
  page,
}) => {
  await designer.database('hr').exec(`CREATE TABLE BEFORE AS SELECT * FROM EMP WHERE EMPNO <> 7499;
    UPDATE BEFORE SET ENAME = '<b>SMYTH</b>' WHERE EMPNO = 7369`);
  await designer.goTo('/compare');
  for (const [side, table] of Object.entries({ New: 'EMP', Old: 'BEFORE' })) {
    await designer.choose(`${side} connection`, 'hr');
    await designer.choose(`${side} table`, table);
  }
  await designer.button('Compare').click();
  await expect(page.getByLabel('Verdict')).toHaveText(
    'They differ: 12 equal, 1 different, 1 extra and 0 missing. Rows with the same EMPNO differ in ENAME (1).',
  );
  await expect(page.locator('td.changed')).toHaveAttribute('title', '<b>SMYTH</b> → SMITH');
  await designer.expectAccessible();
  await designer.button('1 extra').click();
  await designer.expectRows('EMPNO ENAME', ['7499 ALLEN']);
  await designer.pick('Ignore', ['ENAME']);
  await expect(page.getByLabel('Verdict')).toBeEmpty();

  const { status, stdout } = await rowloom(designer.project, 'compare', 'hr:EMP', 'hr:BEFORE');
  expect([status, stdout]).toEqual([1, expect.stringContaining('<b>SMYTH</b> → SMITH')]);
  expect((await rowloom(designer.project, 'compare', 'hr:EMP', 'hr:EMP')).status).toBe(0);
});
