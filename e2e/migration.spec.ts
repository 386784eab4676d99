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
