import {
  type Catalogue,
  changesLetterCase,
  type Obstacle,
  obstacleTo,
  type Plan,
} from '@rowloom/compiler';
import {
  PostgresWorkbench,
  type Workbench,
  type WriteSession,
  whyUnfit,
} from '@rowloom/connectors';
import {
  ENGINE_PLACES,
  type Engine,
  type EngineChoice,
  type TaskReport,
  targetsOf,
} from '@rowloom/mapping';
import { postgresEngine, trinoEngine, UNTRANSLATABLE } from '@rowloom/sql';
import { present, RowloomError } from '@rowloom/values';
import { connectorIn, type Environment } from '../environment.ts';
import type { Executor } from '../executor.ts';
import type { Variant } from '../load-start.ts';
import type { Readers } from '../readers.ts';
import { ClusterWork, type NamedCluster } from './cluster-work.ts';
import { letterCasesOf } from './letter-cases.ts';
import { usesPostgres, whyNotInside, whyNotOnCluster, whyNotTwice } from './placement.ts';
import { RemoteStore } from './remote-store.ts';

export interface EngineRequest extends Environment {
  /** `auto` when absent. */
  readonly engine?: EngineChoice;
  /** The project's connection to Trino. */
  readonly cluster?: NamedCluster;
  /** What the database has failed on in a first try. */
  readonly whyEmbedded?: Obstacle;
}

interface Parts {
  readonly request: EngineRequest;
  readonly readers: Readers;
  /** The transaction of a run. A plan has none. */
  readonly sessionOf?: (connection: string) => WriteSession | undefined;
}

const FOR_A_PLAN = { message: 'A plan shows its rows, and so fetches them in any case.' };

/** Chooses the engine of a load, and holds what that needs while the load lasts. */
export class Engines {
  readonly #parts: Parts;
  readonly #choice: EngineChoice;
  #engine: Engine | undefined;
  #whyEmbedded: Obstacle | undefined;
  #variant: Variant | undefined;
  #ownSession: WriteSession | undefined;
  #inside: PostgresWorkbench | undefined;
  #onCluster: ClusterWork | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#choice = parts.request.engine ?? 'auto';
  }

  get report(): Pick<TaskReport, 'engine' | 'whyEmbedded'> {
    return { engine: this.#engine, whyEmbedded: this.#whyEmbedded };
  }

  /** The database of the targets, if another engine computes. */
  get inside(): PostgresWorkbench {
    return present(this.#inside);
  }

  get onCluster(): ClusterWork | undefined {
    return this.#onCluster;
  }

  /** Goes by where the tables are. */
  choose(variant: Variant): void {
    const { request, sessionOf } = this.#parts;
    this.#variant = variant;
    const likely = usesPostgres(variant, request) ? 'database' : 'embedded';
    this.#engine = this.#choice === 'auto' ? likely : this.#choice;
    if (this.#engine === 'trino') this.#giveUp(whyNotOnCluster(variant, request));
    if (this.#engine === 'database') this.#giveUp(whyNotInside(variant, request));
    if (this.#engine === 'database' && this.#choice === 'auto')
      this.#giveUp(sessionOf ? (request.whyEmbedded ?? whyNotTwice(variant)) : FOR_A_PLAN);
  }

  /** Where a stage is to be computed. Undefined for the embedded engine. */
  async storeFor(
    plan: Plan,
    catalogue: Catalogue,
    executor: Executor,
  ): Promise<RemoteStore | undefined> {
    if (this.#isEmbedded) return undefined;
    const isTrino = this.#engine === 'trino';
    this.#giveUp(obstacleTo(plan, isTrino ? trinoEngine() : postgresEngine()));
    if (this.#isEmbedded) return undefined;
    const session = await this.#session();
    this.#giveUp(await whyUnfit(session, plan.stage.changeSets));
    if (this.#isEmbedded) return undefined;
    this.#inside ??= new PostgresWorkbench(session);
    const bench: Workbench = isTrino ? await this.#cluster(plan, catalogue) : this.#inside;
    const cases = changesLetterCase(plan) ? await letterCasesOf(executor) : undefined;
    return new RemoteStore(bench, plan.stage, cases);
  }

  /** Why the embedded engine is to try a load again, if one inside the database has failed with this. */
  fallbackFor(error: unknown): Obstacle | undefined {
    const isOwn = error instanceof RowloomError && error.code === UNTRANSLATABLE;
    if (!isOwn || this.#choice !== 'auto' || this.#engine !== 'database') return undefined;
    return { node: error.place.node, message: error.message };
  }

  /** The writers must have ended. */
  async close(): Promise<void> {
    await this.#ownSession?.close();
    await this.#onCluster?.close();
  }

  get #isEmbedded(): boolean {
    return this.#engine === 'embedded';
  }

  get #home(): string {
    return present(targetsOf(present(this.#variant).analysis)[0]).connection;
  }

  #giveUp(obstacle: Obstacle | undefined): void {
    if (!obstacle) return;
    if (this.#choice !== 'auto') {
      this.#engine = undefined;
      const message = `The mapping cannot be computed ${ENGINE_PLACES[this.#choice]}. ${obstacle.message}`;
      throw new RowloomError(UNTRANSLATABLE, message, { node: obstacle.node });
    }
    this.#engine = 'embedded';
    this.#whyEmbedded = obstacle;
  }

  async #session(): Promise<WriteSession> {
    const { request, sessionOf } = this.#parts;
    if (sessionOf) return present(sessionOf(this.#home));
    if (!this.#ownSession) {
      this.#ownSession = await connectorIn(request, this.#home).openWriter(false);
      await this.#ownSession.begin();
    }
    return this.#ownSession;
  }

  async #cluster(plan: Plan, catalogue: Catalogue): Promise<Workbench> {
    const { request, readers } = this.#parts;
    this.#onCluster ??= await ClusterWork.open(
      present(request.cluster),
      this.#home,
      this.inside.session,
    );
    this.#giveUp(await this.#onCluster.admit(plan.stage.reads, catalogue, readers));
    return this.#onCluster.bench;
  }
}
