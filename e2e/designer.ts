import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect } from '@playwright/test';
import { CHROMIUM, demoProject, openSqlite, serveProject } from '../packages/testing/src/index.ts';

/** The designer of a fresh demo project, driven as a user would. */
export class Designer {
  constructor(page, project, server) {
    this.page = page;
    this.project = project;
    this.server = server;
    this.settings = page.getByRole('complementary', { name: 'Settings' });
    this.totals = page.getByLabel('Totals', { exact: true });
    this.saveState = page.getByLabel('Save state');
  }

  button(name) {
    return this.page.getByRole('button', { name, exact: true });
  }

  tab(name) {
    return this.page.getByRole('tab', { name });
  }

  card(name) {
    return this.page.locator(`.react-flow__node[data-id="${name}"]`);
  }

  count(edge) {
    return this.page.locator(`[data-edge="${edge}"]`);
  }

  get rows() {
    return this.page.locator('tr[data-row]');
  }

  /** Waits until the preview has these values in some of its columns, with a row as one text. */
  async expectRows(columns, rows) {
    const read = (lines, names) => {
      const [head = [], ...body] = lines.map(({ children }) => [...children]);
      const places = names.map((name) => head.findIndex((th) => th.firstChild?.data === name));
      return body.map((cells) => places.map((at) => cells[at]?.textContent).join(' '));
    };
    const lines = this.page.locator('.grid thead tr, .grid tr[data-row]');
    await expect.poll(() => lines.evaluateAll(read, columns.split(' '))).toEqual(rows);
  }

  async open(name) {
    await this.page.getByRole('navigation').getByRole('link', { name, exact: true }).click();
    await expect(this.page.getByRole('heading', { name, level: 1 })).toBeVisible();
  }

  async select(name, what = 'node') {
    await this.card(name).locator('.card-head').click();
    await expect(this.page.getByLabel(`Name of the ${what}`)).toHaveValue(name);
  }

  async create(kind, name) {
    await this.button(`New ${kind}`).click();
    await this.page.getByLabel('Name *', { exact: true }).fill(name);
  }

  async clickCanvas() {
    await this.page.locator('.react-flow__pane').click({ position: { x: 250, y: 8 } });
  }

  async choose(label, option) {
    await this.page.getByRole('combobox', { name: label, exact: true }).click();
    await this.page.getByRole('option', { name: option, exact: true }).click();
  }

  /** Chooses several options of one list, in order. */
  async pick(label, options) {
    await this.page.getByRole('combobox', { name: label, exact: true }).click();
    for (const name of options) await this.page.getByRole('option', { name, exact: true }).click();
    await this.page.keyboard.press('Escape');
  }

  async toggle(label) {
    await this.page.getByRole('switch', { name: new RegExp(`^${label}`) }).click();
  }

  async drag(from, to) {
    await from.scrollIntoViewIfNeeded();
    const box = await from.boundingBox();
    await this.page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
    await this.page.mouse.down();
    await this.page.mouse.move(to.x, to.y, { steps: 8 });
    await this.page.mouse.up();
  }

  async drop(list, item, x, y) {
    const canvas = await this.page.locator('.canvas').boundingBox();
    const dragged = this.page
      .getByRole('list', { name: list })
      .getByRole('button', { name: item, exact: true });
    await this.drag(dragged, { x: canvas.x + x, y: canvas.y + y });
  }

  /** As from the desktop. Each file is given by its name and its text. */
  async dropFiles(files, place = this.page.locator('.react-flow__pane')) {
    const dataTransfer = await this.page.evaluateHandle((entries) => {
      const transfer = new DataTransfer();
      for (const [name, text] of entries) transfer.items.add(new File([text], name));
      return transfer;
    }, Object.entries(files));
    await place.dispatchEvent('drop', { dataTransfer, clientX: 500, clientY: 200 });
  }

  async rename(label, name) {
    await this.page.getByLabel(label, { exact: true }).fill(name);
    await this.page.keyboard.press('Enter');
  }

  async dropNode(kind, name, x, y) {
    await this.drop('Nodes', kind, x, y);
    await this.rename('Name of the node', name);
  }

  async dropTable(connection, table, kind, name, x, y) {
    await this.drop(`Tables of ${connection}`, table, x, y);
    await this.page.getByRole('menuitem', { name: kind }).click();
    await expect(this.page.getByLabel('Name of the node')).toHaveValue(new RegExp(`_${table}$`));
    await this.rename('Name of the node', name);
  }

  /** Each end is `node` or `node.group`. */
  async wire(from, to) {
    const partOf = (end) => {
      const [node, group] = end.split('.');
      return this.card(node).locator(group ? `[data-group="${group}"]` : '.card-head');
    };
    const box = await partOf(to).boundingBox();
    await this.drag(partOf(from).locator('.react-flow__handle.source'), {
      x: box.x + box.width / 2,
      y: box.y + box.height / 2,
    });
  }

  /** Replaces the text of a Monaco editor, key by key. */
  async type(label, text) {
    const input = this.page.getByRole('textbox', { name: label, exact: true });
    await this.page.locator('.code-input').filter({ has: input }).click();
    await this.page.keyboard.press('ControlOrMeta+A');
    await this.page.keyboard.type(text);
    await this.page.keyboard.press('Escape');
  }

  async run(outcome, button = this.button('Run')) {
    // A request that still lacks its confirmation may be answered late.
    const started = this.page.waitForResponse(
      (answer) => /runs\.(re)?start/.test(answer.url()) && answer.ok(),
    );
    await button.click();
    const { runId } = (await (await started).json()).result.data;
    await expect(this.page.locator(`[data-run="${runId}"]`)).toContainText(outcome);
  }

  /** Fails on what axe finds serious in the page as it is now. */
  async expectAccessible() {
    await this.page.evaluate(() =>
      Promise.all(
        document
          .getAnimations()
          .filter(({ effect }) => effect.getTiming().iterations !== Infinity)
          .map(({ finished }) => finished.catch(() => {})),
      ),
    );
    const { violations } = await new AxeBuilder({ page: this.page }).setLegacyMode().analyze();
    const serious = violations.filter(({ impact }) => ['serious', 'critical'].includes(impact));
    expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual(
      [],
    );
  }

  async expectAccessibleInBothThemes() {
    for (const colorScheme of ['dark', 'light']) {
      await this.page.emulateMedia({ colorScheme });
      const root = this.page.locator('html');
      await expect(root).toHaveAttribute('data-mantine-color-scheme', colorScheme);
      await this.expectAccessible();
    }
  }

  async goTo(path) {
    await this.page.goto(new URL(path, this.server.address).href);
  }

  async nextDay() {
    await this.button('Next day').click();
    await this.page.getByRole('button', { name: 'Dismiss' }).click();
  }

  task(name) {
    return this.page
      .getByRole('list', { name: 'Tasks of the run' })
      .getByRole('listitem', { name, exact: true });
  }

  pathOf(name, folder = 'mappings') {
    return join(this.project, folder, `${name}.json`);
  }

  saved(name, folder) {
    return JSON.parse(readFileSync(this.pathOf(name, folder), 'utf8'));
  }

  database(name) {
    return openSqlite(join(this.project, 'data', `${name}.db`));
  }
}

/** Fills with the errors of a page, and with its requests to other places. */
export function faultsOf(page, origin) {
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on(
    'request',
    (request) =>
      /^(data|blob):/.test(request.url()) ||
      request.url().startsWith(origin) ||
      faults.push(request.url()),
  );
  // The browser logs every answer that is not a success, and some of those are meant.
  page.on(
    'console',
    (entry) =>
      entry.type() === 'error' &&
      !entry.text().startsWith('Failed to load resource') &&
      faults.push(entry.text()),
  );
  return faults;
}

export const test = base.extend({
  needsChromium: [
    async ({ headless }, use, info) => {
      info.skip(!CHROMIUM, 'Chromium is not installed');
      await use(headless);
    },
    { auto: true },
  ],
  /** What `rowloom start` is given. */
  serverOptions: [[], { option: true }],
  async designer({ page, serverOptions }, use) {
    const project = await demoProject();
    const designer = new Designer(page, project, await serveProject(project, 0, ...serverOptions));
    const faults = faultsOf(page, new URL(designer.server.address).origin);
    await page.goto(designer.server.address);
    await use(designer);
    await designer.server.stop();
    expect(faults).toEqual([]);
  },
});
