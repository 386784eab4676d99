import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Batch, SavedRows } from '@rowloom/connectors';
import { inExecutor } from '@rowloom/connectors';
import type { TargetNode, TaskReport } from '@rowloom/mapping';
import { openChangeFile, storeOf } from '../change-file.ts';
import { batchRows } from '../change-rows.ts';
import type { CountedChanges } from '../changes.ts';
import type { Executor } from '../executor.ts';
import type { SequenceStart } from '../sequences.ts';
import type { Ending } from '../transaction.ts';
import type { Fingerprint } from './fingerprints.ts';

export interface SavedBatch extends Omit<Batch, 'rows'> {
  readonly file: string;
  readonly columns: SavedRows;
}

export interface SavedChanges
  extends Omit<CountedChanges, 'batches' | 'executor' | 'areFirstVersions'> {
  readonly batches: readonly SavedBatch[];
}

/** A load that has been computed, with all that it takes to apply it later. The rows are in files beside it. */
export interface SavedLoad extends Ending {
  readonly targets: readonly TargetNode[];
  /** What each connection of a target led to. */
  readonly places: Readonly<Record<string, string>>;
  readonly stages: readonly (readonly SavedChanges[])[];
  readonly fingerprints: readonly Fingerprint[];
  readonly sequenceStarts: readonly SequenceStart[];
  readonly report: TaskReport;
}

/** The files of a saved load, as they are written. */
export class LoadFiles {
  readonly folder: string;
  readonly stages: SavedChanges[][] = [];
  #files = 0;

  constructor(folder: string) {
    this.folder = folder;
    mkdirSync(folder, { recursive: true });
  }

  newFile(): string {
    return `${++this.#files}.parquet`;
  }

  async addStage(all: readonly CountedChanges[]): Promise<SavedChanges[]> {
    const stage: SavedChanges[] = [];
    for (const { areFirstVersions, executor, ...changes } of all) {
      const batches: SavedBatch[] = [];
      for (const { rows, ...batch } of changes.batches) {
        const file = this.newFile();
        const columns = await inExecutor(rows(batch.sets, batch.range)).save(
          join(this.folder, file),
        );
        batches.push({ ...batch, file, columns });
      }
      stage.push({ ...changes, batches });
    }
    this.stages.push(stage);
    return stage;
  }
}

/** No row may be left out of it, since it is to be written as it was shown. */
export async function openChanges(
  saved: SavedChanges,
  folder: string,
  executor: Executor,
): Promise<CountedChanges> {
  const batches: Batch[] = [];
  for (const { file, columns, ...batch } of saved.batches) {
    const { node } = batch.instance;
    const selection = await openChangeFile(executor, join(folder, file), { node, columns });
    batches.push({ ...batch, rows: batchRows(storeOf(executor), selection) });
  }
  return { ...saved, batches, executor, room: 0 };
}
