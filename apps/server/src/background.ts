import { AUDITED } from '@rowloom/mapping';
import { type ActiveRun, prune, Scheduler } from '@rowloom/runtime';
import { record, type Services } from './services.ts';

const PRUNE_EVERY = 3_600_000;

/** Tells the logs and the metrics of a run that this server has started. */
export async function followRun(services: Services, run: ActiveRun): Promise<void> {
  const { log, metrics, environments } = services;
  // The caller is told of a run that never began.
  if (
    !(await run.recorded.then(
      () => true,
      () => false,
    ))
  )
    return;
  const { runId, kind, name, trigger, user, environment, isQueued } = run.report;
  const facts = { runId, kind, name, trigger, user, environment };
  log.info(facts, isQueued ? 'run queued' : 'run started');
  if (trigger === 'schedule')
    await record(services, {
      user: 'Rowloom',
      via: trigger,
      ...AUDITED.ran({ kind, name, runId }),
      environment,
    });
  try {
    const report = await run.finished;
    const { status, read, inserted, updated, deleted, rejected } = report;
    metrics.noteRun(report, environment ?? environments.served.workspace.project.environment);
    // Its error is left to the history, since that may quote a row.
    log.info({ ...facts, status, read, inserted, updated, deleted, rejected }, 'run ended');
  } catch (err) {
    log.error({ ...facts, err }, 'The end of a run was not recorded.');
  }
}

/** Follows the schedules, and removes what is no longer to be kept. Returns what stops that. */
export function startBackground({ environments, audit, log }: Services): () => Promise<void> {
  const { workspace, monitor } = environments.served;
  const scheduler = new Scheduler(workspace, monitor, (message) => log.warn(message));
  const tidy = (): Promise<void> =>
    prune(workspace.project, audit).then(
      (pruned) => log[Object.values(pruned).some(Boolean) ? 'info' : 'debug'](pruned, 'pruned'),
      (err) => log.error({ err }, 'Old runs were not removed.'),
    );
  let tidying = tidy();
  const timer = setInterval(() => {
    tidying = tidying.then(tidy);
  }, PRUNE_EVERY);
  scheduler.start();
  return async () => {
    clearInterval(timer);
    await Promise.all([scheduler.stop(), tidying]);
  };
}
