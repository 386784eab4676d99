import { expect } from '@playwright/test';
import {
  exportOf,
  field,
  node,
  port,
  reading,
  settings,
  tag,
  wire,
} from '../packages/runtime/test/powercenter/xml.ts';
import { test } from './designer.ts';

const mapping = tag(
  'MAPPING',
  { NAME: 'm_old' },
  reading('EMP', ['ENAME string'], settings({ 'Source Filter': 'HIREDATE < SYSDATE' })),
  node(
    'TC',
    'Transaction Control',
    port('ENAME string'),
    settings({ 'Transaction Control Condition': '<b>TC_COMMIT_AFTER</b>' }),
  ),
  wire('SQ', 'TC', 'ENAME'),
);
const source = tag(
  'SOURCE',
  { NAME: 'EMP', DBDNAME: 'ORA', DATABASETYPE: 'Oracle' },
  field('SOURCEFIELD', 'ENAME varchar2'),
);

test('a dropped export is imported, and its report leads to what cannot run', async ({
  designer,
  page,
}) => {
  await designer.dropFiles({ 'old.xml': exportOf({ Old: [source, mapping] }) });
  await expect(page.getByLabel('Readiness')).toContainText('and 1 blocked');
  await expect(designer.button('Fill in ORA')).toBeVisible();
  await expect(page.getByRole('cell', { name: 'Oracle SYSDATE' })).toBeVisible();
  await designer.expectAccessible();
  await page.getByRole('link', { name: 'TC', exact: true }).click();
  await expect(designer.settings).toContainText('<b>TC_COMMIT_AFTER</b>');
  await expect(designer.settings).toContainText('A run commits once.');
});

test('the settings that imports need are edited like any other', async ({ designer, page }) => {
  await designer.open('emp_type2');
  const { nodes } = designer.saved('emp_type2');
  const [sequence, target] = ['sequence', 'target'].map(
    (kind) => nodes.find((one) => one.kind === kind).name,
  );
  const savedAs = (name) => designer.saved('emp_type2').nodes.find((one) => one.name === name);
  await designer.select(sequence);
  await designer.rename('End', '2');
  await designer.select(target);
  await expect(page.getByText('is beyond the end of').first()).toBeVisible();
  await designer.select(sequence);
  await designer.rename('End', '');
  await designer.select(target);
  await designer.settings.getByText('Change flags').click();
  await designer.choose('For insert', 'reject');
  await expect(designer.totals).toContainText('0 insert');
  await designer.settings.getByText('Pre- and post-SQL').click();
  await designer.type('Post-SQL', 'DELETE FROM nowhere');
  await expect
    .poll(() => savedAs(target))
    .toMatchObject({ reflag: { insert: 'reject' }, postSql: 'DELETE FROM nowhere' });
  await designer.expectAccessible();
  await designer.run(/Post-SQL of .*nowhere/);
});
