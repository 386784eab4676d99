import { join } from 'node:path';
import type { Read } from '@rowloom/compiler';
import {
  type Applied,
  FileWriter,
  Folder,
  foreseeRefusals,
  guardDeleting,
  guardEmptying,
  guardRetiring,
  refuseCascade,
  UndoBudget,
} from '@rowloom/connectors';
import {
  type Analysis,
  type Grid,
  hasOverride,
  savedNameOf,
  type TaskReport,
  targetsOf,
} from '@rowloom/mapping';
import { explainNoRoom, formatType, present, RowloomError, toDiagnostic } from '@rowloom/values';
import { type AppendRequest, refuseAppendingAgain } from '../appended-rows.ts';
import type { CountedChanges } from '../changes.ts';
import type { Clock } from '../clock.ts';
import type { Computation } from '../computation.ts';
import { Engines } from '../engines/engines.ts';
import { connectorIn } from '../environment.ts';
import { rowsInFile } from '../file-targets/stored-rows.ts';
import { blankLoad, type OpenLoad, openLoad, sideEffectOf, variantsOf } from '../load-start.ts';
import { publish } from '../manifest.ts';
import { PhaseClock } from '../phase-clock.ts';
import { Readers } from '../readers.ts';
import type { RunObserver } from '../run.ts';
import { Sequences } from '../sequences.ts';
import { type Destination, type StageRequest, Stages } from '../stages.ts';
import { newMark } from '../transaction.ts';
import { unseenWrites } from '../unseen-writes.ts';
import { placesOf } from '../writers.ts';
import { Effects, insertPart, type Part } from './effects.ts';
import {
  definitionFingerprint,
  type Fingerprint,
  rowFingerprints,
  targetReadBy,
} from './fingerprints.ts';
import { PendingLoads } from './pending.ts';
import { LoadFiles, type SavedLoad } from './saved-load.ts';
import { storedRows } from './stored-rows.ts';

export interface PlanRequest
  extends Omit<StageRequest, 'rejectPrefix'>,
    Pick<AppendRequest, 'appendingFolder'> {
  /** Where the plan is to be. */
  readonly folder: string;
  /** The most that a run keeps to be undone. */
  readonly undoRows: number;
  /** Where a load into several databases is kept until all have committed. */
  readonly pendingFolder?: string;
  /** The names of the tables that other tasks may write before it. */
  readonly writtenBefore?: readonly string[];
}

/** The rows of one table of a plan's report. */
export interface ShownTable {
  readonly columns: Grid['columns'];
  readonly parts: readonly Part[];
}

export interface SavedPlan extends SavedLoad {
  readonly shown: readonly ShownTable[];
}

export interface PlannedLoad {
  readonly report: TaskReport;
  /** Why a run may do something else, as sentences. */
  readonly approximate: readonly string[];
}

const REJECTS = 'rejects';
const UNFINISHED =
  'An earlier run was committed in only some of its databases. Restart that, or start a run, which writes the rest first.';

class Planning implements Destination {
  readonly files: LoadFiles;
  readonly fingerprints: Fingerprint[] = [];
  readonly shown: ShownTable[] = [];
  notUndoable: string | undefined;
  readonly #request: PlanRequest;
  readonly #analysis: Analysis;
  readonly #isApproximate: boolean;
  readonly #readers: Readers;
  readonly #phases: PhaseClock;
  readonly #budget: UndoBudget;

  constructor(request: PlanRequest, open: OpenLoad, readers: Readers, phases: PhaseClock) {
    this.files = new LoadFiles(join(request.scratch, 'plan'));
    this.#request = request;
    this.#analysis = open.analysis;
    this.#isApproximate = approximations(open).length > 0;
    this.#readers = readers;
    this.#phases = phases;
    this.#budget = new UndoBudget(request.undoRows);
  }

  readonly fetches = (read: Read): boolean => targetReadBy(this.#analysis)(read) !== undefined;

  async take(
    all: readonly CountedChanges[],
    computation: Computation,
    clock: Clock,
  ): Promise<Applied[] | undefined> {
    const readers = this.#readers;
    this.#phases.enter('comparing');
    for (const changes of all) await this.#foresee(changes);
    const fingerprints = await rowFingerprints(computation, targetReadBy(this.#analysis));
    const effects: Effects[] = [];
    for (const changes of all) {
      const { plan } = changes;
      const stored = await storedRows(changes, computation, readers);
      const effect = new Effects(plan, computation, stored.table, this.files);
      await effect.work(changes);
      const { latestStart } = effect;
      if (latestStart !== undefined && latestStart >= clock.instant)
        return void clock.movePast(latestStart, plan.table.name);
      fingerprints.push(
        await definitionFingerprint(plan, this.#request, readers),
        ...(await stored.fingerprints()),
      );
      effects.push(effect);
    }
    for (const [at, changes] of all.entries())
      await this.#guard(changes, present(effects[at]).applied, all);
    this.fingerprints.push(...fingerprints);
    for (const [at, { plan, batches }] of (await this.files.addStage(all)).entries()) {
      const inserts = batches
        .filter(({ operation }) => operation === 'insert')
        .map((batch) => insertPart(plan, batch));
      const columns = plan.shape.columns.map(({ name, type }) => ({
        name,
        type: formatType(type),
      }));
      this.shown.push({ columns, parts: [...inserts, ...present(effects[at]).parts] });
    }
    return effects.map(({ applied }) => applied);
  }

  async #foresee(changes: CountedChanges): Promise<void> {
    const { connection } = changes.plan;
    const { connections, writtenBefore = [] } = this.#request;
    if (connections[connection]?.kind === 'file' || this.#isApproximate) return;
    const names = [...writtenBefore, ...targetsOf(this.#analysis).map(({ table }) => table)];
    const written = new Set(names.map((name) => name.toLowerCase()));
    await foreseeRefusals(connectorIn(this.#request, connection), changes, written);
  }

  /** What the writer would ask, of the table as it is. */
  async #guard(
    changes: CountedChanges,
    { emptied = 0, deleted }: Applied,
    all: readonly CountedChanges[],
  ): Promise<void> {
    const { connection, table, guarded, truncate, shape } = changes.plan;
    const settings = this.#request.connections[connection];
    const force = this.#request.force ?? false;
    if (settings?.kind === 'file') {
      this.notUndoable ??= `it writes the file ${table.name}`;
      return void (await new FileWriter(new Folder(connection, settings), rowsInFile).admit(
        changes,
        force,
      ));
    }
    if (shape.planned) {
      this.notUndoable ??= await this.#budget.obstacleTo(undefined, changes);
      return;
    }
    const emptiedTables = all.flatMap(({ plan }) =>
      plan.truncate && plan.connection === connection ? plan.table : [],
    );
    await this.#readers.with(connection, async (reader) => {
      this.notUndoable ??= await this.#budget.obstacleTo(reader, changes);
      if (truncate) await refuseCascade(reader, changes, emptiedTables);
      if (!guarded || force) return;
      guardEmptying(changes, emptied);
      await guardDeleting(reader, changes, deleted - emptied, false);
      await guardRetiring(reader, changes);
    });
  }
}

function approximations(open: OpenLoad): string[] {
  const { analysis } = open;
  const sideEffect = sideEffectOf(open);
  return [
    ...(sideEffect ? [`A plan runs none of your SQL, and ${sideEffect}.`] : []),
    ...targetsOf(analysis)
      .filter(hasOverride)
      .map(({ name }) => `Only the database can tell what the update override of ${name} does.`),
    ...unseenWrites(analysis, new Set(analysis.nodes.keys()), true),
  ];
}

/** Computes a mapping over all its rows, and saves what a run would write. Takes no lock, and writes to no target. */
export async function planMapping(
  request: PlanRequest,
  observer: RunObserver = {},
): Promise<PlannedLoad> {
  const [phases, readers] = [new PhaseClock(observer.onProgress), new Readers(request)];
  const draft = join(request.scratch, 'plan');
  const engines = new Engines({ request, readers });
  const stages = new Stages({
    engines,
    request: { ...request, rejectPrefix: join(draft, REJECTS) },
    phases,
    readers,
  });
  let open: OpenLoad | undefined;
  const soFar = (): TaskReport => ({
    ...blankLoad(request),
    ...open?.known,
    ...stages.soFar(),
    rejectFile: stages.soFar().rejectFile && join(request.folder, `${REJECTS}.jsonl`),
    ...phases.times(),
  });
  try {
    phases.enter('reading');
    await refuseAppendingAgain(request, { readers });
    if (await new PendingLoads(request).unfinished({ readers }))
      throw new RowloomError('unfinished-load', UNFINISHED);
    open = await openLoad(request, variantsOf(request), { readers });
    engines.choose(open);
    const { analysis, saved, load } = open;
    const [sequences, planning] = [
      new Sequences(savedNameOf(load), request, readers),
      new Planning(request, open, readers, phases),
    ];
    await stages.load(analysis, sequences, planning);
    const { state, shown } = saved.settle(analysis, stages.measures);
    const report = {
      ...soFar(),
      ...stages.outcome(),
      ...shown,
      notUndoable: sideEffectOf(open) ?? planning.notUndoable,
    };
    const targets = targetsOf(analysis);
    const plan: SavedPlan = {
      state,
      mark: newMark(),
      sequences: sequences.ends(),
      sequenceStarts: sequences.starts,
      targets,
      places: placesOf(targets, request),
      stages: planning.files.stages,
      fingerprints: planning.fingerprints,
      shown: planning.shown,
      report,
    };
    publish(draft, request.folder, plan);
    return { report, approximate: approximations(open) };
  } catch (error) {
    const report = {
      ...soFar(),
      status: 'failed',
      error: toDiagnostic(explainNoRoom(error, request.scratch)),
    } as const;
    if (report.rejectFile) publish(draft, request.folder, {});
    return { report, approximate: open ? approximations(open) : [] };
  } finally {
    await Promise.all([readers.close(), stages.close(), engines.close()]);
  }
}
