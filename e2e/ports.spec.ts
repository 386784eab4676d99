import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { rowloom } from '../packages/testing/src/index.ts';
import { test } from './designer.ts';

test.use({
  permissions: ['clipboard-read', 'clipboard-write'],
  viewport: { width: 1280, height: 720 },
});

async function paste(page, text) {
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.keyboard.press('ControlOrMeta+V');
}

test('a wide table is linked by its prefix, and edited like a spreadsheet', async ({
  designer,
  page,
}) => {
  const names = Array.from({ length: 1000 }, (_, at) => `c${at}`);
  await designer.database('hr').exec(`CREATE TABLE wide (${names.map((name) => `${name} TEXT`)})`);
  const columns = (prefix) => names.map((name) => ({ name: prefix + name, type: 'string' }));
  const wide = {
    formatVersion: 1,
    nodes: [
      { kind: 'source', name: 'src', connection: 'hr', table: 'wide', columns: columns('') },
      { kind: 'expression', name: 'exp', inputs: names.map((name) => ({ name })), outputs: [] },
      {
        kind: 'target',
        name: 'tgt',
        connection: 'warehouse',
        table: 'dw',
        createTable: true,
        columns: columns('dw_'),
      },
    ],
    links: [
      ...names.map((name) => ({ from: `src.${name}`, to: `exp.${name}` })),
      { from: 'exp.c0', to: 'tgt.dw_c0' },
    ],
    layout: { src: { x: 0, y: 0 }, exp: { x: 320, y: 60 }, tgt: { x: 640, y: 0 } },
  };
  writeFileSync(designer.pathOf('wide'), JSON.stringify(wide));
  await page.goto(new URL('/mappings/wide', designer.server.address).href);
  await page.locator('.react-flow__edge[data-id="exp>tgt"]').click();
  await expect(page.getByLabel('Ignore prefix')).toHaveValue('dw_');
  await designer.button('Link 999').click();
  await expect(designer.settings).toContainText('1000 of 1000 linked');
  await page.getByLabel('Only unlinked').check();
  await expect(designer.settings).toContainText('Every port is linked.');

  await designer.select('src');
  const name = (port) => page.getByLabel(`Name of ${port}`, { exact: true });
  await name('c0').click();
  await page.keyboard.press('Enter');
  await expect(name('c1')).toBeFocused();
  await page.keyboard.press('ControlOrMeta+ArrowDown');
  await expect(name('c999')).toBeFocused();
  await paste(page, 'fresh\tint\nodd\tmoney');
  await expect(page.getByText('Row 2: money is not a type. Nothing was pasted.')).toBeVisible();
  await paste(page, 'Name\tType\nfresh\tVARCHAR2(40)\nx\tNUMBER(7,2)\ny\tdate\n');
  await expect(page.getByLabel('Type of x', { exact: true })).toHaveValue('decimal(7,2)');
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowLeft', 'Shift+ArrowDown', 'ControlOrMeta+C'])
    await page.keyboard.press(key);
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toBe('x\tdecimal(7,2)\ny\tdate');
  await page.keyboard.press('Delete');
  await expect(name('y')).toBeHidden();
  await expect(designer.button('Select fresh')).toBeFocused();
  await page.getByLabel('Search the columns').fill('c99');
  await expect(designer.settings.getByLabel(/^Name of c/)).toHaveCount(11);
  await designer.button('Carry 1 unused column to the target').click();
  await expect(page.getByText('Carried 1 port to tgt')).toBeVisible();
  await expect
    .poll(() => designer.saved('wide').links.at(-1))
    .toEqual({ from: 'exp.fresh', to: 'tgt.dw_fresh' });
});

test('a mapping is understood by its lineage, its diff and its sheet', async ({
  designer,
  page,
}) => {
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], {
      cwd: designer.project,
    });
  const json = async (...args) =>
    JSON.parse((await rowloom(designer.project, ...args, '--json')).stdout);
  await designer.open('emp_type2');
  await expect(designer.totals).toBeVisible();
  await page.keyboard.press('ControlOrMeta+Shift+D');
  await expect(page.getByRole('dialog')).toContainText('in no git repository');
  await page.keyboard.press('Escape');
  git('init', '-q');
  expect((await json('diff', 'emp_type2')).code).toBe('no-commit');
  git('add', 'mappings');
  git('commit', '-qm', 'First');

  const downloaded = page.waitForEvent('download');
  await designer.button('Export the source-to-target sheet').click();
  expect(readFileSync(await (await downloaded).path(), 'utf8')).toContain(
    '\ufeffTarget,Target table,Target column,Type,Key,Source tables,Source columns,Transformation,Conditions\ntgt_new_key,warehouse:EMP_DIM2_TGT,SID,bigint,yes,,,seq_SID.NEXTVAL,rtr_changes: is_new\n',
  );

  await designer.select('exp_flags');
  await designer.button('Select is_new').click();
  await paste(page, 'load_time\t\tSYSDATE +');
  await designer.select('src_EMP_DIM_SRC');
  await designer.tab(/Problems/).click();
  await page
    .getByRole('tabpanel')
    .getByText(/load_time/)
    .first()
    .click();
  await expect(page.getByRole('textbox', { name: 'Expression of load_time' })).toBeFocused();

  await designer.select('src_EMP_DIM_SRC');
  await designer.button('Select SAL').click();
  await expect(page.getByRole('region', { name: 'Feeds' })).toContainText('tgt_new_version.SAL');
  await expect(page.getByRole('region', { name: 'Feeds' })).toContainText('rows only');
  await page.keyboard.press('ControlOrMeta+Shift+D');
  await expect(
    page.getByRole('row', { name: 'outputs.load_time.expression SESSSTARTTIME SYSDATE +' }),
  ).toBeVisible();
  await designer.expectAccessible();
  await page.keyboard.press('Escape');

  await page.keyboard.press('ControlOrMeta+Shift+L');
  await page.getByLabel('Find a column').fill('dim_src sal');
  await expect(page.getByRole('region', { name: 'Columns' }).getByRole('link')).toHaveText([
    'hr:EMP_DIM_SRC.SAL',
  ]);
  const fed = page.getByRole('region', { name: 'Its value goes to' });
  await expect(fed.getByRole('link', { name: 'emp_type2 › tgt_new_key' })).toHaveAttribute(
    'href',
    '/mappings/emp_type2?node=tgt_new_key',
  );
  await designer.expectAccessible();
  expect((await json('lineage', 'hr:EMP_DIM_SRC.SAL')).downstream).toContainEqual(
    expect.objectContaining({ column: 'warehouse:EMP_DIM2_TGT.SAL', decides: false }),
  );
});

test('a new column is carried into a table that exists, and typed and pasted cells are saved and undone', async ({
  designer,
  page,
}) => {
  const [source, target] = [designer.database('hr'), designer.database('warehouse')];
  await source.exec(
    "CREATE TABLE pet (id INTEGER PRIMARY KEY, name TEXT); INSERT INTO pet VALUES (1, 'Rex')",
  );
  const tables = ['--source', 'hr:pet', '--target', 'warehouse:pets', '--create-target'];
  await rowloom(designer.project, 'new', 'copy', 'pets', ...tables);
  await rowloom(designer.project, 'run', 'pets');
  await source.exec('ALTER TABLE pet ADD age INTEGER DEFAULT 3');
  const columns = () =>
    expect.poll(() =>
      designer.saved('pets').nodes[0].columns.map(({ name, type }) => `${name} ${type}`),
    );
  await designer.goTo('/mappings/pets?node=src_pet');

  await page.getByLabel('Type of id', { exact: true }).click();
  await paste(page, 'int\nVARCHAR(9)\n');
  await columns().toEqual(['id integer', 'name string(9)']);
  await page.keyboard.press('ControlOrMeta+Z');
  await columns().toEqual(['id bigint', 'name string']);
  await page.getByLabel('Name of name', { exact: true }).fill('called');
  await page.keyboard.press('ControlOrMeta+S');
  await columns().toContain('called string');

  await designer.button('Refresh the columns from the database').click();
  await expect(page.getByText('Added age.')).toBeVisible();
  await designer.button('Undo').click();
  await columns().toHaveLength(2);
  await designer.button('Redo').click();
  await designer.button('Carry 1 unused column to the target').click();
  await designer.tab(/Problems/).click();
  await page.getByRole('tabpanel').getByRole('button', { name: 'Add to the table…' }).click();
  await designer.button('Add the columns').click();
  await expect(page.getByText('No problems.')).toBeVisible();
  await designer.run('1 inserted');
  expect(await target.rows('SELECT * FROM pets')).toEqual([['1', 'Rex', '3']]);
});

test('a column that a test for changes would miss is carried only if the user insists', async ({
  designer,
  page,
}) => {
  const mapping = designer.saved('emp_type2');
  mapping.nodes.find(({ name }) => name === 'exp_flags').outputs[1].expression = 'SAL != lkp_SAL';
  for (const { kind, columns } of mapping.nodes)
    if (kind === 'target') columns.push({ name: 'MGR', type: 'bigint' });
  writeFileSync(designer.pathOf('emp_type2'), JSON.stringify(mapping));
  await designer.open('emp_type2');
  await designer.tab(/Problems/).click();
  await designer.button('Carry to the target').click();
  await expect(page.getByRole('alert').last()).toContainText('would miss a change of MGR');
  await designer.button('Carry without comparing').click();
  await expect
    .poll(() => designer.saved('emp_type2').links.map(({ to }) => to))
    .toContain('tgt_new_version.MGR');
});
