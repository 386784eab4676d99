import { expect } from '@playwright/test';
import { test } from './designer.ts';

async function startWizard(designer, name, template, source, target) {
  const { page } = designer;
  await designer.create('mapping', name);
  await page.getByRole('dialog').getByText(template, { exact: true }).click();
  await designer.choose('Source connection', 'hr');
  await designer.choose('Source table', source);
  await designer.choose('Target connection', 'warehouse');
  await page.getByRole('combobox', { name: 'Target table' }).fill(target);
  await expect(page.getByRole('dialog')).toContainText('EMPNO');
  await designer.button('Next').click();
}

test('the wizard makes a dimension, and a fact that refers to it', async ({ designer }) => {
  const { page } = designer;
  const field = (name) => page.getByRole('combobox', { name, exact: true });
  const [hr, warehouse] = [designer.database('hr'), designer.database('warehouse')];
  await startWizard(designer, 'people', 'SCD type 2', 'EMP', 'person');
  await designer.toggle('Retire keys');
  await designer.button('Next').click();
  await field('End while current').fill('2020-01-01');
  await field('Version number').fill('version');
  await designer.pick('Type 1 columns', ['ENAME']);
  await designer.toggle('Unknown member');
  await designer.button('Create').click();
  await expect(page.getByRole('alert')).toContainText('in the year 2100 or later');
  await field('End while current').fill('9999-12-31');
  await field('Current flag').fill('is_current');
  await designer.button('Create').click();
  await designer.run('15 inserted');
  await hr.exec(`UPDATE EMP SET SAL = 900, ENAME = 'SMYTH' WHERE EMPNO = 7369;
    DELETE FROM EMP WHERE EMPNO = 7934`);
  await designer.run('2 updated');
  expect(
    await warehouse.rows(
      'SELECT ENAME, version, is_current FROM person WHERE EMPNO IN (7369, 7934) ORDER BY sk',
    ),
  ).toEqual([
    ['SMYTH', '1', '0'],
    ['MILLER', '1', '0'],
    ['SMYTH', '2', '1'],
  ]);

  await designer.select('tgt_new_key');
  await expect(field('Valid to')).toHaveValue('valid_to');
  await designer.choose('Version number', 'JOB');
  await expect(designer.settings).toContainText('JOB is string(9), which cannot be a version');
  await designer.choose('Version number', 'version');
  await expect(designer.saveState).toHaveText('Saved');

  await startWizard(designer, 'hirings', 'Fact', 'EMP', 'hiring');
  await designer.choose('Date of a fact', 'HIREDATE');
  await designer.choose('Dimension connection', 'warehouse');
  await field('Dimension table').fill('person');
  await designer.pick('Its business key', ['EMPNO']);
  await field('Its surrogate key goes into').fill('person_sk');
  await designer.button('Create').click();
  await expect(page.getByRole('heading', { name: 'hirings' })).toBeVisible();
  await designer.run('13 inserted');
  expect(await warehouse.rows('SELECT person_sk FROM hiring WHERE EMPNO = 7369')).toEqual([['1']]);
  await Promise.all([hr.close(), warehouse.close()]);
});

test('a changed table shows in Problems, and one click refreshes all its nodes', async ({
  designer,
}) => {
  const warehouse = designer.database('warehouse');
  await warehouse.exec(`ALTER TABLE EMP_DIM2_TGT DROP COLUMN SAL;
    ALTER TABLE EMP_DIM2_TGT ADD COLUMN SAL DECIMAL(5,0); ALTER TABLE EMP_DIM2_TGT ADD COLUMN GRADE TEXT`);
  await designer.open('emp_type2');
  await designer.tab('Problems').click();
  const problems = designer.page.getByRole('tabpanel');
  await expect(problems).toContainText(
    'SAL is decimal(5,0) in EMP_DIM2_TGT, but decimal(7,2) here.',
  );
  await expect(problems).toContainText('EMP_DIM2_TGT has a new column GRADE.');
  await designer.button('Refresh columns').first().click();
  await expect(designer.button('Refresh columns')).toHaveCount(0);
  await designer.run('8 inserted');
  const lookup = designer.saved('emp_type2').nodes.find(({ kind }) => kind === 'lookup');
  expect(lookup.inputs).toContainEqual({ name: 'SAL', type: 'decimal(5,0)' });
  await warehouse.close();
});
