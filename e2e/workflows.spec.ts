import { writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { rowloom } from '../packages/testing/src/index.ts';
import { test } from './designer.ts';

async function dropTask(designer, kind, name, x, y) {
  await designer.drop('Tasks', kind, x, y);
  await designer.rename('Name of the task', name);
}

async function openWritten(designer, workflow) {
  const content = { formatVersion: 1, layout: {}, ...workflow };
  writeFileSync(designer.pathOf('nightly', 'workflows'), JSON.stringify(content));
  await designer.page.reload();
  await designer.open('nightly');
}

function reading(name, table, settings) {
  const sql = `SELECT * FROM ${table}`;
  return { kind: 'sql', name, connection: 'warehouse', sql, ...settings };
}

test('a workflow is drawn with a condition, a variable and a branch for failure', async ({
  designer,
  page,
}) => {
  await designer.create('workflow', 'nightly');
  await designer.button('Create').click();
  await designer.button('Add variable').click();
  await designer.rename('Name of $$NAME', 'ROWS');

  const canvas = await page.locator('.canvas').boundingBox();
  const mapping = page.getByRole('link', { name: 'emp_type1', exact: true });
  await designer.drag(mapping, { x: canvas.x + 120, y: canvas.y + 200 });
  await dropTask(designer, 'Assignment', 'count', 420, 120);
  await designer.wire('emp_type1', 'count');
  await designer.button('Wrote rows').click();
  await designer.select('count', 'task');
  await designer.button('Add assignment').click();
  await designer.type('Expression for $$ROWS', '$emp_type1.TgtSuccessRow');
  await expect(designer.settings).toContainText('TgtSuccessRows');
  await designer.type(
    'Expression for $$ROWS',
    "$emp_type1.TgtSuccessRows || ' o' || CHR(39) || 'clock'",
  );

  await dropTask(designer, 'SQL', 'note', 720, 120);
  await designer.choose('Connection', 'warehouse');
  await designer.type('SQL', 'CREATE TABLE NOTES AS SELECT $$ROWS AS NOTE');
  await designer.wire('count', 'note');
  await dropTask(designer, 'Decision', 'excuse', 420, 320);
  await designer.type('Condition', 'TRUE');
  await designer.wire('emp_type1', 'excuse');
  await designer.button('Failed').click();

  await designer.select('emp_type1', 'task');
  await designer.rename('Name of the task', 'load');
  await expect(designer.tab('Problems')).toHaveText('Problems');
  await designer.run(/^Succeeded/);
  await expect(designer.card('note')).toContainText('Succeeded');
  await expect(designer.card('excuse')).toContainText('Skipped');
  expect(await designer.database('warehouse').rows('SELECT * FROM NOTES')).toEqual([
    ["14 o'clock"],
  ]);
  expect(designer.saved('nightly', 'workflows').links[0].condition).toBe(
    '$load.Status = SUCCEEDED AND $load.TgtSuccessRows > 0',
  );

  await designer.run(/^Succeeded/);
  await expect(designer.card('count')).toContainText('Skipped');
  await designer.tab('History').click();
  await expect(page.getByRole('figure', { name: 'Rows written' })).toContainText('up to 14');
  await page.getByRole('row', { name: /14 inserted/ }).click();
  await expect(designer.card('count')).toContainText('Succeeded');
});

test('a failed run stops what follows, and is restarted from the failed task', async ({
  designer,
  page,
}) => {
  await designer.create('workflow', 'nightly');
  await page.getByRole('combobox', { name: 'Mappings' }).click();
  for (const name of ['emp_type2', 'emp_type1', 'india_watermark'])
    await page.getByRole('option', { name }).click();
  await page.getByLabel('Name *', { exact: true }).click();
  await designer.button('Create').click();
  await expect(designer.card('india_watermark')).toBeVisible();

  const hr = designer.database('hr');
  await hr.exec("UPDATE EMP SET ENAME = '<img src=x onerror=alert(1)>' WHERE EMPNO = 7521");
  await designer.run(
    /^Failed.*Row 3 of src_EMP \(EMPNO = 7521\), at tgt_insert.ENAME: '<img src=x onerror=alert\(1\)>' is longer/,
  );
  await expect(designer.card('india_watermark')).toContainText('Skipped');
  await hr.exec("UPDATE EMP SET ENAME = 'WARD' WHERE EMPNO = 7521");
  await designer.run(
    /^Succeeded.*emp_type2SucceededNot repeated.*14 inserted.*9 inserted/,
    designer.button('Restart'),
  );

  await designer.select('india_watermark', 'task');
  await expect(designer.task('india_watermark')).toContainText(
    /Watermark src_EMP none → 2024-05-06 09:40:00.*Rows by nodesrc_EMP 9.*FROM "EMP"/s,
  );
});

test('a task has its own filter and a full variant, and a run its own values', async ({
  designer,
  page,
}) => {
  await designer.open('Parameters');
  await designer.button('Add parameter').click();
  await designer.rename('Name of $$NAME', 'WHO');
  await page.getByLabel('Value of $$WHO').fill('KING');

  await designer.open('wf_emp_type1');
  await designer.select('emp_type1', 'task');
  await page.getByRole('switch', { name: /Own filter/ }).click();
  await designer.type('Filter of src_EMP', 'ENAME = $$WHO');
  await expect(designer.settings).toContainText('From the project');
  await designer.run('1 inserted');

  await designer.button('Choose what to run').click();
  await page.getByRole('menuitem', { name: 'Run with options…' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Value of $$WHO').fill("x' OR 'a' = 'a");
  await designer.run(/^Succeeded.*no rows written/, dialog.getByRole('button', { name: 'Run' }));
  await expect(designer.task('emp_type1')).toContainText("$$WHO x' OR 'a' = 'a from this run");

  await page.getByRole('switch', { name: /Has a full variant/ }).click();
  await page.getByRole('switch', { name: /Own filter/ }).click();
  await designer.type('Filter of src_EMP', 'DEPTNO = 10');
  await designer.button('Choose what to run').click();
  await page.getByRole('menuitem', { name: 'Run with options…' }).click();
  await dialog.getByRole('switch').click();
  await designer.run(/2 inserted.*full variant/, dialog.getByRole('button', { name: 'Run' }));
});

test('a schedule shows its next times, and starts a run', async ({ designer, page }) => {
  await designer.open('wf_emp_type2');
  await page.getByRole('switch', { name: 'Run on a schedule' }).click();
  await page.getByLabel('Cron').fill('30 2 29 2');
  await expect(designer.settings).toContainText('five fields');
  await page.getByLabel('Cron').fill('30 2 29 2 *');
  await page.getByRole('combobox', { name: 'Time zone' }).fill('Kolkata');
  await page.getByRole('option', { name: 'Asia/Kolkata' }).click();
  await expect(page.getByRole('list', { name: 'Next times' }).getByRole('listitem')).toHaveText(
    Array(5).fill(/Feb 29, \d+, 02:30 GMT\+5:30/),
  );
  await page.getByLabel('Cron').fill('*/3 * * * * *');
  await expect(designer.settings).toContainText('Every 3 seconds');
  await expect(designer.saveState).toHaveText('Saved');
  expect(designer.saved('wf_emp_type2', 'workflows').schedule.cron).toBe('30 2 29 2 *');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('region', { name: 'Run', exact: true })).toContainText(
    /^Succeeded.*from the schedule/,
  );
  await expect(page.getByRole('img', { name: /^wf_emp_type2 runs on a schedule/ })).toBeVisible();
  expect(await designer.database('warehouse').rows('SELECT * FROM EMP_DIM2_TGT')).toHaveLength(8);
});

test('a plan of chosen subject areas is ordered by their tables', async ({ designer, page }) => {
  await designer.create('workflow', 'daily');
  await page.getByText('Execution plan', { exact: true }).click();
  await designer.choose('Subject areas', 'sa_billing');
  await page.getByLabel('Name *', { exact: true }).click();
  await designer.button('Create').click();
  await expect(designer.card('pa_billing')).toBeVisible();
  await designer.choose('Subject areas', 'sa_projects');
  await expect(page.locator('.link-label')).toHaveText('PA_EVENT');
  await expect(page.getByLabel('Link from pa_event to pa_billing')).toBeAttached();

  await expect(designer.saveState).toHaveText('Saved');
  await rowloom(designer.project, 'run', 'daily');
  await expect(designer.card('pa_billing')).toContainText('Succeeded5 rows');
});

test('each task that failed says why, and Show goes to the one that failed the run', async ({
  designer,
  page,
}) => {
  const tasks = [reading('needed', 'ONE'), reading('optional', 'TWO', { mayFail: true })];
  await openWritten(designer, { tasks });
  await designer.run(/^Failed.*needed: .*no such table: ONE/);
  await designer.button('Show').click();
  await expect(page.getByLabel('Name of the task')).toHaveValue('needed');
  await designer.select('optional', 'task');
  await expect(designer.task('optional').getByRole('alert')).toContainText('no such table: TWO');

  await designer.database('warehouse').exec('CREATE TABLE ONE (ID integer)');
  await designer.run(/^Warning.*optional: .*no such table: TWO/);
});

test('a restart that was refused can be tried again', async ({ designer, page }) => {
  await openWritten(designer, { tasks: [reading('first', '(SELECT 1)'), reading('last', 'ONE')] });
  await designer.run(/^Failed/);
  await page
    .getByRole('list', { name: 'Tasks', exact: true })
    .getByRole('button', { name: 'SQL' })
    .click();
  await designer.run(/^Failed.*Choose a connection/, designer.button('Restart'));
  await designer.button('Undo').click();
  await designer.database('warehouse').exec('CREATE TABLE ONE (ID integer)');
  await designer.run(/^Succeeded.*firstSucceededNot repeated/, designer.button('Restart'));
});

test("a task's settings for nodes that its mapping no longer has can be removed", async ({
  designer,
  page,
}) => {
  const stale = { filters: { src_old: 'DEPTNO = 10' }, targets: { tgt_old: { truncate: true } } };
  const task = { kind: 'mapping', name: 'load', mapping: 'emp_type1', ...stale };
  await openWritten(designer, { tasks: [{ ...task, full: { filters: { src_EMP: '' } } }] });
  await designer.select('load', 'task');
  await expect(designer.settings).toContainText('DEPTNO = 10');
  await page.getByRole('switch', { name: 'Own filter for src_old' }).click();
  await page.getByRole('group', { name: 'tgt_old' }).locator('button').click();
  await designer.run('14 inserted');

  await designer.choose('Mapping', 'emp_type2');
  await designer.run('8 inserted');
});

test('a link to a task that has left a plan can be deleted', async ({ designer }) => {
  await designer.open('plan_projects');
  await designer.run(/^Succeeded/);
  await designer.wire('pa_cost', 'pa_billing');
  await designer.clickCanvas();
  await designer.choose('Subject areas', 'sa_billing');
  await designer.page.keyboard.press('Escape');
  await designer.button('Delete 1 link to missing tasks').click();
  await expect(designer.tab('Problems')).toHaveText('Problems');
});

test("a first run's value, or one task's, is not shown as what a run will use", async ({
  designer,
  page,
}) => {
  await designer.open('wf_india');
  await designer.select('india_variable', 'task');
  await expect(designer.settings).toContainText('From the mapping, unless a value is saved');

  await designer.open('plan_projects');
  await designer.button('Choose what to run').click();
  await page.getByRole('menuitem', { name: 'Run with options…' }).click();
  const field = (name) => page.getByLabel(`Value of $$${name}`);
  await expect(field('LAST_EXTRACT_DATE')).toHaveAttribute('placeholder', '$SourceRefreshDate');
  await expect(field('TARGET_TABLE')).toHaveAttribute('placeholder', 'Differs from task to task');
});

test('a waiting task shows its time so far, and is cancelled', async ({ designer }) => {
  const wait = { kind: 'waitForFile', name: 'wait', connection: 'files', file: 'go.txt' };
  await openWritten(designer, { tasks: [wait] });
  await designer.run(/^Running/);
  await expect(designer.task('wait')).toContainText(/Running\d+\.\d s/);
  await designer.button('Cancel').click();
  await expect(designer.card('wait')).toContainText('Cancelled');
});

test('renaming a node names the tasks that refer to it, and stops their preview', async ({
  designer,
  page,
}) => {
  await designer.open('pa_event');
  await designer.select('src_PA_EVENT');
  await expect(designer.totals).toBeVisible();
  await designer.rename('Name of the node', 'src_events');
  await expect(page.getByRole('tabpanel')).toContainText('It has a filter for src_PA_EVENT');
  await expect(designer.rows).toHaveCount(0);
  await designer.rename('Name of the node', 'src_PA_EVENT');
  await designer.select('tgt_PA_EVENT');
  await expect(designer.totals).toBeVisible();

  await designer.rename('Name of the node', 'tgt_events');
  await designer.tab('Problems').click();
  await expect(page.getByRole('list', { name: 'Problems' })).toContainText(
    'target options for tgt_PA_EVENT',
  );
  await page.getByRole('link', { name: 'sa_projects › pa_event' }).click();
  await expect(page.getByLabel('Name of the task')).toHaveValue('pa_event');
});

test('a shared parameter shows its uses, and asks before they are left behind', async ({
  designer,
  page,
}) => {
  const dialog = page.getByRole('dialog');
  await designer.open('Parameters');
  await designer.tab('Source system erp').click();
  await expect(page.getByRole('link', { name: 'task sa_projects › pa_cost' })).toBeVisible();

  await designer.rename('Name of $$LAST_UPDATE_FILTER', 'CHANGED');
  await expect(dialog).toContainText('task sa_projects › pa_event');
  await designer.button('Cancel').click();
  await designer.button('Remove $$LAST_EXTRACT_DATE').click();
  await expect(dialog).toContainText('used by $$LAST_UPDATE_FILTER');
  await designer.button('Cancel').click();

  await designer.rename('Name of $$LAST_UPDATE_FILTER', 'CHANGED');
  await designer.button('Rename').click();
  await expect(page.getByText('Not used')).toBeVisible();
  await designer.button('Remove $$CHANGED').click();
  await expect(page.getByLabel('Name of $$CHANGED')).toBeHidden();
});

test('a task says when a setting gives it saved state of its own', async ({ designer, page }) => {
  await designer.open('wf_india');
  await designer.select('india_watermark', 'task');
  await expect(designer.settings).toContainText('shares the saved state of india_watermark');
  await page.getByRole('switch', { name: /Own filter/ }).click();
  await expect(designer.settings).toContainText(/of its own, as wf_india\.india_watermark.*afresh/);
  await designer.rename('Name of the task', 'changes');
  await expect(designer.settings).toContainText('of its own, as wf_india.changes');
});

test('the history shows the time axis and the row counts of a run', async ({ designer, page }) => {
  await rowloom(designer.project, 'run', 'wf_india');
  await page.setViewportSize({ width: 1440, height: 860 });
  await designer.open('Run history');
  await expect(page.getByRole('img', { name: /^Time from 0 to \d/ })).toBeVisible();
  await expect(designer.task('india_variable').getByText('18 inserted')).toBeVisible();
});

test('a load shows no written rows until it has committed', async ({ designer, page }) => {
  await designer.open('emp_type2');
  // A real commit is over too soon to be seen, so the run's report is put back to that moment.
  await page.route(/runs\.(latest|get)/, async (route) => {
    const json = await (await route.fetch()).json();
    const run = json.result.data;
    const progress = { phase: 'committing', rows: 0, counts: {} };
    if (run?.status === 'succeeded')
      for (const part of [run, ...run.tasks])
        Object.assign(part, { status: 'running', committed: undefined, progress, remark: 'Held.' });
    await route.fulfill({ json });
  });
  await designer.run('Held.');
  const detail = page.locator('.task-detail');
  await expect(detail).toContainText('Held.');
  expect(await detail.innerText()).not.toContain('inserted');
  await page.unrouteAll({ behavior: 'wait' });
  await expect(detail).toContainText('8 inserted');
});
