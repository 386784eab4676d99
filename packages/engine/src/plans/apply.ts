import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Applied } from '@rowloom/connectors';
import { STALE_PLAN, type TableReport, type TaskReport } from '@rowloom/mapping';
import { explainNoRoom, formatCount, present, RowloomError, toDiagnostic } from '@rowloom/values';
import { refuseAppendingAgain } from '../appended-rows.ts';
import { causeOf, RefusedRows } from '../bad-rows.ts';
import type { CountedChanges } from '../changes.ts';
import { Executor } from '../executor.ts';
import { blankLoad } from '../load-start.ts';
import { readManifest } from '../manifest.ts';
import { PhaseClock } from '../phase-clock.ts';
import { Readers } from '../readers.ts';
import type { RunObserver, RunResult } from '../run.ts';
import { counterClaims, Sequences } from '../sequences.ts';
import { markedHomes, readEntries } from '../state/entries.ts';
import { tableReport } from '../table-report.ts';
import { Transaction, type WriteRequest } from '../transaction.ts';
import { requirePlaces } from '../writers.ts';
import { firstChanged } from './fingerprints.ts';
import { openChanges, type SavedLoad } from './saved-load.ts';

export interface ApplyRequest extends WriteRequest {
  readonly name: string;
  readonly folder: string;
  readonly rejectPrefix: string;
  /** It is the rest of a load that some of its databases have committed, and not a plan. */
  readonly isRest?: boolean;
  /** Only asks whether it could be written. */
  readonly isTrial?: boolean;
}

const COUNTS = ['inserted', 'updated', 'deleted', 'missed'] as const;

class Applying {
  readonly #request: ApplyRequest;
  readonly #phases: PhaseClock;
  readonly #transaction: Transaction;
  readonly #readers: Readers;
  #executor: Executor | undefined;

  constructor(request: ApplyRequest, phases: PhaseClock) {
    this.#request = request;
    this.#phases = phases;
    this.#transaction = new Transaction(request, phases);
    this.#readers = new Readers(request);
  }

  async carryOut(observer: RunObserver): Promise<RunResult> {
    const [request, transaction] = [this.#request, this.#transaction];
    const load = readManifest<SavedLoad>(
      request.folder,
      request.isRest ? 'The unfinished load' : 'The plan',
    );
    requirePlaces(
      load.places,
      request,
      request.isRest ? 'the unfinished load began' : 'the plan was made',
    );
    const executor = await Executor.open(request.scratch, request.threads, [request.folder]);
    this.#executor = executor;
    const sequences = load.sequenceStarts.map(({ sequence }) => sequence);
    await transaction.lock([
      ...load.targets.map((target) => ({ connection: target.connection, target })),
      ...counterClaims(sequences, load.targets),
    ]);
    await refuseAppendingAgain(request, this.#access);
    this.#phases.enter('reading');
    const isDue = await this.#dueIn(load);
    transaction.addFiles(load.targets.filter(({ connection }) => isDue(connection)));
    if (request.isRest)
      transaction.undo?.journal.giveUp('it finished a load that was partly committed');
    await this.#verify(load, isDue, executor);
    if (request.isTrial) return { report: load.report, unsavedState: {} };
    await this.#write(load, isDue, executor);

    const isLate = request.isRest && !load.targets.some(({ connection }) => isDue(connection));
    if (isLate)
      return {
        report: { ...load.report, notUndoable: transaction.undo?.journal.obstacle },
        unsavedState: {},
      };
    const { unsavedState, ...ready } = await transaction.finish(load);
    this.#phases.enter('committing');
    const rejectFile = this.#keepRejects(load.report);
    const outcome = (): TaskReport => ({
      ...load.report,
      ...ready,
      rejectFile,
      committed: true,
      ...this.#phases.times(),
    });
    await observer.beforeCommit?.(outcome());
    await transaction.commit(outcome(), isDue);
    const written = load.report.tables.filter(({ connection }) => isDue(connection));
    return { report: outcome(), unsavedState, written };
  }

  async close(): Promise<void> {
    await Promise.all([this.#readers.close(), this.#transaction.writers.close()]);
    await this.#executor?.close();
  }

  get #access(): { readers: Readers; writers: Transaction['writers'] } {
    return { readers: this.#readers, writers: this.#transaction.writers };
  }

  /** Tells the connections that do not have the load yet. Files are in place before any database commits. */
  async #dueIn({ state, mark }: SavedLoad): Promise<(connection: string) => boolean> {
    const { writers } = this.#transaction;
    const found = await markedHomes(
      { name: state.refresh, mark, homes: state.homes },
      this.#access,
    );
    if (!found.includes(true)) return () => true;
    if (!found.includes(false) && !this.#request.isRest)
      throw new RowloomError(STALE_PLAN, 'It has been applied already.');
    const due = state.homes
      .filter((_, at) => !found[at])
      .map(({ connection }) => writers.sessionOf(connection));
    return (connection) =>
      writers.sessionOf(connection) !== undefined && due.includes(writers.sessionOf(connection));
  }

  #stale(what: string): never {
    const message = this.#request.isRest
      ? `Since then, ${what}.`
      : `The plan is out of date: since it was made, ${what}. Make a new plan.`;
    throw new RowloomError(STALE_PLAN, message);
  }

  async #verify(
    load: SavedLoad,
    isDue: (connection: string) => boolean,
    executor: Executor,
  ): Promise<void> {
    const [request, readers] = [this.#request, this.#readers];
    const fingerprints = load.fingerprints.filter(({ connection }) => isDue(connection));
    const changed = await firstChanged(fingerprints, request, executor, readers);
    if (changed) this.#stale(`${changed.label} has changed`);
    if (load.targets.every(({ connection }) => isDue(connection))) {
      const { names, searched, before } = load.state;
      const now = Object.fromEntries(await readEntries(names, searched, request, this.#access));
      if (!isDeepStrictEqual(now, before))
        this.#stale('the mapping has run, or its saved values have changed');
      const sequences = new Sequences(
        load.sequenceStarts[0]?.mapping ?? load.report.mapping ?? request.name,
        request,
        readers,
        this.#transaction.writers,
      );
      const moved = await sequences.firstMoved(load.sequenceStarts);
      if (moved) this.#stale(`the keys that ${moved} would give out have changed`);
    }
    await readers.close();
  }

  async #write(
    load: SavedLoad,
    isDue: (connection: string) => boolean,
    executor: Executor,
  ): Promise<void> {
    const shown = [...load.report.tables];
    for (const stage of load.stages) {
      const planned = shown.splice(0, stage.length).filter(({ connection }) => isDue(connection));
      const all: CountedChanges[] = [];
      for (const saved of stage.filter(({ plan }) => isDue(plan.connection)))
        all.push(await openChanges(saved, this.#request.folder, executor));
      const applied = present(
        await this.#transaction.write(all).catch((error) => Promise.reject(explained(error))),
      );
      for (const [at, changes] of all.entries())
        this.#compare(present(planned[at]), changes, present(applied[at]));
    }
  }

  #compare(planned: TableReport, changes: CountedChanges, applied: Applied): void {
    const done = tableReport(changes, applied);
    const count = COUNTS.find((name) => done[name] !== planned[name]);
    if (count)
      this.#stale(
        `${done.table} has changed, so that ${formatCount(done[count])} rows would be ${count} and not ${formatCount(planned[count])}`,
      );
  }

  #keepRejects({ rejectFile }: TaskReport): string | undefined {
    if (rejectFile === undefined) return undefined;
    const [own, kept] = [
      join(this.#request.folder, basename(rejectFile)),
      `${this.#request.rejectPrefix}.jsonl`,
    ];
    if (!existsSync(own)) return rejectFile;
    mkdirSync(dirname(kept), { recursive: true });
    copyFileSync(own, kept);
    return kept;
  }
}

/** A plan is written whole, whatever the error limit. */
function explained(error: unknown): unknown {
  const [first] = error instanceof RefusedRows ? error.rows : [];
  if (!first) return error;
  const { node, port } = first.error;
  return new RowloomError(
    'bad-row',
    `${causeOf(first.error)} A run can leave such rows out, within its error limit.`,
    { node, port },
  );
}

/** Writes a saved load exactly, if its targets are as they were. It computes nothing, and reads no source. */
export async function applySaved(
  request: ApplyRequest,
  observer: RunObserver = {},
): Promise<RunResult> {
  const phases = new PhaseClock(observer.onProgress);
  const applying = new Applying(request, phases);
  try {
    return await applying.carryOut(observer);
  } catch (error) {
    const report = { ...blankLoad(request), ...phases.times() };
    return {
      report: {
        ...report,
        status: 'failed',
        error: toDiagnostic(explainNoRoom(error, request.scratch)),
      },
      unsavedState: {},
    };
  } finally {
    await applying.close();
  }
}
