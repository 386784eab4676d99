import { expect, test } from 'vitest';
import { folderOf, moveFolder, putInFolder } from '../src/index.ts';

const folders = putInFolder(putInFolder([], ['a'], 'HR/Daily'), ['b'], 'HRM');

test('a file is in one folder, and the folders around that exist', () => {
  expect(putInFolder(folders, ['a'], 'HRM')).toEqual([
    { path: 'HR', names: [] },
    { path: 'HR/Daily', names: [] },
    { path: 'HRM', names: ['a', 'b'] },
  ]);
});

test('a folder takes its own folders along, and gives them to its parent when it is removed', () => {
  const homes = (to) => ['a', 'b'].map((name) => folderOf(moveFolder(folders, 'HR', to), name));
  expect(homes('Staff')).toEqual(['Staff/Daily', 'HRM']);
  expect(homes('')).toEqual(['Daily', 'HRM']);
  expect(() => homes('HR/Daily')).toThrow('cannot go inside itself');
});
