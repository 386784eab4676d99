import { join } from 'node:path';
import { Writer } from '@rowloom/connectors';
import type { SavedEntry } from '@rowloom/mapping';
import { present, RowloomError } from '@rowloom/values';
import { openChangeFile, storeOf } from '../change-file.ts';
import { ChangeRows } from '../change-rows.ts';
import type { Environment } from '../environment.ts';
import { Executor } from '../executor.ts';
import { readManifest } from '../manifest.ts';
import { Readers } from '../readers.ts';
import { markedHomes, readEntries, successorOf } from '../state/entries.ts';
import { writeOutcome } from '../state/outcome.ts';
import { claimOf, requirePlaces, Writers } from '../writers.ts';
import type { UndoManifest } from './undo-data.ts';

const UNDONE = 'undone ';
const UNSET: SavedEntry = { value: null, serial: 0 };

export interface UndoLoads extends Pick<Environment, 'connections' | 'scratch' | 'savedState'> {
  /** Those of the loads, in the order in which they ran. */
  readonly folders: readonly string[];
  /** The marks of later loads that wrote no rows, or have been undone. */
  readonly harmless: readonly string[];
  readonly lockTimeoutMilliseconds?: number;
}

class Undoing {
  readonly unsaved: Record<string, string> = {};
  readonly #request: UndoLoads;
  readonly #writers: Writers;
  readonly #readers: Readers;
  readonly #executor: Executor;

  constructor(request: UndoLoads, writers: Writers, executor: Executor) {
    this.#request = request;
    this.#writers = writers;
    this.#readers = new Readers(request);
    this.#executor = executor;
  }

  /**
   * A database that has the mark of this undo has committed it before, and is passed over.
   * @param isIdle its run wrote no row, so an earlier one may have been undone, and have set the state back further
   */
  async takeBack(folder: string, manifest: UndoManifest, isIdle: boolean): Promise<void> {
    const { state, steps, mark } = manifest;
    const access = { readers: this.#readers, writers: this.#writers };
    const done = await markedHomes(
      { name: state.refresh, mark: UNDONE + mark, homes: state.homes },
      access,
    );
    const finished = state.homes
      .filter((_, at) => done[at])
      .map(({ connection }) => this.#writers.of(connection));
    if (!done.includes(false) && done.length > 0) return;
    const savedState = { ...this.#request.savedState, ...this.unsaved };
    const now = await readEntries(state.names, state.searched, { savedState }, access);
    this.#refuseLaterLoads(now.get(state.refresh), mark);

    for (const step of steps.toReversed()) {
      const writer = this.#writers.of(step.connection);
      if (!(writer instanceof Writer) || finished.includes(writer)) continue;
      const path = join(folder, step.file);
      const file =
        step.sent &&
        (await openChangeFile(this.#executor, path, { node: step.shape.name, columns: step.sent }));
      await writer.revert(step, file ? new ChangeRows(storeOf(this.#executor), file) : path);
    }
    const restored = Object.entries(state.after).map(([name, left]) => {
      const current = now.get(name) ?? left;
      const isOverruled = isIdle && current.value !== left.value;
      const { serial: _, ...entry } = isOverruled ? current : (state.before[name] ?? UNSET);
      return [name, successorOf(current, entry)];
    });
    const outcome = {
      ...state,
      before: Object.fromEntries(now),
      after: Object.fromEntries(restored),
    };
    Object.assign(
      this.unsaved,
      (await writeOutcome(outcome, UNDONE + mark, this.#writers)).unsaved,
    );
  }

  /** The history does not have the runs that another copy of the project has made. */
  #refuseLaterLoads(refresh: SavedEntry | undefined, mark: string): void {
    const { marks = [] } = refresh ?? {};
    const later = marks.slice(marks.indexOf(mark) + 1).filter((one) => !one.startsWith(UNDONE));
    const isHarmless = (one: string): boolean =>
      this.#request.harmless.includes(one) || marks.includes(UNDONE + one);
    if (later.every(isHarmless)) return;
    throw new RowloomError(
      'not-latest',
      'Its mapping has been run again since. Only the latest run can be undone.',
    );
  }
}

/** Takes back some loads, in one transaction for each database. Returns the state for the project to save. */
export async function undoLoads(request: UndoLoads): Promise<Record<string, string>> {
  const { folders, scratch } = request;
  const manifests = folders.map((folder) => readManifest<UndoManifest>(folder, 'Its undo data'));
  for (const { places } of manifests) requirePlaces(places, request, 'it ran');
  const claims = manifests.flatMap(({ steps, state }) => [
    ...steps.map(({ connection, shape }) =>
      claimOf({ connection, schema: shape.schema, table: shape.name }),
    ),
    ...state.tables.map(claimOf),
  ]);
  const writers = new Writers(request);
  const executor = await Executor.open(scratch, undefined, folders);
  try {
    await writers.lock(claims, request.lockTimeoutMilliseconds);
    const undoing = new Undoing(request, writers, executor);
    const isIdle = manifests.every(({ steps }) => steps.length === 0);
    for (const [at, manifest] of [...manifests.entries()].reverse())
      await undoing.takeBack(present(folders[at]), manifest, isIdle);
    await writers.check();
    await writers.commit({ isBackwards: true });
    return undoing.unsaved;
  } finally {
    await Promise.all([writers.close(), executor.close()]);
  }
}
