import { expect } from '@playwright/test';
import { test } from './designer.ts';

const linksOf = ({ links }) => links.map(({ from, to }) => `${from} ${to}`).sort();

/** Waits for the canvas to come to rest. */
async function centreOf(locator) {
  let before = '';
  const isStill = async () => {
    const [last, now] = [before, JSON.stringify(await locator.boundingBox())];
    before = now;
    return now === last;
  };
  await expect.poll(isStill, { intervals: [300] }).toBe(true);
  const { x, y, width, height } = JSON.parse(before);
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
  await expect(designer.card('Sorter')).toBeFocused();
  await page.keyboard.press('F2');
  await expect(page.getByLabel('Name of the node')).toBeFocused();
  await page.keyboard.press('ControlOrMeta+Z');
  await links().toEqual(original);

  await designer.button('Ports of exp_flags').click();
  const port = (node, name) => designer.card(node).locator(`[data-port="${name}"]`);
  await centreOf(port('exp_flags', 'EMPNO'));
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

test('cards are boxed, spread, cut, inserted and expanded, and each step is undone', async ({
  designer,
  page,
}) => {
  const saved = (read) => expect.poll(() => read(designer.saved('emp_type1')));
  const original = designer.saved('emp_type1');
  const boxOf = (name) => designer.card(name).boundingBox();
  const [source] = original.nodes;
  await expect(designer.totals).toBeVisible();

  const [first, third] = [await boxOf(source.name), await boxOf('exp_flags')];
  await page.keyboard.down('Shift');
  await page.mouse.move(first.x - 8, first.y - 30);
  await page.mouse.down();
  await page.mouse.move(third.x + third.width + 8, third.y + third.height + 50, { steps: 5 });
  await page.mouse.up();
  await page.keyboard.up('Shift');
  await expect(page.locator('.react-flow__node.selected')).toHaveCount(3);
  await page.keyboard.press('ControlOrMeta+X');
  await saved(({ nodes }) => nodes.length).toBe(original.nodes.length - 3);
  await page.keyboard.press('ControlOrMeta+Z');
  await saved((mapping) => mapping).toEqual(original);

  const lookup = await centreOf(designer.card('lkp_EMP_SCD1'));
  await designer.drag(designer.card('lkp_EMP_SCD1'), { x: lookup.x + 40, y: lookup.y - 120 });
  for (const name of [source.name, 'exp_flags'])
    await designer.card(name).click({ modifiers: ['ControlOrMeta'] });
  await page.keyboard.press('Alt+H');
  await saved(({ layout }) => layout.lkp_EMP_SCD1.x).toBe(original.layout.lkp_EMP_SCD1.x);

  await designer.dropNode('Sorter', 'by_name', 600, 60);
  await designer.drag(
    designer.card('by_name').locator('.card-head'),
    await centreOf(page.locator('.react-flow__edge[data-id="lkp_EMP_SCD1>exp_flags"]')),
  );
  await saved(linksOf).toContain('by_name.lkp_SK exp_flags.lkp_SK');

  const { layout } = designer.saved('emp_type1');
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.press('e');
  await expect(page.locator('.card[data-expanded]')).toHaveCount(original.nodes.length + 1);
  const overlaps = (cards) => {
    const boxes = cards.map((card) => card.getBoundingClientRect());
    const meet = (a, b) =>
      a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return boxes.filter((a) => boxes.some((b) => a !== b && meet(a, b))).length;
  };
  await expect.poll(() => page.locator('.card').evaluateAll(overlaps)).toBe(0);
  await page.getByLabel('Search the ports of exp_flags').fill('lkp_s');
  await expect(designer.card('exp_flags').locator('[data-port]')).toHaveText([
    /^lkp_SK/,
    /^lkp_SAL/,
  ]);
  expect(designer.saved('emp_type1').layout).toEqual(layout);
  await designer.button('Zoom In').click({ clickCount: 3, delay: 100 });
  await expect(page.locator('.react-flow__minimap-node')).toHaveCount(original.nodes.length + 1);
  await designer.button('Minimap').click();
  await expect(page.locator('.react-flow__minimap')).toBeHidden();

  await page.reload();
  await expect(designer.totals).toBeVisible();
  await designer.clickCanvas();
  await page.keyboard.press('Shift+N');
  await saved(({ notes }) => notes?.length).toBe(1);
  const [note] = designer.saved('emp_type1').notes;
  const corner = page.locator('.react-flow__resize-control.handle.bottom.right');
  const at = await centreOf(corner);
  await designer.drag(corner, { x: at.x + 40, y: at.y + 20 });
  await saved(({ notes }) => notes[0].width).toBeGreaterThan(note.width);
  await designer.drag(page.locator('.canvas-note-grip'), { x: at.x + 100, y: at.y });
  await saved(({ notes }) => notes[0].x).toBeGreaterThan(note.x);
});
