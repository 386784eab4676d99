import { expect } from '@playwright/test';
import { CHROMIUM } from '../packages/testing/src/index.ts';
import { test } from './designer.ts';

test.skip(!CHROMIUM, 'Chromium is not installed');

const linksOf = ({ links }) => links.map(({ from, to }) => `${from} ${to}`).sort();

async function centreOf(locator) {
  await locator.hover({ trial: true, force: true });
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

async function choose(page, text) {
  await page.getByRole('dialog').getByRole('textbox').fill(text);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toBeHidden();
}

test('nodes are inserted, healed, added to a loose wire and wired port by port', async ({
  designer,
  page,
}) => {
  const original = linksOf(designer.saved('emp_type1'));
  const links = () => expect.poll(() => linksOf(designer.saved('emp_type1')));
  const canvas = await page.locator('.canvas').boundingBox();
  const empty = { x: canvas.x + 600, y: canvas.y + 40 };
  const dot = designer.card('exp_flags').locator('.card-head .source');

  const count = designer.count('lkp_EMP_SCD1>exp_flags');
  await count.click();
  await expect(page.locator('.react-flow__edge.selected')).toHaveCount(1);
  const filter = page.getByRole('list', { name: 'Nodes' }).getByRole('button', { name: 'Filter' });
  await designer.drag(filter, await centreOf(count));
  await links().toContain('Filter.lkp_SK exp_flags.lkp_SK');
  await page.keyboard.press('Delete');
  await links().toEqual(original);

  await dot.hover();
  await page.mouse.down();
  const upstream = await centreOf(designer.card('lkp_EMP_SCD1'));
  await page.mouse.move(upstream.x, upstream.y, { steps: 4 });
  await expect(page.locator('.wire-hint')).toHaveText('That wire would make a cycle.');
  await page.mouse.move(empty.x, empty.y, { steps: 4 });
  await page.mouse.up();
  await choose(page, 'sorter');
  await links().toContain('exp_flags.lkp_SK Sorter.lkp_SK');
  await page.keyboard.press('ControlOrMeta+Z');
  await links().toEqual(original);

  await designer.button('Ports of exp_flags').click();
  const port = (node, name) => designer.card(node).locator(`[data-port="${name}"]`);
  await port('exp_flags', 'EMPNO').click();
  await page.keyboard.press('Shift+ArrowDown');
  await expect(page.locator('.card-port [aria-pressed="true"]')).toHaveCount(2);
  await designer.drag(port('exp_flags', 'EMPNO').locator('.source'), empty);
  await choose(page, 'expression');
  await page.keyboard.press('e');
  await expect(page.locator('.port-wire')).toHaveCount(2);
  await designer.drag(
    port('exp_flags', 'JOB').locator('.source'),
    await centreOf(port('Expression', 'ENAME')),
  );
  await links().toContain('exp_flags.JOB Expression.ENAME');
  await page.keyboard.press('ControlOrMeta+F');
  await choose(page, 'lkp_SK lkp_EMP_SCD1');
  await expect(port('lkp_EMP_SCD1', 'lkp_SK').getByRole('button')).toHaveAttribute(
    'aria-pressed',
    'true',
  );
});

test('nodes are copied, arranged and annotated from keys, menus and the palette', async ({
  designer,
  page,
}) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.reload();
  const saved = (read) => expect.poll(() => read(designer.saved('emp_type1')));
  await expect(designer.totals).toBeVisible();
  await designer.select('lkp_EMP_SCD1');
  await page.keyboard.press('Alt+ArrowRight');
  await expect(page.getByLabel('Name of the node')).toHaveValue('exp_flags');
  await page.keyboard.press('ControlOrMeta+D');
  await saved(({ layout }) => layout).toHaveProperty('exp_flags_2');
  await designer.select('lkp_EMP_SCD1');
  await page.keyboard.press('c');
  await choose(page, 'exp_flags_2');
  await saved(linksOf).toContain('lkp_EMP_SCD1.lkp_SK exp_flags_2.lkp_SK');

  await page.locator('.react-flow__pane').click({ button: 'right', position: { x: 60, y: 20 } });
  await page.getByRole('menuitem', { name: 'Add a note' }).click();
  await expect(page.getByLabel('Text of the note')).toBeFocused();
  await page.keyboard.type('<b>Ask</b>');
  await saved(({ notes }) => notes?.[0].text).toBe('<b>Ask</b>');

  await designer.select('exp_flags');
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.press('ControlOrMeta+C');
  await page.keyboard.press('Alt+W');
  const rows = ({ layout }) => new Set(Object.values(layout).map(({ y }) => y)).size;
  await saved(rows).toBe(1);
  await page.keyboard.press('ControlOrMeta+K');
  await choose(page, 'tidy');
  await saved(rows).toBeGreaterThan(1);

  const links = linksOf(designer.saved('emp_type1'));
  await designer.create('mapping', 'copy');
  await designer.button('Create').click();
  await expect(page.getByText('drag one of its tables here')).toBeVisible();
  await designer.clickCanvas();
  await page.keyboard.press('ControlOrMeta+V');
  await expect.poll(() => linksOf(designer.saved('copy'))).toEqual(links);
  await page.keyboard.press('m');
  await page.keyboard.press('ControlOrMeta+/');
  await expect(page.getByRole('dialog')).toContainText('Wire to…');
});
