import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { build, preview } from 'vite';
import { addNode, edgesOf, emptyMapping, type Mapping } from '../../packages/mapping/src/index.ts';
import {
  CHROMIUM,
  REPOSITORY,
  rowloom,
  serveProject,
  temporaryFolder,
} from '../../packages/testing/src/index.ts';
import { noteGoal } from './goals.ts';
import { median } from './measure.ts';

const [NODES, PORTS, FRAMES, ROUNDS] = [60, 67, 60, 5];

export const VIEWPORT = { width: 1700, height: 1000 };

const BARE = `
import '@xyflow/react/dist/style.css';
import { ReactFlow } from '@xyflow/react';
import { createElement } from 'react';
import { createRoot } from 'react-dom/client';
import elements from './elements.json';
createRoot(document.getElementById('root')).render(createElement(ReactFlow, { ...elements, fitView: true, minZoom: 0.15 }));
`;

/** A source and a chain of expressions, through which all its ports pass. */
function wideMapping(): Mapping {
  const mapping = emptyMapping();
  const ports = Array.from({ length: PORTS }, (_, index) => ({ name: `c${index}` }));
  const columns = ports.map((port) => ({ ...port, type: 'integer' }));
  let { name: before } = Object.assign(addNode(mapping, 'source', { x: 0, y: 0 }), {
    connection: 'hr',
    table: 'wide',
    columns,
  });
  for (let index = 1; index < NODES; index++) {
    const node = addNode(mapping, 'expression', {
      x: (index % 10) * 210,
      y: Math.floor(index / 10) * 150,
    });
    node.inputs = ports;
    for (const { name } of ports)
      mapping.links.push({ from: `${before}.${name}`, to: `${node.name}.${name}` });
    before = node.name;
  }
  return mapping;
}

async function serveBare({
  nodes,
  links,
  layout,
}: Mapping): Promise<Awaited<ReturnType<typeof preview>>> {
  const root = temporaryFolder();
  const defaultNodes = nodes.map(({ name }) => ({
    id: name,
    position: layout[name],
    data: { label: name },
  }));
  const defaultEdges = edgesOf(links).map(({ from, to }, id) => ({
    id: String(id),
    source: from.node,
    target: to.node,
  }));
  symlinkSync(join(REPOSITORY, 'node_modules'), join(root, 'node_modules'), 'junction');
  writeFileSync(join(root, 'elements.json'), JSON.stringify({ defaultNodes, defaultEdges }));
  writeFileSync(join(root, 'main.js'), BARE);
  writeFileSync(
    join(root, 'index.html'),
    '<div id="root" style="width:1100px;height:570px"></div><script type="module" src="./main.js"></script>',
  );
  await build({ root, configFile: false, logLevel: 'error' });
  return preview({
    root,
    configFile: false,
    logLevel: 'error',
    preview: { host: '127.0.0.1', port: 0 },
  });
}

/** Milliseconds of the main thread's processor time for each move, with one move to a frame. */
async function timeDrag(page: Page, name: string): Promise<number> {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busy = async (): Promise<number> => {
    const { metrics } = await session.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'TaskDuration')?.value ?? Number.NaN;
  };
  const card = page.locator(`.react-flow__node[data-id="${name}"]`);
  await card.click();
  await page.waitForTimeout(1000);
  const box = await card.boundingBox();
  if (!box) throw new Error('The card to drag is not shown.');
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  await page.mouse.down();
  await page.mouse.move(x + 5, y, { steps: 3 });
  const start = await busy();
  for (let frame = 1; frame <= FRAMES; frame++) {
    const angle = (2 * Math.PI * frame) / FRAMES;
    await page.mouse.move(x + 60 * Math.sin(angle) + 10, y + 40 - 40 * Math.cos(angle));
  }
  const spent = (await busy()) - start;
  await page.mouse.up();
  await session.detach();
  if ((await card.boundingBox())?.x === box.x) throw new Error('The card did not move.');
  return (1000 * spent) / FRAMES;
}

/** Drags a card of the mapping that a page shows, and the same one among plain nodes. */
export async function compareDragging(ours: Page, mapping: Mapping, card: string): Promise<string> {
  const bare = await serveBare(mapping);
  const theirs = await ours.context().newPage();
  try {
    await theirs.goto(bare.resolvedUrls?.local[0] ?? '');
    const rounds: [number, number][] = [];
    for (let round = 0; round < ROUNDS; round++)
      rounds.push([await timeDrag(ours, card), await timeDrag(theirs, card)]);
    const [own, plain] = [0, 1].map((side) => median(rounds.map((times) => times[side])));
    noteGoal({
      work: `dragging among ${mapping.nodes.length} nodes`,
      ratio: own / plain,
      most: 1.5,
    });
    return `${own.toFixed(2)} ms a frame, and ${plain.toFixed(2)} ms in bare React Flow.`;
  } finally {
    await Promise.all([theirs.close(), bare.close()]);
  }
}

export async function benchDragging(): Promise<void> {
  const [project, mapping] = [temporaryFolder(), wideMapping()];
  await rowloom(project, 'init', '--demo');
  writeFileSync(join(project, 'mappings', 'wide.json'), JSON.stringify(mapping));
  const server = await serveProject(project);
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  try {
    const page = await (await browser.newContext({ viewport: VIEWPORT })).newPage();
    await page.goto(server.address);
    await page.getByRole('navigation').getByRole('link', { name: 'wide', exact: true }).click();
    const outcome = await compareDragging(page, mapping, 'Expression_24');
    console.log(`Dragging among ${NODES} nodes with ${NODES * PORTS} ports: ${outcome}`);
  } finally {
    await Promise.all([browser.close(), server.stop()]);
  }
}
