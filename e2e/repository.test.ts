import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FILE_KINDS, jsonSchemaOf } from '../packages/mapping/src/index.ts';
import { REPOSITORY, temporaryFolder } from '../packages/testing/src/index.ts';
import { functionReference } from './function-reference.ts';

test.each([
  ['packages/values', "import '@rowloom/sql';", 'noRestrictedImports'],
  ['packages/compiler', "import '@rowloom/engine';", 'noRestrictedImports'],
  ['packages/project', "import '../../engine/src/run.ts';", 'noRestrictedImports'],
  ['packages/mapping', "import 'node:fs';", 'noNodejsModules'],
  ['packages/workflow', "import 'pg';", 'noUndeclaredDependencies'],
  ['apps/web', "export { serve } from '@rowloom/server';", 'noRestrictedImports'],
])('the linter stops %s from saying %s', (place, line, rule) => {
  const copy = temporaryFolder();
  for (const file of ['biome.json', '.gitignore', `${place}/package.json`])
    cpSync(join(REPOSITORY, file), join(copy, file));
  mkdirSync(join(copy, place, 'src'));
  writeFileSync(join(copy, place, 'src/planted.ts'), `${line}\n`);
  const biome = join(REPOSITORY, 'node_modules/@biomejs/biome/bin/biome');
  const { status, stderr } = spawnSync(process.execPath, [biome, 'lint', '--colors=off', place], {
    cwd: copy,
    encoding: 'utf8',
  });
  expect(stderr).toContain(rule);
  expect(status).toBe(1);
});

// `npx vitest run e2e --update` rewrites these files.
test.each(FILE_KINDS)('the published JSON Schema of a %s is up to date', async (kind) => {
  await expect(`${JSON.stringify(jsonSchemaOf(kind), undefined, 2)}\n`).toMatchFileSnapshot(
    `../docs/schemas/${kind}.json`,
  );
});

test('the function reference is up to date', async () => {
  await expect(functionReference()).toMatchFileSnapshot('../docs/functions.md');
});
