import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { link, mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { FORMAT_VERSION } from '@rowloom/mapping';
import { codeOf, RowloomError } from '@rowloom/values';
import { ACCOUNTS } from './accounts-schema.ts';
import { AUDIT_LOG } from './audit-log.ts';
import type { DatabaseKind } from './database.ts';
import { HISTORY } from './history-schema.ts';
import { formatJsonFile } from './json-file.ts';
import { PRIVATE_FOLDER } from './private-folder.ts';
import type { Project } from './project.ts';

export const BACKUP_MARK = 'rowloom-backup.json';

const PLACE = /^(?:environments\/[^/]+\/)?([^/]+)$/;

/** @param path within the private folder */
export function databaseAt(path: string): DatabaseKind | undefined {
  return [HISTORY, AUDIT_LOG, ACCOUNTS].find(({ file }) => file === PLACE.exec(path)?.[1]);
}

function isPassing(path: string): boolean {
  return PLACE.exec(path)?.[1] === 'scratch' || /\.db-(wal|shm|journal)$/.test(path);
}

/** A run that ends meanwhile may clear files away. */
function unlessGone(error: unknown): [] {
  if (codeOf(error) === 'ENOENT') return [];
  throw error;
}

/** The lasting files of a private folder, with `/` between the parts of their paths. */
export async function lastingFiles(folder: string, within = ''): Promise<string[]> {
  const entries = await readdir(join(folder, within), { withFileTypes: true }).catch(unlessGone);
  const found: string[][] = [];
  for (const entry of entries) {
    const path = posix.join(within, entry.name);
    if (!isPassing(path))
      found.push(entry.isDirectory() ? await lastingFiles(folder, path) : [path]);
  }
  return found.flat();
}

async function copyDatabase(from: string, to: string): Promise<void> {
  const { default: Database } = await import('better-sqlite3');
  const database = new Database(from, { fileMustExist: true });
  try {
    database.prepare('VACUUM INTO ?').run(to);
  } finally {
    database.close();
  }
}

/** Databases are copied as of one moment, and other files are linked. */
async function snapshot(folder: string, into: string): Promise<void> {
  for (const path of await lastingFiles(folder)) {
    const [from, to] = [join(folder, path), join(into, path)];
    await mkdir(dirname(to), { recursive: true });
    await (databaseAt(path) ? copyDatabase(from, to) : link(from, to).catch(unlessGone));
  }
}

async function pack(folder: string, file: string): Promise<number> {
  const { ZipFile } = await import('yazl');
  const zip = new ZipFile();
  const output = createWriteStream(file, { mode: 0o600, flags: 'wx', flush: true });
  zip.on('error', (error) => output.destroy(error));
  const mark = { formatVersion: FORMAT_VERSION, madeAt: new Date().toISOString() };
  zip.addBuffer(Buffer.from(formatJsonFile(mark)), BACKUP_MARK);
  const paths = await lastingFiles(folder);
  for (const path of paths)
    zip.addReadStreamLazy(path, (give) => give(null, createReadStream(join(folder, path))));
  zip.end();
  await pipeline(zip.outputStream, output);
  return paths.length;
}

/** Writes the private folder to a zip file, even while it is in use. Returns how many files that has. */
export async function backUp(project: Project, file: string): Promise<number> {
  if (existsSync(file))
    throw new RowloomError('file-exists', `${file} exists. Give the backup a name of its own.`);
  if (!existsSync(dirname(file)))
    throw new RowloomError('not-found', `The folder ${dirname(file)} does not exist.`);
  const staged = await mkdtemp(project.commonPath('scratch', `${process.pid}-`));
  const draft = `${file}.${process.pid}.part`;
  try {
    await snapshot(join(project.root, PRIVATE_FOLDER), staged);
    const count = await pack(staged, draft);
    await rename(draft, file);
    return count;
  } finally {
    await Promise.all([staged, draft].map((path) => rm(path, { recursive: true, force: true })));
  }
}
