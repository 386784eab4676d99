import { appendFileSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, formatCount } from '@rowloom/values';
import { DAMAGED_TEXT } from '../connector.ts';
import type { UndoStep } from './steps.ts';

const NEWLINE = 0x0a;

function linesIn(chunk: Buffer): number {
  let count = 0;
  for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1)) count++;
  return count;
}

/** The steps of a load and their files, until something shows that it cannot be undone. */
export class Journal {
  readonly folder: string;
  readonly steps: UndoStep[] = [];
  /** Why it cannot be undone, as a clause. */
  obstacle: string | undefined;
  readonly #megabytes: number;
  readonly #onObstacle: (obstacle: string) => void;
  #bytes = 0;
  #files = 0;

  constructor(folder: string, megabytes: number, onObstacle: (obstacle: string) => void) {
    this.folder = folder;
    this.#megabytes = megabytes;
    this.#onObstacle = onObstacle;
  }

  get bytes(): number {
    return this.#bytes;
  }

  giveUp(obstacle: string): void {
    if (this.obstacle !== undefined) return;
    this.obstacle = obstacle;
    this.#onObstacle(obstacle);
  }

  /** Returns what forgets the steps that come after this. */
  mark(): () => void {
    const [length, bytes] = [this.steps.length, this.#bytes];
    return () => {
      this.steps.length = length;
      this.#bytes = bytes;
    };
  }

  /** @param write makes the file of the step, and gives the rest of it */
  async add(write: (path: string) => Promise<Omit<UndoStep, 'file'>>): Promise<number> {
    mkdirSync(this.folder, { recursive: true });
    const file = `${++this.#files}.rows`;
    const step = await write(join(this.folder, file));
    if (step.sent) this.#grow(statSync(join(this.folder, file)).size);
    if (step.count > 0) this.steps.push({ ...step, file });
    return step.count;
  }

  /** Reads a dump to its end, even if that has become too large to keep. Returns the number of rows. */
  addDump(step: Omit<UndoStep, 'file' | 'count'>, dump: AsyncIterable<Buffer>): Promise<number> {
    return this.add(async (path) => {
      let count = 0;
      writeFileSync(path, '');
      for await (const chunk of dump) {
        count += linesIn(chunk);
        this.#grow(chunk.length);
        if (this.obstacle === undefined) appendFileSync(path, chunk);
      }
      return { ...step, count };
    }).catch((error) => {
      if (codeOf(error) !== DAMAGED_TEXT) throw error;
      this.giveUp('it changes rows whose text is not UTF-8');
      return 0;
    });
  }

  #grow(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes > this.#megabytes * 1e6)
      this.giveUp(`its rows take more than the ${formatCount(this.#megabytes)} MB that are kept`);
  }
}
