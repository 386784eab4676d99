import { setTimeout } from 'node:timers/promises';
import { isSameContent, itemNameSchema, type RunSummary } from '@rowloom/mapping';
import { findRunnable, type Monitor, type Workspace } from '@rowloom/runtime';
import { RowloomError } from '@rowloom/values';
import type { Request, Response } from 'express';
import { z } from 'zod';
import type { Context } from '../context.ts';
import { readJson } from '../request-body.ts';
import { appRouter } from '../router.ts';
import { choices } from '../routers/inputs.ts';
import { partOf, type RuledRoute } from './route.ts';

const MOST_KILOBYTES = 4096;
const LONGEST_WAIT = 300;
const LOOK_EVERY = 200;

const flag = z.boolean().optional();
/** A JSON number is taken as its text, unless it may have lost digits. */
const value = z.union([z.string(), z.null(), z.int().transform(String)], {
  error: 'A value is text, a whole number or null. Put a decimal in quotes',
});
const agreement = z.strictObject({ force: flag, confirm: flag });
const restartSchema = agreement.extend({ repeat: flag });
const startSchema = agreement.extend({
  name: itemNameSchema,
  ...choices.shape,
  parameters: z.record(z.string(), value).optional(),
});
const query = z.strictObject({
  env: z.string().optional(),
  wait: z.coerce.number().min(0).max(LONGEST_WAIT).optional(),
});
const listing = query.omit({ wait: true }).extend({
  name: itemNameSchema.optional(),
  limit: z.coerce.number().default(50),
  offset: z.coerce.number().optional(),
});
const keySchema = z.string().min(1).max(200, 'An Idempotency-Key has at most 200 characters');

type Procedures = ReturnType<typeof appRouter.createCaller>['runs'];

/** The procedures have the rules, and write the audit log. */
function proceduresFor(given: Context, env: string | undefined, confirm = false): Procedures {
  const environment = given.environments.get(env).workspace.project.environment;
  const context = { ...given, environment, confirmed: confirm ? environment : undefined };
  return appRouter.createCaller(context).runs;
}

function shown<Run extends RunSummary>({
  isQueued,
  requestKey: _key,
  isValuesOnly: _limit,
  ...run
}: Run): object {
  return { ...run, status: isQueued ? 'queued' : run.status, hasEnded: run.status !== 'running' };
}

async function answer(
  runs: Procedures,
  runId: string,
  wait = 0,
  response: Response,
): Promise<void> {
  const until = Date.now() + wait * 1000;
  let run = await runs.get({ runId });
  while (run.status === 'running' && Date.now() < until && !response.closed) {
    await setTimeout(LOOK_EVERY);
    run = await runs.get({ runId });
  }
  response.json(shown(run));
}

interface Start {
  readonly confirm?: boolean;
  begin(runs: Procedures, workspace: Workspace): Promise<RunSummary>;
  /** Whether a run is what the request asks for. */
  isAnswer(run: RunSummary, monitor: Monitor): boolean | Promise<boolean>;
}

/** A request that is sent again with its key gets the run that it started before. */
async function startOnce(
  request: Request,
  response: Response,
  context: Context,
  start: Start,
): Promise<void> {
  const { env, wait } = query.parse(request.query);
  const given = keySchema.optional().parse(request.get('idempotency-key'));
  const requestKey = given && `${context.caller.name} ${given}`;
  const runs = proceduresFor({ ...context, requestKey }, env, start.confirm);
  const { workspace, monitor } = context.environments.get(env);
  const { history } = await workspace.store();
  const earlier = async (): Promise<RunSummary | undefined> => {
    const runId = requestKey && (await history.startedBy(requestKey));
    const run = runId ? await runs.get({ runId }) : undefined;
    if (!run || (await start.isAnswer(run, monitor))) return run;
    throw new RowloomError(
      'conflict',
      `This Idempotency-Key started run ${runId}, with another request.`,
    );
  };
  const begin = async (): Promise<RunSummary> => {
    const run = await start.begin(runs, workspace);
    const place = env === undefined ? '' : `?${new URLSearchParams({ env })}`;
    response.status(201).location(`/v1/runs/${run.runId}${place}`);
    return run;
  };
  // Of two requests at once, the history takes the run of only one.
  const recover = async (error: unknown): Promise<RunSummary> => {
    const run = await earlier();
    if (!run) throw error;
    return run;
  };
  const run = (await earlier()) ?? (await begin().catch(recover));
  await answer(runs, run.runId, wait, response);
}

async function startRun(request: Request, response: Response, context: Context): Promise<void> {
  const { name, force, confirm, ...given } = startSchema.parse(
    await readJson(request, MOST_KILOBYTES),
  );
  const own = { ...given, full: given.full || undefined };
  await startOnce(request, response, context, {
    confirm,
    begin: (runs, workspace) =>
      runs.start({ ...findRunnable(workspace, name), force, choices: own }),
    isAnswer: (run) =>
      run.name === name && !run.restartOf && !run.planId && isSameContent(run.choices, own),
  });
}

async function restartRun(request: Request, response: Response, context: Context): Promise<void> {
  const { confirm, ...options } = restartSchema.parse(await readJson(request, MOST_KILOBYTES));
  const runId = partOf(request, 'runId');
  await startOnce(request, response, context, {
    confirm,
    begin: (runs) => runs.restart({ ...options, runId }),
    async isAnswer({ runId: started, restartOf, planId }, monitor) {
      const failed = await monitor.restartedFor(runId);
      // An apply that wrote nothing is restarted as another apply of its plan.
      const isReapplied = planId !== undefined && planId === failed.planId && started !== runId;
      return restartOf === failed.runId || isReapplied;
    },
  });
}

/** What needs more than this is refused by its procedure. */
const viewer = { role: 'viewer' } as const;

/** The documented interface for schedulers. */
export const RUN_ROUTES: readonly RuledRoute[] = [
  { method: 'post', path: '/v1/runs', rule: viewer, handle: startRun },
  {
    method: 'get',
    path: '/v1/runs',
    rule: viewer,
    async handle(request, response, context) {
      const { env, name, ...page } = listing.parse(request.query);
      const item = name && findRunnable(context.environments.get(env).workspace, name);
      const runs = await proceduresFor(context, env).list({
        ...page,
        ...(item && { [item.kind]: name }),
      });
      response.json({ runs: runs.map(shown) });
    },
  },
  {
    method: 'get',
    path: '/v1/runs/:runId',
    rule: viewer,
    async handle(request, response, context) {
      const { env, wait } = query.parse(request.query);
      await answer(proceduresFor(context, env), partOf(request, 'runId'), wait, response);
    },
  },
  {
    method: 'post',
    path: '/v1/runs/:runId/cancel',
    rule: viewer,
    async handle(request, response, context) {
      const { env, wait } = query.parse(request.query);
      const [runs, runId] = [proceduresFor(context, env), partOf(request, 'runId')];
      await runs.cancel({ runId });
      await answer(runs, runId, wait, response);
    },
  },
  { method: 'post', path: '/v1/runs/:runId/restart', rule: viewer, handle: restartRun },
];
