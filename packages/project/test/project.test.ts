import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { analyse, emptyMapping, parseConnectionUrl } from '@rowloom/mapping';
import { REPOSITORY, temporaryFolder } from '@rowloom/testing';
import { RowloomError } from '@rowloom/values';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Connections, Project } from '../src/index.ts';

const GOOD = readFileSync(join(REPOSITORY, 'examples/demo/mappings/emp_type1.json'), 'utf8');

function holding(text, project = Project.create(temporaryFolder())) {
  mkdirSync(join(project.root, 'mappings'), { recursive: true });
  writeFileSync(join(project.root, 'mappings/m.json'), text);
  return project;
}

test('a file that is opened and saved stays the same, however its editor saved it', () => {
  const project = holding(
    `\ufeff${JSON.stringify(JSON.parse(GOOD), undefined, '\t').replaceAll('\n', '\r\n')}`,
  );
  const { content, revision } = project.read('mapping', 'm');
  project.save('mapping', 'm', content, { revision });
  expect(readFileSync(join(project.root, 'mappings/m.json'), 'utf8')).toBe(GOOD);
});

test('a comma at the end of a list, and a type in capitals, are read as meant', () => {
  const typed = GOOD.replace(/\n {2}\],/g, ',\n  ],').replaceAll('decimal(7,2)', 'DECIMAL(7, 2)');
  expect(analyse(holding(typed).read('mapping', 'm').content).diagnostics).toEqual([]);
});

test.each([
  ['// mine\n{}', 'is damaged at line 1, column 1: JSON has no comments. Use a description.'],
  ['', 'is empty.'],
  [
    '{\n  "formatVersion": 1,\n  "nodes": [',
    'is damaged at line 3, column 13: the file ends too early.',
  ],
  ['{\n<<<<<<< HEAD\n}', 'is damaged at line 2, column 1: it has an unresolved merge conflict.'],
  ['{"links": [], "links": []}', 'is damaged at line 1, column 15: "links" is given twice.'],
  ['['.repeat(100_000), 'is damaged at line 1, column 51: it is nested more than 50 levels deep.'],
  [Buffer.from(GOOD, 'utf16le').fill(0xff, 0, 1), 'is not UTF-8 text. Save it as UTF-8.'],
  ['{"formatVersion": 2}', 'was written by a newer Rowloom (format 2). Upgrade to open it.'],
  ['{"formatVersion": 1, "nodes": []}', 'is not valid at links: This is missing.'],
  [
    GOOD.replace('"uniqueKey"', '"uniqeKey"'),
    'is not valid at nodes[src_EMP]: Unrecognized key: "uniqeKey".',
  ],
])('a damaged file is refused with its place and cause (%#)', (text, message) => {
  expect(() => holding(text).read('mapping', 'm')).toThrow(`mappings/m.json ${message}`);
});

test('a file with random damage is read or explained', () => {
  const project = holding(GOOD);
  const property = fc.property(
    fc.nat(GOOD.length),
    fc.nat(8),
    fc.string({ maxLength: 3 }),
    (at, cut, inserted) => {
      try {
        holding(GOOD.slice(0, at) + inserted + GOOD.slice(at + cut), project).read('mapping', 'm');
      } catch (error) {
        expect(error).toBeInstanceOf(RowloomError);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a save is refused if the file changed meanwhile, but may be repeated', () => {
  const project = Project.create(temporaryFolder());
  const revision = project.create('mapping', 'm', emptyMapping());
  const save = (description) =>
    project.save('mapping', 'm', { ...emptyMapping(), description }, { revision });
  expect(save('first')).toBe(save('first'));
  expect(() => save('second')).toThrow('was changed by something else');
  expect(project.read('mapping', 'm').content.description).toBe('first');

  project.save('mapping', 'm', emptyMapping());
  const kept = join(project.root, '.rowloom/deleted');
  expect(readFileSync(join(kept, readdirSync(kept)[0]), 'utf8')).toContain('first');
});

test('a name cannot lead out of the project, or onto another file', () => {
  const project = holding(GOOD);
  expect(() => project.read('mapping', '../rowloom')).toThrow('cannot be the name of a mapping');
  expect(() => project.create('workflow', 'M', { formatVersion: 1, tasks: [] })).toThrow(
    'already has a mapping m',
  );
});

test('a password is in no file as text, and goes only to the server that it was given for', () => {
  const project = Project.create(temporaryFolder());
  const connections = new Connections(project);
  connections.save('db', parseConnectionUrl('postgres://u:hunter2@127.0.0.1/d'), 'create');
  expect(connections.resolve('db').password).toBe('hunter2');
  const files = readdirSync(project.root, { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile(),
  );
  expect(
    files.filter((file) => readFileSync(join(file.parentPath, file.name)).includes('hunter2')),
  ).toEqual([]);

  connections.save('db', parseConnectionUrl('postgres://u@127.0.0.2/d'), 'overwrite');
  expect(connections.resolve('db').password).toBeUndefined();
});

test('a new file shares no saved state with a deleted one, which may come back', () => {
  const project = Project.create(temporaryFolder());
  project.create('mapping', 'first', emptyMapping());
  project.move('mapping', 'first', 'second');
  const removedAt = project.remove('mapping', 'second');
  project.create('mapping', 'first', emptyMapping());
  project.restore('mapping', 'second', removedAt);
  expect(project.savedAsOf('mapping', 'second')).toBe('first');
  expect(project.savedAsOf('mapping', 'first')).toMatch(/^first-/);
});

test.each(['aux', 'COM1', 'nul.old'])(
  'no file is called %s, which Windows could not check out',
  (name) => {
    const project = Project.create(temporaryFolder());
    expect(() => project.create('mapping', name, emptyMapping())).toThrow('no file can on Windows');
    project.create('mapping', `${name.replace('.', '')}_load`, emptyMapping());
  },
);

test('a view follows a change of the same size, made in place and at once', () => {
  const project = holding(GOOD);
  const { content } = project.view('mapping', 'm');
  expect(project.view('mapping', 'm').content).toBe(content);
  expect(() => content.nodes.pop()).toThrow(TypeError);
  holding(GOOD.replace('Type 1', 'Type 7'), project);
  expect(project.view('mapping', 'm').content.description).toMatch(/^Type 7/);
});
