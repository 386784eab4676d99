import { expect, test } from 'vitest';
import { outcomeOf } from '../src/runs/crashes.ts';
import { copy, Site, target, wired } from './site.ts';

test('a load that died between its appended file and its database is in doubt', async () => {
  const site = await Site.open();
  site.connect('out', 'file:out');
  const { nodes, links } = copy('customer', 'copied');
  site.save('mapping', 'm', {
    nodes: [...nodes, target('log.csv', { name: 'file', connection: 'out', append: true })],
    links: [...links, ...wired('src', 'file')],
  });
  const [task] = (await site.succeed('m')).tasks;
  const died = { ...task, receipt: { ...task.receipt, mark: 'never written' } };
  expect((await outcomeOf(died, 'It died.', site.workspace)).error).toMatchObject({
    code: 'commit-unknown',
    message: 'It died. It was committing, so its rows may have been appended to log.csv.',
  });
  expect((await outcomeOf(task, '', site.workspace)).committed).toBe(true);
});
