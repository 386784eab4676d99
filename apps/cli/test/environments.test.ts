import { join } from 'node:path';
import { launch, openSqlite, rowloom, temporaryFolder } from '@rowloom/testing';
import { expect, test } from 'vitest';

test('--env and ROWLOOM_ENV choose the environment, and a protected one wants --yes', async () => {
  const project = temporaryFolder();
  const live = openSqlite(join(project, 'live.db'));
  await live.exec('CREATE TABLE t (id INTEGER); INSERT INTO t VALUES (1)');
  const inProduction = (...args) => launch(project, args, { ROWLOOM_ENV: 'production' }).finished;
  await rowloom(project, 'init');
  await rowloom(project, 'connection', 'add', 'db', live.url, '--env', 'production');
  await rowloom(project, 'environment', 'protect', 'production');
  await inProduction('new', 'copy', 'm', '--source', 'db:t', '--target', 'db:u', '--create-target');

  const [usual, mistyped, unconfirmed, listed] = await Promise.all([
    rowloom(project, 'run', 'm'),
    inProduction('run', 'm', '--env', 'prod'),
    inProduction('run', 'm'),
    rowloom(project, 'environment', 'list'),
  ]);
  expect([usual.status, mistyped.status, unconfirmed.status]).toEqual([1, 1, 1]);
  expect(usual.stderr).toContain('The environment development has no connection db.');
  expect(mistyped.stderr).toContain('no environment prod. It has development, production.');
  expect(unconfirmed.stderr).toContain('production is protected. Confirm with --yes.');
  expect(listed.stdout).toContain(
    'development\n  db: not set\nproduction (protected)\n  db: sqlite',
  );

  const { stdout } = await inProduction('run', 'm', '--yes', '--json');
  expect(JSON.parse(stdout)).toMatchObject({ environment: 'production', inserted: 1 });
  expect(await live.rows('SELECT * FROM u')).toHaveLength(1);
  await live.close();
});

test('slips with environments and shared connections are refused or pointed out', async () => {
  const project = temporaryFolder();
  const command = (line, ...more) => rowloom(project, ...line.split(' '), ...more);
  await command('init');
  await command('connection add out file:out');
  await command('environment add production --protected');
  await command('connection share out --env production');
  const [mistyped, empty, unconfirmed, replaced] = await Promise.all([
    command('connection add db sqlite:a.db --env prodution'),
    command('connection add db sqlite:a.db --env', ''),
    command('environment remove production'),
    command('connection add out file:other --replace'),
  ]);
  expect(mistyped.stderr).toContain('Did you mean production?');
  expect(empty.stderr).toContain('--env is empty.');
  expect(unconfirmed.stderr).toContain('since it is protected. Confirm with --yes.');
  for (const { stdout } of [replaced, await command('connection remove out')])
    expect(stdout).toContain('It is shared, so the change holds for production too.');
  expect((await command('environment remove production --yes')).status).toBe(0);
});
