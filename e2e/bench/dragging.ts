import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { build, preview } from 'vite';
import { addNode, emptyMapping, type Mapping } from '../../packages/mapping/src/index.ts';
import {
  CHROMIUM,
  REPOSITORY,
  rowloom,
  serveProject,
  temporaryFolder,
} from '../../packages/testing/src/index.ts';
import { median } from './measure.ts';

const [NODES, PORTS, FRAMES, ROUNDS] = [60, 67, 60, 5];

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

async function serveBare({ nodes, layout }: Mapping): Promise<Awaited<ReturnType<typeof preview>>> {
  const root = temporaryFolder();
  const defaultNodes = nodes.map(({ name }) => ({
    id: name,
    position: layout[name],
    data: { label: name },
  }));
  const defaultEdges = nodes
    .slice(1)
    .map(({ name }, index) => ({ id: name, source: nodes[index]?.name, target: name }));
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
async function timeDrag(page: Page): Promise<number> {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busy = async (): Promise<number> => {
    const { metrics } = await session.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'TaskDuration')?.value ?? Number.NaN;
  };
  const card = page.locator('.react-flow__node[data-id="Expression_24"]');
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

export async function benchDragging(): Promise<void> {
  const [project, mapping] = [temporaryFolder(), wideMapping()];
  await rowloom(project, 'init', '--demo');
  writeFileSync(join(project, 'mappings', 'wide.json'), JSON.stringify(mapping));
  const [server, bare] = await Promise.all([serveProject(project), serveBare(mapping)]);
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  try {
    const viewport = { width: 1700, height: 1000 };
    const [ours, theirs] = [
      await browser.newPage({ viewport }),
      await browser.newPage({ viewport }),
    ];
    await theirs.goto(bare.resolvedUrls?.local[0] ?? '');
    await ours.goto(server.address);
    await ours.getByRole('navigation').getByRole('link', { name: 'wide', exact: true }).click();
    const rounds: [number, number][] = [];
    for (let round = 0; round < ROUNDS; round++)
      rounds.push([await timeDrag(ours), await timeDrag(theirs)]);
    const [own, plain] = [
      median(rounds.map(([time]) => time)),
      median(rounds.map(([, time]) => time)),
    ];
    console.log(
      `Dragging among ${NODES} nodes with ${NODES * PORTS} ports: ${own.toFixed(2)} ms a frame`,
    );
    console.log(
      `Bare React Flow: ${plain.toFixed(2)} ms. Ratio ${(own / plain).toFixed(2)}, goal 1.5`,
    );
  } finally {
    await Promise.all([browser.close(), server.stop(), bare.close()]);
  }
}
