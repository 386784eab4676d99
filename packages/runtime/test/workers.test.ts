import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { Site } from './site.ts';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

test('a process that lives on does not hold the results of its jobs', async () => {
  const { workspace } = await Site.open();
  const result = new WeakRef(await workspace.listTables('db'));
  await workspace.listTables('db');
  await setImmediate();
  collectGarbage();
  expect(result.deref()).toBeUndefined();
});
