import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type BoundScript,
  nodeScriptsOf,
  type ProcedureNode,
  type Progress,
  procedureLabel,
  proceduresOf,
  SCRIPT_LABELS,
  type ScriptTime,
  savedNameOf,
  scriptsOf,
  sharedSequencesOf,
  sourcesOf,
  type TableReport,
  type TaskReport,
  targetsOf,
  taskScriptsOf,
} from '@rowloom/mapping';
import { explainNoRoom, present, RowloomError, toDiagnostic } from '@rowloom/values';
import { adviceOnWrites } from './advice.ts';
import { refuseAppendingAgain } from './appended-rows.ts';
import { Engines } from './engines/engines.ts';
import { atNode } from './environment.ts';
import {
  blankLoad,
  type OpenLoad,
  openLoad,
  sideEffectOf,
  type Variant,
  variantsOf,
} from './load-start.ts';
import { PhaseClock } from './phase-clock.ts';
import { PendingLoads } from './plans/pending.ts';
import { callingStatement } from './procedures.ts';
import { Readers } from './readers.ts';
import { refuseCommitting, runStatements } from './scripts.ts';
import { counterClaims, Sequences } from './sequences.ts';
import { type Destination, type StageRequest, Stages } from './stages.ts';
import { newMark, Transaction, type WriteRequest } from './transaction.ts';
import type { Claim } from './writers.ts';

/** Fewer are written before it would pay to change the number of threads. */
const MANY_ROWS = 10_000;

export interface RunRequest extends StageRequest, WriteRequest {
  /** Where a load into several databases keeps its change sets until all have committed. */
  readonly pendingFolder?: string;
}

export interface RunObserver {
  onProgress?(progress: Progress): void;
  /** Called once all is applied, with what a load will have done. The commit waits for it, and is abandoned if it throws. */
  beforeCommit?(outcome?: TaskReport): Promise<void>;
}

export interface RunResult {
  readonly report: TaskReport;
  /** State that no database could keep, for the project to save. */
  readonly unsavedState: Readonly<Record<string, string>>;
  /** Set if the load has not begun, because an earlier one is in only some of its databases: the folder of that. */
  readonly unfinished?: string;
  /** For a saved load, the tables that did not have it yet. */
  readonly written?: readonly TableReport[];
}

/** Runs a mapping: all its changes to a database are committed together, or none is. */
export async function runMapping(
  request: RunRequest,
  observer: RunObserver = {},
): Promise<RunResult> {
  const run = new Run(request, observer);
  let whyEmbedded: RunRequest['whyEmbedded'];
  try {
    return await run.carryOut();
  } catch (thrown) {
    whyEmbedded = run.engines.fallbackFor(thrown);
    const error = toDiagnostic(explainNoRoom(thrown, request.scratch));
    if (!whyEmbedded)
      return { report: { ...run.reportSoFar(), status: 'failed', error }, unsavedState: {} };
  } finally {
    await run.close();
  }
  const scratch = await mkdtemp(join(request.scratch, 'again-'));
  return runMapping({ ...request, scratch, whyEmbedded }, observer);
}

function claimsOf({ load, analysis }: Variant): Claim[] {
  const targets = targetsOf(analysis);
  const scripts = scriptsOf(load, analysis);
  return [
    ...targets.map((target) => ({ connection: target.connection, target })),
    ...counterClaims(sharedSequencesOf(analysis), targets),
    ...scripts,
    ...proceduresOf(analysis),
  ];
}

class Run {
  readonly engines: Engines;
  readonly #request: RunRequest;
  readonly #observer: RunObserver;
  readonly #phases: PhaseClock;
  readonly #transaction: Transaction;
  readonly #readers: Readers;
  readonly #stages: Stages;
  readonly #pending: PendingLoads;
  readonly #scripts: TaskReport['queries'][number][] = [];
  #known: Partial<TaskReport> = {};

  constructor(request: RunRequest, observer: RunObserver) {
    this.#request = request;
    this.#observer = observer;
    this.#phases = new PhaseClock(observer.onProgress);
    this.#transaction = new Transaction(request, this.#phases);
    this.#readers = new Readers(request);
    const [{ writers }, readers] = [this.#transaction, this.#readers];
    this.engines = new Engines({ request, readers, sessionOf: (name) => writers.sessionOf(name) });
    this.#stages = new Stages({ request, phases: this.#phases, readers, engines: this.engines });
    this.#pending = new PendingLoads(request);
  }

  async carryOut(): Promise<RunResult> {
    const [request, readers, transaction] = [this.#request, this.#readers, this.#transaction];
    const access = { readers, writers: transaction.writers };
    const variants = variantsOf(request);
    void this.#stages.prepare();
    for (const { connection } of sourcesOf(variants[0].analysis)) readers.expect(connection);
    await transaction.lock(variants.flatMap(claimsOf));
    await refuseAppendingAgain(request, access);
    const unfinished = await this.#pending.unfinished(access);
    if (unfinished) return { report: this.reportSoFar(), unsavedState: {}, unfinished };

    this.#phases.enter('reading');
    const open = await openLoad(request, variants, access);
    this.#known = open.known;
    this.engines.choose(open);
    const sideEffect = sideEffectOf(open);
    if (sideEffect) transaction.undo?.journal.giveUp(sideEffect);
    transaction.addFiles(targetsOf(open.analysis));
    if (!sideEffect && transaction.writers.databaseCount > 1) this.#pending.begin(open.analysis);
    const sequences = new Sequences(savedNameOf(open.load), request, readers, transaction.writers);
    await this.#load(open, sequences);
    return this.#commit(open, sequences);
  }

  reportSoFar(): TaskReport {
    const { queries, ...soFar } = this.#stages.soFar();
    return {
      ...blankLoad(this.#request),
      ...this.#known,
      ...soFar,
      queries: [...queries, ...this.#scripts],
      ...this.#phases.times(),
    };
  }

  async close(): Promise<void> {
    await Promise.all([this.#readers.close(), this.#transaction.writers.close()]);
    await Promise.all([this.#stages.close(), this.engines.close()]);
  }

  async #load({ load, analysis }: OpenLoad, sequences: Sequences): Promise<void> {
    const [readers, transaction] = [this.#readers, this.#transaction];
    const { writers } = transaction;
    const lend = (connection: string): void =>
      readers.lend(connection, present(writers.sessionOf(connection)));
    const destination: Destination = {
      beforeLaterStage: () => writers.databases.forEach(lend),
      runScripts: async (when, nodes) => {
        const scripts = nodeScriptsOf(analysis, when, nodes);
        await this.#runScripts(scripts, when);
        if (when === 'preSql') for (const { connection } of scripts) lend(connection);
      },
      take: async (all, computation, clock) => {
        const toDatabases = all.filter(({ plan }) => writers.sessionOf(plan.connection));
        if (toDatabases.some(({ batches }) => batches.some(({ count }) => count > MANY_ROWS)))
          await computation.executor.spareOneCore();
        for (const changes of toDatabases)
          this.#stages.note(
            await adviceOnWrites(changes, present(writers.sessionOf(changes.plan.connection))),
          );
        const applied = await transaction.write(all, clock);
        if (applied) await this.#pending.add(all, computation);
        return applied;
      },
    };
    const [preSql, before] = [
      taskScriptsOf(load, analysis, 'preSql'),
      proceduresOf(analysis, 'before'),
    ];
    await this.#runScripts(preSql, 'preSql');
    await this.#call(before);
    for (const { connection } of [...preSql, ...before]) lend(connection);
    await this.#stages.load(analysis, sequences, destination);
    await this.#call(proceduresOf(analysis, 'after'));
    await this.#runScripts(taskScriptsOf(load, analysis, 'postSql'), 'postSql');
  }

  async #commit({ analysis, saved }: OpenLoad, sequences: Sequences): Promise<RunResult> {
    const [stages, transaction] = [this.#stages, this.#transaction];
    const { state, shown } = saved.settle(analysis, stages.measures);
    const ending = { state, sequences: sequences.ends(), mark: newMark() };
    const { unsavedState, ...ready } = await transaction.finish(ending);
    this.#phases.enter('committing');
    const outcome = (): TaskReport => ({
      ...this.reportSoFar(),
      ...stages.outcome(),
      ...shown,
      ...ready,
      committed: true,
    });
    const isResumable =
      this.#pending.keep(ending, outcome(), transaction.writers.places) || undefined;
    await this.#observer.beforeCommit?.({ ...outcome(), isResumable });
    await transaction.commit(outcome());
    this.#pending.forget();
    return { report: outcome(), unsavedState };
  }

  async #call(procedures: readonly ProcedureNode[]): Promise<void> {
    for (const node of procedures) {
      const session = present(this.#transaction.writers.sessionOf(node.connection));
      try {
        const sql = await callingStatement(session, node);
        this.#scripts.push({ node: node.name, sql });
        await runStatements(session, [sql], procedureLabel(node));
      } catch (error) {
        throw atNode(node.name, error);
      }
    }
  }

  async #runScripts(scripts: readonly BoundScript[], when: ScriptTime): Promise<void> {
    for (const { connection, statements, node } of scripts) {
      const label = SCRIPT_LABELS[when].replace('p', 'P') + (node ? ` of ${node}` : '');
      this.#scripts.push({ node: label, sql: statements.join(';\n') });
      const session = this.#transaction.writers.sessionOf(connection);
      if (!session)
        throw new RowloomError('wrong-connection', `${label}: ${connection} is not a database.`);
      refuseCommitting(session, statements, label);
      await runStatements(session, statements, label);
    }
  }
}
