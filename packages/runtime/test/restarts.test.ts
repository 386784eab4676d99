import { expect, test } from 'vitest';
import {
  call,
  copy,
  eventually,
  held,
  inTurn,
  link,
  load,
  logging,
  Site,
  shell,
  sql,
  statuses,
  text,
} from './site.ts';

const tracing = (name, settings) => shell(name, `echo ${name} >> trace`, settings);
const broken = (name, settings) => shell(name, 'test -e mended', settings);

test('a restart goes on from the failed task, with the values that the run had', async () => {
  const site = await Site.open();
  site.save('mapping', 'm', copy('customer', 'result'));
  site.save(
    'workflow',
    'inner',
    inTurn(logging('early'), broken('check'), logging('late', "'$$GIVEN $$COUNT'")),
  );
  site.save('workflow', 'wf', {
    parameters: [text('GIVEN'), text('COUNT')],
    ...inTurn(
      load('m'),
      sql('ask', 'SELECT count(*) FROM result', { into: ['COUNT'] }),
      call('inner'),
      logging('last', '$m.TgtSuccessRows'),
    ),
  });
  const failed = await site.run('wf', { parameters: { GIVEN: 'given' } });
  const again = await site.restart(failed);
  expect(again.error).toBe('inner.check: The command ended with status 1.');
  site.write('mended');
  await site.db.exec('DELETE FROM result');
  const done = await site.restart(again);
  expect(done).toMatchObject({ status: 'succeeded', restartOf: again.runId, inserted: 0 });
  expect(done.tasks[0]).toMatchObject({ keptFrom: failed.runId, inserted: 3 });
  expect(statuses(done)).toMatchObject({
    ask: 'kept',
    'inner.early': 'kept',
    'inner.check': 'succeeded',
  });
  expect([await site.log(), await site.rows('result')]).toEqual([['early', 'given 3', '3'], []]);
  expect(await site.monitor.get(done.runId)).toEqual(done);
  await expect(site.restart(done)).rejects.toThrow(
    'has not failed, so there is nothing to restart.',
  );
  await expect(site.restart(failed)).rejects.toThrow(`restarted already, as run ${again.runId}.`);
});

test('a restart repeats what followed the failure, but not what followed one that was allowed', async () => {
  const site = await Site.open();
  site.save('workflow', 'inner', {
    tasks: [shell('flawed', 'echo flawed >> trace; false', { mayFail: true })],
  });
  site.save('workflow', 'wf', {
    tasks: [
      call('inner'),
      broken('optional', { mayFail: true }),
      tracing('append'),
      broken('needed'),
      tracing('always'),
    ],
    links: [
      link('inner', 'optional'),
      link('optional', 'append', '$optional.Status != NOTSTARTED'),
      link('append', 'needed'),
      link('needed', 'always', '$needed.Status != NOTSTARTED'),
    ],
  });
  const failed = await site.run('wf');
  site.write('mended');
  expect((await site.restart(failed)).status).toBe('warning');
  expect(site.read('trace')).toBe('flawed\nappend\nalways\nalways\n');
});

test('a run or a restart that is refused does not stand in the way of the next restart', async () => {
  const site = await Site.open();
  site.save('workflow', 'wf', inTurn(tracing('first'), broken('second')));
  const failed = await site.run('wf');
  expect((await site.run('wf', { parameters: { TYPO: '1' } })).error).toBe(
    'wf has no parameter $$TYPO.',
  );
  site.save('workflow', 'wf', inTurn(tracing('first'), load('second')));
  expect((await site.restart(failed)).error).toBe('second: The project has no mapping second.');
  const refused = await site.restart(failed);
  site.save('workflow', 'wf', inTurn(tracing('first'), tracing('second')));
  expect(statuses(await site.restart(refused))).toEqual({ first: 'kept', second: 'succeeded' });
  expect(site.read('trace')).toBe('first\nsecond\n');
});

test('cancelling ends what runs or waits for a retry, and starts nothing more', async () => {
  const site = await Site.open();
  site.save('workflow', 'wf', {
    tasks: [
      tracing('done'),
      held('busy'),
      broken('retried', { retries: 1, retryDelaySeconds: 3600 }),
      tracing('handler'),
    ],
    links: [link('done', 'busy'), link('busy', 'handler', '$busy.Status != NOTSTARTED')],
  });
  const run = site.start('wf');
  await site.started('busy');
  await eventually(() => run.report.tasks[2].remark).toContain(
    'Attempt 1 failed, and the next is in 3600 s.',
  );
  await site.monitor.cancel(run.report.runId);
  const report = await run.finished;
  expect(report).toMatchObject({
    status: 'failed',
    cancelled: true,
    error: 'The run was cancelled.',
  });
  expect(statuses(report)).toEqual({
    done: 'succeeded',
    busy: 'failed',
    retried: 'failed',
    handler: 'skipped',
  });
  await expect(site.monitor.cancel(report.runId)).rejects.toThrow('has ended.');
  for (const name of ['busy', 'mended']) site.write(name);
  expect((await site.restart(report)).status).toBe('succeeded');
  expect(site.read('trace')).toBe('done\nhandler\n');
});

test('of two runs of a workflow at once, one is refused and leaves no trace', async () => {
  const site = await Site.open();
  site.save('workflow', 'wf', inTurn(tracing('first'), held('busy')));
  const runs = [site.start('wf'), site.start('wf')];
  await expect(Promise.all(runs.map((run) => run.recorded))).rejects.toThrow(
    /^wf is already running, as run \d/,
  );
  site.write('busy');
  await Promise.allSettled(runs.map((run) => run.finished));
  expect(await site.monitor.list({ limit: 5 })).toMatchObject([{ status: 'succeeded' }]);
  expect(site.read('trace')).toBe('first\n');
});

test('only the latest run of a workflow is restarted', async () => {
  const site = await Site.open();
  site.save('workflow', 'wf', inTurn(sql('s', 'DELETE FROM nope')));
  const [first, second] = [await site.run('wf'), await site.run('wf')];
  await expect(site.restart(first)).rejects.toThrow(`has been run since, as run ${second.runId}.`);
});
