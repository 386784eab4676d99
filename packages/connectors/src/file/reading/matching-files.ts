import { createReadStream, readdirSync, statSync } from 'node:fs';
import { dirname, posix, win32 } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { type FileFormat, fitsPattern, isFilePattern } from '@rowloom/mapping';
import { codeOf, messageOf, RowloomError } from '@rowloom/values';
import { realPathOf } from '../../real-path.ts';
import { withSlashes } from '../file-names.ts';
import type { Folder } from '../folder.ts';
import { badFile, type InputFile } from './table.ts';
import { linesOf, textOf } from './text.ts';

const GZIP_SIGNATURE = '1f8b';
/** Hidden files, and the locks that Excel puts beside an open workbook. */
const UNSEEN = /^(\.|~\$)/;

/** Letter case does not matter, unless it is all that tells two files apart. */
function matching(folder: Folder, pattern: string): string[] {
  if (folder.has(pattern)) return [pattern];
  const { dir, base } = posix.parse(withSlashes(pattern));
  const path = dirname(folder.pathOf(pattern));
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const names = (isFolder ? readdirSync(path) : [])
    .filter((name) => !UNSEEN.test(name) && fitsPattern(name, base))
    .map((name) => posix.join(dir, name))
    .filter((name) => folder.has(name));
  const isPattern = isFilePattern(base);
  if (names.length === 1 || (isPattern && names.length > 1)) return names.sort();
  const what = isPattern ? `that matches ${pattern}` : pattern;
  throw new RowloomError('unknown-table', `Connection ${folder.name} has no file ${what}.`, {
    field: 'table',
  });
}

async function isGzip(path: string): Promise<boolean> {
  return (await buffer(createReadStream(path, { end: 1 }))).toString('hex') === GZIP_SIGNATURE;
}

/** Opens a file for some work, and explains what goes wrong with it. */
export async function withFile<T>(
  folder: Folder,
  name: string,
  work: (file: InputFile) => Promise<T>,
): Promise<T> {
  const closers: InputFile['closers'] = [];
  try {
    const path = realPathOf(folder.pathOf(name));
    return await work({
      name,
      path,
      bytes: statSync(path).size,
      isPacked: await isGzip(path),
      closers,
    });
  } catch (error) {
    if (error instanceof RowloomError || codeOf(error) === undefined) throw error;
    throw badFile(`${name} cannot be read: ${messageOf(error)}.`);
  } finally {
    for (const close of closers) await close();
  }
}

/** The files that a name, a pattern or a file list stands for, in the order in which they are read. */
export async function filesNamed(
  folder: Folder,
  name: string,
  { list: isList, listedByName }: Pick<FileFormat, 'list' | 'listedByName'>,
): Promise<[string, ...string[]]> {
  const named = matching(folder, name);
  const listed: string[][] = [];
  const paths = new Map<string, string>();
  const nameIn = (line: string, list: string): string => {
    if (!listedByName) return line;
    const own = posix.join(posix.dirname(withSlashes(list)), win32.basename(line));
    const first = paths.get(own) ?? line;
    paths.set(own, first);
    if (first === line) return own;
    throw badFile(
      `The list ${name} has ${first} and ${line}, and both would be read from ${own}. Give them different names.`,
    );
  };
  for (const list of isList ? named : []) {
    await withFile(folder, list, async (file) => {
      for await (const lines of linesOf(file, (await textOf(file)).chunks))
        for (const { text } of lines) listed.push(matching(folder, nameIn(text.trim(), list)));
    });
  }
  const [first, ...others] = isList ? listed.flat() : named;
  if (first === undefined) throw badFile(`The list ${name} names no file.`);
  return [first, ...others];
}
