import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Analysis, type TaskReport, targetsOf } from '@rowloom/mapping';
import type { CountedChanges } from '../changes.ts';
import type { Computation } from '../computation.ts';
import { publish, readManifest } from '../manifest.ts';
import { markedHomes } from '../state/entries.ts';
import type { Access } from '../state/load-state.ts';
import type { Ending } from '../transaction.ts';
import { type Fingerprint, rowFingerprints, targetReadBy } from './fingerprints.ts';
import { LoadFiles, type SavedLoad } from './saved-load.ts';

interface PendingRequest {
  readonly scratch: string;
  readonly pendingFolder?: string;
}

/**
 * A load into several databases keeps its change sets while it commits. If only some commit, computing it again
 * would not do: a lookup on those would find no change, and the others would never get theirs.
 */
export class PendingLoads {
  readonly #request: PendingRequest;
  readonly #fingerprints: Fingerprint[] = [];
  #draft: { readonly files: LoadFiles; readonly analysis: Analysis } | undefined;
  #kept: string | undefined;

  constructor(request: PendingRequest) {
    this.#request = request;
  }

  /** The folder of an earlier load that is in only some of its databases. Only under their locks are others cleared away. */
  async unfinished(access: Access): Promise<string | undefined> {
    const { pendingFolder } = this.#request;
    if (pendingFolder === undefined || !existsSync(pendingFolder)) return undefined;
    const { writers } = access;
    for (const folder of readdirSync(pendingFolder).map((name) => join(pendingFolder, name))) {
      const { state, mark } = readManifest<SavedLoad>(folder, `The unfinished load in ${folder}`);
      if (writers && !state.homes.every(({ connection }) => writers.sessionOf(connection)))
        continue;
      const found = await markedHomes({ name: state.refresh, mark, homes: state.homes }, access);
      if (found.includes(true) && found.includes(false)) return folder;
      if (writers) rmSync(folder, { recursive: true, force: true });
    }
    return undefined;
  }

  begin(analysis: Analysis): void {
    const { scratch, pendingFolder } = this.#request;
    if (pendingFolder !== undefined)
      this.#draft = { files: new LoadFiles(join(scratch, 'pending')), analysis };
  }

  /** A later stage has read what the earlier ones wrote, which cannot be read again. */
  async add(all: readonly CountedChanges[], computation: Computation): Promise<void> {
    if (!this.#draft) return;
    const { files, analysis } = this.#draft;
    if (files.stages.length === 0)
      this.#fingerprints.push(...(await rowFingerprints(computation, targetReadBy(analysis))));
    await files.addStage(all);
  }

  /** Returns whether it is kept. Without a receipt, nothing could tell which databases have committed. */
  keep(ending: Ending, report: TaskReport, places: SavedLoad['places']): boolean {
    const { pendingFolder } = this.#request;
    if (!this.#draft || pendingFolder === undefined || !report.receipt?.homes.length) return false;
    const { files, analysis } = this.#draft;
    const load: SavedLoad = {
      ...ending,
      targets: targetsOf(analysis),
      places,
      stages: files.stages,
      fingerprints: this.#fingerprints,
      sequenceStarts: [],
      report,
    };
    this.#kept = join(pendingFolder, ending.mark);
    publish(files.folder, this.#kept, load);
    return true;
  }

  forget(): void {
    if (this.#kept) rmSync(this.#kept, { recursive: true, force: true });
  }
}
