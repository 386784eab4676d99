import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rowloom, temporaryFolder } from '@rowloom/testing';
import { expect, test } from 'vitest';
import {
  exportOf,
  fileSource,
  fileTarget,
  instance,
  reading,
  tag,
  wire,
} from '../../../packages/runtime/test/powercenter/xml.ts';

test('an export is imported, run on the files of a folder, and compared with the old output', async () => {
  const [project, files] = [temporaryFolder(), join(temporaryFolder(), 'old files')];
  const run = async (...args) => {
    const { status, stdout } = await rowloom(project, ...args, '--json');
    return { exit: status, ...JSON.parse(stdout) };
  };
  const ports = ['ID integer', 'CITY string'];
  const mapping = tag(
    'MAPPING',
    { NAME: 'm_Towns' },
    reading('IN', ports),
    instance('OUT', 'Target Definition'),
    wire('SQ', 'OUT', 'ID CITY'),
  );
  const text = exportOf({ Old: [fileSource('IN', ports), fileTarget('OUT', ports), mapping] });
  const contents = {
    whole: text,
    'cut.xml': text.slice(0, -40),
    'IN.dat': 'ID,CITY\n1,Oslo\n2,Rome\n',
    'old.out': '2,Roma\n1,Oslo\n',
  };
  mkdirSync(files);
  for (const [name, content] of Object.entries(contents)) writeFileSync(join(files, name), content);
  await run('init');

  expect(await run('import', join(files, 'whole'), join(files, 'cut.xml'))).toMatchObject({
    exit: 1,
    error: expect.stringMatching(/cut.xml is damaged at line \d+/),
  });
  expect((await run('migration')).items).toEqual([]);
  expect(await run('import', join(files, 'whole'), '--files', files)).toMatchObject({
    exit: 0,
    items: [{ kind: 'mapping', name: 'm_Towns', valid: true, diagnostics: [] }],
  });
  await run('run', 'm_Towns');
  expect(readFileSync(join(files, 'out.out'), 'utf8')).toBe('1,Oslo\n2,Rome\n');
  expect(await run('compare', 'files:out.out', 'files:old.out', '--key', 'column1')).toMatchObject({
    exit: 1,
    counts: { equal: 1, different: 1 },
  });
});
