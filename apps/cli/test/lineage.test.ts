import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rowloom, temporaryFolder } from '@rowloom/testing';
import { expect, test } from 'vitest';

test('a project within a repository is compared with its commit, and its sheet holds no formula', async () => {
  const repository = temporaryFolder();
  const project = join(repository, 'etl dir');
  const run = async (...args) => (await rowloom(project, ...args)).stdout;
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], {
      cwd: repository,
    });
  mkdirSync(project);
  await run('init', '--demo');
  git('init', '-q');
  git('add', 'etl dir/mappings/emp_type2.json');
  git('commit', '-qm', 'First');
  expect(await run('diff', 'emp_type2')).toContain('has not changed');
  expect(JSON.parse(await run('diff', 'emp_type1', '--json')).isNew).toBe(true);

  const path = join(project, 'mappings/emp_type2.json');
  const mapping = JSON.parse(readFileSync(path, 'utf8'));
  mapping.nodes.at(-1).columns[2].column = '=1+1';
  writeFileSync(path, JSON.stringify(mapping));
  expect(await run('diff', 'emp_type2')).toContain('columns.ENAME.column: (none) -> =1+1');
  expect(await run('sheet', 'emp_type2')).toContain(",'=1+1,");
  expect(JSON.parse(await run('lineage', 'hr:NONE.X', '--json')).code).toBe('unknown-column');

  Object.assign(mapping.nodes[0], { filter: 'BONUS > 0', nativeFilter: true });
  writeFileSync(path, JSON.stringify(mapping));
  await run('rename', 'emp_type2', 'staff');
  expect(await run('lineage', 'hr:EMP_DIM_SRC.BONUS')).toContain(
    'in the SQL of staff/src_EMP_DIM_SRC',
  );
  expect(await run('diff', 'staff')).toMatch(/^staff has changed since \w+ First\nchanged node/);
});
