import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Applied, Changes, Staged } from '@rowloom/connectors';
import type { TargetNode, TaskReport } from '@rowloom/mapping';
import { groupBy, present } from '@rowloom/values';
import { type AppendRequest, notingAppends } from './appended-rows.ts';
import { RefusedRows } from './bad-rows.ts';
import type { Clock } from './clock.ts';
import { atNode, type Environment } from './environment.ts';
import type { PhaseClock } from './phase-clock.ts';
import { type SequenceEnd, saveSequences, sharedEnds } from './sequences.ts';
import { type StateOutcome, writeOutcome } from './state/outcome.ts';
import { UndoData, type UndoRequest } from './undo/undo-data.ts';
import { type Claim, Writers } from './writers.ts';

export interface WriteRequest extends Environment, AppendRequest {
  readonly lockTimeoutMilliseconds?: number;
  /** Nothing is kept to undo the load, when absent. */
  readonly undo?: UndoRequest;
}

/** What a load saves beside its rows. */
export interface Ending {
  readonly state: StateOutcome;
  readonly sequences: readonly SequenceEnd[];
  /** What it leaves in each database, as proof that it has committed there. */
  readonly mark: string;
}

export interface Ready extends Pick<TaskReport, 'receipt' | 'notUndoable' | 'counters'> {
  /** State that no database could keep, for the project to save. */
  readonly unsavedState: Readonly<Record<string, string>>;
}

export function newMark(): string {
  return randomUUID().slice(0, 13);
}

/** All that a load does under its locks, whether its change sets are computed or come from a plan. */
export class Transaction {
  readonly writers: Writers;
  readonly undo: UndoData | undefined;
  readonly #request: WriteRequest;
  readonly #phases: PhaseClock;
  #hasHistory = false;

  constructor(request: WriteRequest, phases: PhaseClock) {
    this.#request = request;
    this.#phases = phases;
    this.writers = new Writers(request, (count) => phases.addRows(count));
    this.undo =
      request.undo &&
      new UndoData(request.undo, join(request.scratch, 'undo'), (why) =>
        phases.noteNotUndoable(why),
      );
  }

  lock(claims: readonly Claim[]): Promise<void> {
    this.#phases.enter('locking');
    return this.writers.lock(claims, this.#request.lockTimeoutMilliseconds);
  }

  addFiles(targets: readonly TargetNode[]): void {
    this.writers.addFiles(targets);
    const file = targets.find(({ connection }) => !this.writers.sessionOf(connection));
    if (file) this.undo?.journal.giveUp(`it writes the file ${file.table}`);
  }

  /** Applies the change sets of one stage. Undefined if the clock had to move first. */
  async write(all: readonly Changes[], clock?: Clock): Promise<Applied[] | undefined> {
    const { writers, undo } = this;
    const mayRetry = all.some(({ room }) => room > 0);
    const rewind = mayRetry ? await writers.mark() : undefined;
    const forget = undo?.mark();
    try {
      for (const changes of all)
        await undo?.weigh(changes, writers.sessionOf(changes.plan.connection));
      const rows = all.flatMap(({ batches }) => batches).reduce((sum, { count }) => sum + count, 0);
      this.#phases.enter('writing', rows);
      const staged = await this.#stage(all, clock);
      if (!staged) forget?.();
      return staged && (await this.#apply(staged));
    } catch (error) {
      if (error instanceof RefusedRows) await rewind?.();
      forget?.();
      throw error;
    }
  }

  /** Checks what has been written, and writes the state. Only the commit is then left. */
  async finish({ state, sequences, mark }: Ending): Promise<Ready> {
    const { writers, undo } = this;
    if (this.#hasHistory) this.#phases.enter('checking');
    await writers.check();
    const unsavedSequences = await saveSequences(sequences, writers);
    const { receipt, unsaved } = await writeOutcome(state, mark, writers);
    undo?.keep(state, mark, writers.places);
    return {
      receipt,
      counters: sharedEnds(sequences),
      notUndoable: undo?.journal.obstacle,
      unsavedState: { ...unsavedSequences, ...unsaved },
    };
  }

  /** @param only tells the connections that do not have the load yet */
  commit(outcome: TaskReport, only = (_connection: string): boolean => true): Promise<void> {
    const { writers } = this;
    const tables = outcome.tables.filter(
      (one) => writers.databaseCount > 0 && only(one.connection),
    );
    return notingAppends(this.#request, { ...outcome, tables }, () => writers.commit({ only }));
  }

  async #stage(all: readonly Changes[], clock?: Clock): Promise<Staged[] | undefined> {
    const tables: Staged[] = [];
    const timed = this.#phases.timer('write');
    for (const changes of all) {
      const { plan } = changes;
      const writer = this.writers.of(plan.connection);
      const staged = await writer.stage({ ...changes, timed }).catch((error) => {
        throw atNode(present(plan.instances[0]).node, error);
      });
      const latest = clock && (await writer.latestStart(staged, clock.instant));
      if (latest !== undefined) return void clock?.movePast(latest, plan.table.name);
      tables.push(staged);
      this.#hasHistory ||= plan.history !== undefined;
    }
    return tables;
  }

  /** Files come last, since a database may yet refuse rows that they have too. */
  async #apply(tables: readonly Staged[]): Promise<Applied[]> {
    const { writers } = this;
    const isFile = ({ changes }: Staged): number =>
      Number(!writers.sessionOf(changes.plan.connection));
    const inTurn = tables.toSorted((a, b) => isFile(a) - isFile(b));
    const results = new Map<Staged, Applied>();
    for (const [writer, own] of groupBy(inTurn, ({ changes }) =>
      writers.of(changes.plan.connection),
    )) {
      const applied = await writer.apply(own, this.#request.force ?? false, this.undo?.journal);
      for (const [index, staged] of own.entries()) results.set(staged, present(applied[index]));
    }
    return tables.map((staged) => present(results.get(staged)));
  }
}
