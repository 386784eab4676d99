import { expect } from '@playwright/test';
import { test } from './designer.ts';

test('an SCD type 2 load is built on an empty canvas, previewed and run', async ({
  designer,
  page,
}) => {
  const [hr, warehouse] = [designer.database('hr'), designer.database('warehouse')];
  const versions = () => warehouse.rows('SELECT * FROM EMP_DIM2_TGT ORDER BY SID');

  await test.step('read the source, and look up the dimension', async () => {
    await designer.button('New mapping').click();
    await page.getByLabel('Name *', { exact: true }).fill('by_hand');
    await designer.button('Create').click();
    await expect(page.getByText('drag one of its tables here')).toBeVisible();
    await designer.button('hr').click();
    await designer.button('warehouse').click();
    await designer.dropTable('hr', 'EMP_DIM_SRC', 'Source', 'src', 90, 250);
    await expect(designer.rows).toHaveCount(8);
    await designer.dropTable('warehouse', 'EMP_DIM2_TGT', 'Lookup', 'lkp', 275, 250);
    await designer.wire('src', 'lkp');
    await expect(page.getByRole('combobox', { name: 'Column of condition 1' })).toHaveValue(
      'lkp_EMPNO',
    );
    await designer.choose('When several rows match', 'Use the last');
  });

  await test.step('flag new and changed rows', async () => {
    await designer.dropNode('Expression', 'exp', 460, 250);
    await designer.wire('lkp', 'exp');
    const add = async (name, expression) => {
      await designer.button('Add output').click();
      await page.keyboard.type(`${name}\n`);
      await designer.type(`Expression of ${name}`, expression);
    };
    await add('is_new', 'ISNULL(lkp_SIDE)');
    await expect(
      designer.card('exp').getByRole('img', { name: 'Did you mean lkp_SID?' }),
    ).toBeVisible();
    await designer.type('Expression of is_new', 'ISNULL(lkp_SID)');
    await add(
      'is_changed',
      'NOT ISNULL(lkp_SID) AND (IS_DISTINCT(JOB, lkp_JOB) OR IS_DISTINCT(SAL, lkp_SAL) OR IS_DISTINCT(DEPTNO, lkp_DEPTNO))',
    );
    await add('loaded_at', 'SYSDATE');
  });

  await test.step('route them', async () => {
    await designer.dropNode('Router', 'rtr', 645, 250);
    await designer.wire('exp', 'rtr');
    for (const [group, condition] of [
      ['NEW', 'is_new'],
      ['CHANGED', 'is_changed'],
    ]) {
      await designer.button('Add group').click();
      await page.keyboard.type(`${group}\n`);
      await designer.type(`Condition of ${group}`, condition);
    }
  });

  await test.step('insert versions, with one sequence for both targets', async () => {
    await designer.dropNode('Sequence Generator', 'seq', 835, 70);
    for (const [group, name, y] of [
      ['NEW', 'tgt_new', 170],
      ['CHANGED', 'tgt_version', 300],
    ]) {
      await designer.dropTable('warehouse', 'EMP_DIM2_TGT', 'Target', name, 1030, y);
      await designer.wire(`rtr.${group}`, name);
      await designer.choose('Link to INSERTED_DATE_TIME', 'loaded_at');
      await designer.wire('seq', name);
    }
  });

  await test.step('close the old version', async () => {
    await designer.dropNode('Update Strategy', 'upd', 835, 440);
    await designer.wire('rtr.CHANGED', 'upd');
    await designer.type('Update strategy expression', 'DD_UPDATE');
    await designer.dropTable('warehouse', 'EMP_DIM2_TGT', 'Target', 'tgt_close', 1030, 440);
    await designer.wire('upd', 'tgt_close');
    await designer.button('Unlink all').click();
    await designer.choose('Link to EFFECTIVE_DATE_TIME', 'loaded_at');
    await expect(designer.settings).toContainText('this key column is not linked');
    await designer.choose('Link to SID', 'lkp_SID');
    await expect(page.locator('.card-problem')).toHaveCount(0);
  });

  await test.step('preview, and run', async () => {
    await designer.card('rtr').getByRole('button', { name: /^NEW/ }).click();
    await expect(designer.totals).toContainText('8 insert');
    expect(await versions()).toEqual([]);
    await designer.run('8 inserted');
    await expect(designer.count('rtr.NEW>tgt_new')).toHaveText('8');
  });

  const [original, ...others] = await versions();
  await hr.exec('UPDATE EMP_DIM_SRC SET DEPTNO = 10 WHERE EMPNO = 7369');

  await test.step('preview the change, and run again', async () => {
    await designer
      .card('rtr')
      .getByRole('button', { name: /^CHANGED/ })
      .click();
    await expect(designer.rows).toHaveText([/^insertupdate7369SMITH/]);
    await designer.run('1 inserted1 updated');
    await expect(designer.count('upd>tgt_close')).toHaveText('1');
    await designer.tab('Table rows').click();
    await expect(designer.rows).toHaveCount(9);
  });

  const after = await versions();
  const instant = after[8][7];
  expect(original.slice(0, 7)).toEqual(['1', '7369', 'SMITH', 'CLERK', '800', null, '20']);
  expect(after).toEqual([
    original.with(8, instant),
    ...others,
    ['9', '7369', 'SMITH', 'CLERK', '800', null, '10', instant, null],
  ]);
  expect(instant > original[7]).toBe(true);

  await page.getByRole('link', { name: 'Run history' }).click();
  await expect(page.getByRole('row', { name: /by_hand Succeeded/ })).toHaveCount(2);
});
