import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import type { Read } from '@rowloom/compiler';
import { cutsIn } from '@rowloom/compiler';
import type { Applied } from '@rowloom/connectors';
import {
  type Analysis,
  type ScriptTime,
  sourcesOf,
  stagesOf,
  sumTotals,
  type TableReport,
  type TaskReport,
} from '@rowloom/mapping';
import type { Bindings } from '@rowloom/sql';
import { type Cell, type Diagnostic, present, RowloomError } from '@rowloom/values';
import { adviceOnReads } from './advice.ts';
import { awaitedLater } from './awaited-later.ts';
import { RefusedRows } from './bad-rows.ts';
import { bindingsOf } from './bindings.ts';
import { describeTables } from './catalogue.ts';
import { type CountedChanges, changesOf } from './changes.ts';
import { Clock } from './clock.ts';
import type { ComputeOptions } from './computation.ts';
import { Computation } from './computation.ts';
import type { EngineRequest, Engines } from './engines/engines.ts';
import { handedOver } from './engines/hand-over.ts';
import { keepReads } from './engines/remote-reads.ts';
import { Executor } from './executor.ts';
import type { Extracted } from './extract.ts';
import { withDatedName } from './file-targets/names.ts';
import { foldersOf } from './files/open-table.ts';
import type { PhaseClock } from './phase-clock.ts';
import type { LoadRequest } from './prepared-load.ts';
import type { Readers } from './readers.ts';
import { Rejects } from './rejects/rejects.ts';
import type { Sequences } from './sequences.ts';
import { cutWarnings, tableReport, warningsOf } from './table-report.ts';

export interface StageRequest extends LoadRequest, EngineRequest {
  /** The path of the file of rejected rows, without its ending. */
  readonly rejectPrefix: string;
  /** Overrides the guards once. */
  readonly force?: boolean;
  /** So many bad rows are kept as rejects. One more fails the run. */
  readonly errorLimit?: number;
  /** The time to take for now, in UTC. */
  readonly clock?: string;
}

/** Where the change sets of each stage go: into their targets, or into a plan. */
export interface Destination {
  /** Set if it needs the change sets in the executor, with the reads for which this is true. */
  readonly fetches?: (read: Read) => boolean;
  /** Called before a later stage reads. */
  beforeLaterStage?(): void;
  /** Called before the nodes of a stage read, and after they have written. */
  runScripts?(when: ScriptTime, nodes: ReadonlySet<string>): Promise<void>;
  /**
   * Gives what each change set did. Undefined, if it has moved the clock past a version that is to be closed.
   * After that, or a `RefusedRows`, the targets are as they were, and the stage is computed again.
   */
  take(
    all: readonly CountedChanges[],
    computation: Computation,
    clock: Clock,
  ): Promise<Applied[] | undefined>;
}

interface Parts {
  readonly request: StageRequest;
  readonly phases: PhaseClock;
  readonly readers: Readers;
  readonly engines: Engines;
}

/** Computes the change sets of a mapping, one load order after another. */
export class Stages {
  readonly measures = new Map<string, Cell>();
  readonly #tables: TableReport[] = [];
  readonly #queries: TaskReport['queries'][number][] = [];
  readonly #notes: Diagnostic[] = [];
  readonly #sources: Extracted[] = [];
  readonly #cuts: ReturnType<typeof cutsIn> = [];
  readonly #parts: Parts;
  readonly #rejects: Rejects;
  #flagged = 0;
  #executor: Promise<Executor> | undefined;
  #clock: Clock | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#rejects = new Rejects(`${parts.request.rejectPrefix}.jsonl`, parts.request.errorLimit);
  }

  /** What is so even if the load fails. */
  soFar(): Pick<
    TaskReport,
    'read' | 'counts' | 'queries' | 'rejectFile' | 'notes' | 'engine' | 'whyEmbedded'
  > {
    const { counts } = this.#parts.phases;
    const read = this.#sources.reduce((total, { node, rows }) => total + (counts[node] ?? rows), 0);
    const notes = this.#notes.length > 0 ? this.#notes : undefined;
    const [queries, rejectFile] = [this.#queries, this.#rejects.file];
    return { read, counts, queries, rejectFile, notes, ...this.#parts.engines.report };
  }

  outcome(): Partial<TaskReport> {
    const [tables, rejects] = [this.#tables, this.#rejects];
    const warnings = [
      ...rejects.warnings(),
      ...cutWarnings(this.#cuts),
      ...tables.flatMap(warningsOf),
      ...(this.#clock?.warnings() ?? []),
    ];
    return {
      ...sumTotals([...tables, { read: this.soFar().read }]),
      rejected: this.#flagged + rejects.bad,
      bad: rejects.bad || undefined,
      status: warnings.length > 0 ? 'warning' : 'succeeded',
      tables,
      warnings,
    };
  }

  /** Each is made once, however many nodes or attempts give cause for it. */
  note(notes: readonly Diagnostic[]): void {
    for (const note of notes)
      if (!this.#notes.some(({ message }) => message === note.message)) this.#notes.push(note);
  }

  /** Starts the executor of the next stage, if that has none yet. */
  prepare(): Promise<Executor> {
    const { scratch, threads } = this.#parts.request;
    this.#executor ??= awaitedLater(
      mkdtemp(join(scratch, 'stage-')).then((folder) =>
        Executor.open(folder, threads, foldersOf(this.#parts.request)),
      ),
    );
    return this.#executor;
  }

  async load(analysis: Analysis, sequences: Sequences, destination: Destination): Promise<void> {
    const { request, phases, readers } = this.#parts;
    for (const [index, { nodes }] of stagesOf(analysis).entries()) {
      if (index > 0) {
        await this.close();
        phases.enter('reading');
        destination.beforeLaterStage?.();
      }
      await destination.runScripts?.('preSql', nodes);
      const computation = await this.#read(analysis, nodes, destination);
      const starts = await sequences.start(computation);
      await readers.close();
      const precision = computation.plan.clockPrecision;
      this.#clock = this.#clock?.fitTo(precision) ?? new Clock(precision, request.clock);
      while (!(await this.#attempt(computation, starts, this.#clock, destination)));
      const measures = await computation.measures();
      for (const [key, value] of measures) this.measures.set(key, value);
      this.#cuts.push(...cutsIn(measures));
      await sequences.advance(computation);
      await destination.runScripts?.('postSql', nodes);
    }
  }

  /** Frees the rows of the latest stage. */
  async close(): Promise<void> {
    const executor = await this.#executor?.catch(() => undefined);
    this.#executor = undefined;
    await executor?.close();
  }

  async #read(
    analysis: Analysis,
    nodes: ReadonlySet<string>,
    { fetches }: Destination,
  ): Promise<Computation> {
    const { request, phases, readers, engines } = this.#parts;
    const { catalogue, problems, notes } = await describeTables(analysis, nodes, request, readers);
    if (problems[0]) throw RowloomError.from(problems[0]);
    this.#notes.push(...notes);
    const onRows = (count: number): void => phases.addRows(count);
    const options = {
      nodes,
      onRows,
      timed: phases.timer('read'),
      skipsBadRows: Boolean(request.errorLimit),
    };
    const executor = await this.prepare();
    const elsewhere: ComputeOptions['elsewhere'] = async (plan) => {
      const store = await engines.storeFor(plan, catalogue, executor);
      const isInside = !engines.onCluster && !fetches;
      return (
        store && {
          store,
          extracted: await keepReads(plan, store, { ...options, isInside }),
        }
      );
    };
    const computation = await Computation.start(
      analysis,
      catalogue,
      { ...options, elsewhere },
      executor,
      readers,
    );
    const counted = sourcesOf(analysis).flatMap(({ name, auxiliary }) => (auxiliary ? [] : name));
    this.#sources.push(
      ...computation.extracted.filter(
        ({ role, node }) => role === 'source' && counted.includes(node),
      ),
    );
    this.#queries.push(...computation.queries);
    this.note(await adviceOnReads(computation, readers));
    return computation;
  }

  /** Returns whether the stage is done. */
  async #attempt(
    computation: Computation,
    starts: Bindings,
    clock: Clock,
    destination: Destination,
  ): Promise<boolean> {
    const [{ request, phases, engines }, rejects] = [this.#parts, this.#rejects];
    phases.enter('transforming');
    await computation.transform(
      bindingsOf(request, clock.instant, starts),
      phases.timer('compute'),
    );
    phases.counts = { ...phases.counts, ...(await computation.counts()) };
    await rejects.judge(computation);

    const holder = await handedOver(computation, engines, destination.fetches);
    const all: CountedChanges[] = [];
    for (const plan of computation.stage.changeSets)
      all.push({
        ...(await changesOf(
          computation,
          await withDatedName(plan, clock.instant, computation.executor),
          holder,
        )),
        bad: rejects.ofStage,
        room: rejects.room,
      });
    const applied = await destination.take(all, holder, clock).catch((error) => {
      if (!(error instanceof RefusedRows)) throw error;
      return rejects.refuse(computation, error.rows);
    });
    if (!applied) return false;
    for (const [index, changes] of all.entries()) {
      const rejected = changes.rejected + (await rejects.badAt(computation, changes.plan));
      this.#tables.push(tableReport({ ...changes, rejected }, present(applied[index])));
      this.#flagged += changes.rejected;
    }
    await rejects.keep(
      computation,
      all.flatMap(({ plan, rejected }) => (rejected > 0 ? plan : [])),
    );
    return true;
  }
}
