import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isAlive, type Project } from '@rowloom/project';

/** Gives work an empty folder and removes it afterwards, with any that a dead process left. */
export async function withScratch<T>(
  project: Project,
  work: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(project.privatePath('scratch', `${process.pid}-`));
  try {
    return await work(folder);
  } finally {
    const parent = dirname(folder);
    const abandoned = (await readdir(parent)).filter((name) => !isAlive(Number.parseInt(name, 10)));
    const folders = [folder, ...abandoned.map((name) => join(parent, name))];
    await Promise.allSettled(folders.map((one) => rm(one, { recursive: true, force: true })));
  }
}
