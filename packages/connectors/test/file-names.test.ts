import { win32 } from 'node:path';
import { expect, test } from 'vitest';
import { canBeStored, staysWithin } from '../src/file/file-names.ts';

test.each([
  ['C:\\in\\2025\\a.csv', true],
  ['c:\\IN\\a.csv', true],
  ['C:\\in', false],
  ['C:\\inner\\a.csv', false],
  ['C:\\in\\.git\\config', false],
  ['D:\\in\\a.csv', false],
  ['\\\\server\\in\\a.csv', false],
])('whether %s is within C:\\in on Windows', (path, isWithin) =>
  expect(staysWithin(win32.relative('C:\\in', path))).toBe(isWithin),
);

test('a name that means something else on Windows is refused only there', () => {
  const special = ['NUL', 'in/aux.csv', 'com1\\a.csv', 'rowloom.json::$DATA', 'C:a', 'a.', 'a /b'];
  expect(special.filter((name) => canBeStored(name, 'win32'))).toEqual([]);
  expect(special.filter((name) => canBeStored(name, 'linux'))).toEqual(special);
  const usual = ['console.csv', 'a/../b.csv', './in/*.csv', 'null.txt'];
  expect(usual.filter((name) => canBeStored(name, 'win32'))).toEqual(usual);
});
