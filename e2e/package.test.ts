import { execFile, spawn } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import {
  HAS_GIT,
  REPOSITORY,
  temporaryFolder,
  Visitor,
  watch,
} from '../packages/testing/src/index.ts';

/** Without what `npm test` has set for its own scripts. */
const CLEAN = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(lifecycle|package)_|npm_config_local_prefix|ROWLOOM_|NODE_ENV)/.test(name),
  ),
);

function run(program, args, cwd, env = {}) {
  return promisify(execFile)(program, args, { cwd, env: { ...CLEAN, ...env }, maxBuffer: 2 ** 26 });
}

/** better-sqlite3 downloads its binary, or else compiles it for a minute. This offers it the one of the checkout. */
async function prebuilt() {
  const [folder, module] = [temporaryFolder(), join(REPOSITORY, 'node_modules/better-sqlite3')];
  const { version } = JSON.parse(readFileSync(join(module, 'package.json'), 'utf8'));
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  await run('tar', ['czf', join(folder, name), 'build/Release/better_sqlite3.node'], module);
  return { npm_config_better_sqlite3_local_prebuilds: folder };
}

async function tarball() {
  const folder = temporaryFolder();
  // The build is there, and other tests are using it.
  const packed = await run(
    'npm',
    ['pack', '--ignore-scripts', '--json', '--pack-destination', folder],
    REPOSITORY,
  );
  return join(folder, JSON.parse(packed.stdout)[0].filename);
}

async function gitUrl() {
  const folder = temporaryFolder();
  const files = await run('git', ['ls-files', '-coz', '--exclude-standard'], REPOSITORY);
  for (const file of files.stdout
    .split('\0')
    .filter((one) => one && existsSync(join(REPOSITORY, one))))
    cpSync(join(REPOSITORY, file), join(folder, file));
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.org'];
  for (const args of [['init'], ['add', '.'], [...author, 'commit', '-m', 'All']])
    await run('git', args, folder);
  return `git+${pathToFileURL(folder)}`;
}

test.skipIf(!HAS_GIT).each([
  ['its tarball', tarball],
  ['a git URL', gitUrl],
])(
  'installed from %s, Rowloom serves and runs the demo with no network',
  async (_, source) => {
    const [prefix, project] = [temporaryFolder(), temporaryFolder()];
    const quick = [
      '--prefer-offline',
      '--loglevel=warn',
      '--no-audit',
      '--no-fund',
      '--prefix',
      prefix,
    ];
    const install = ['install', '--global', await source(), ...quick];
    const { stderr } = await run('npm', install, project, await prebuilt());
    // npm only warns when a folder is replaced while it unpacks there.
    expect(/TAR_ENTRY_ERROR.*/.exec(stderr)?.[0]).toBeUndefined();
    const loadEach = 'Object.keys(require("./package.json").dependencies).forEach(require)';
    await run(process.execPath, ['-e', loadEach], join(prefix, 'lib/node_modules/rowloom'));

    const log = join(prefix, 'network.log');
    const env = {
      ...CLEAN,
      ROWLOOM_TEST_NETWORK_LOG: log,
      NODE_OPTIONS: `--require "${join(REPOSITORY, 'e2e/offline.cjs')}"`,
    };
    const rowloom = (...args) =>
      watch(spawn(join(prefix, 'bin/rowloom'), args, { cwd: project, env }));
    expect((await rowloom('init', '--demo').finished).status).toBe(0);
    for (const [mode, workflow, inserted] of [
      [[], 'wf_emp_type1', 14],
      [['--sign-in'], 'wf_emp_type2', 8],
    ]) {
      const server = rowloom('start', '--no-open', '--port', '0', ...mode);
      onTestFinished(() => server.child.kill());
      const address = new URL(await server.printed(/http:\S+(?=\n)/));
      const token = address.searchParams.get('token');
      const user = token
        ? new Visitor(address.port, { authorization: `Bearer ${token}` })
        : await Visitor.setUp(address.href);
      const [script] = /\/assets\/\S+\.js/.exec((await user.send('GET', '/')).text);
      expect((await user.send('GET', script)).headers['content-type']).toContain('javascript');
      expect((await user.send('POST', '/v1/runs?wait=60', { name: workflow })).body).toMatchObject({
        status: 'succeeded',
        inserted,
      });
    }
    expect(new Set(readFileSync(log, 'utf8').trim().split('\n'))).toEqual(new Set(['started']));
  },
  600_000,
);
