import { setTimeout } from 'node:timers/promises';
import { isSameContent, itemNameSchema, type RunSummary } from '@rowloom/mapping';
import { findRunnable } from '@rowloom/runtime';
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
const start = agreement.extend({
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
const requestKey = z.string().min(1).max(200, 'An Idempotency-Key has at most 200 characters');

type Procedures = ReturnType<typeof appRouter.createCaller>['runs'];

/** The procedures have the rules, and write the audit log. */
function proceduresFor(given: Context, env: string | undefined, confirm = false): Procedures {
  const environment = given.environments.get(env).workspace.project.environment;
  const context = { ...given, environment, confirmed: confirm ? environment : undefined };
  return appRouter.createCaller(context).runs;
}

function shown<Run extends RunSummary>({ isQueued, requestKey: _, ...run }: Run): object {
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

function created(response: Response, runId: string, env: string | undefined): Response {
  const query = env === undefined ? '' : `?${new URLSearchParams({ env })}`;
  return response.status(201).location(`/v1/runs/${runId}${query}`);
}

/** Requests with one key take turns, so that the second finds the run of the first. */
const STARTING = new Map<string, Promise<unknown>>();

async function inTurn<Result>(
  key: string | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  if (key === undefined) return work();
  const own = (STARTING.get(key) ?? Promise.resolve()).then(work, work);
  STARTING.set(key, own);
  return own.finally(() => STARTING.get(key) === own && STARTING.delete(key));
}

async function startRun(request: Request, response: Response, given: Context): Promise<void> {
  const { env, wait } = query.parse(request.query);
  const { name, force, confirm, ...own } = start.parse(await readJson(request, MOST_KILOBYTES));
  const key = requestKey.optional().parse(request.get('idempotency-key'));
  const scoped = key && `${given.caller.name} ${key}`;
  const runs = proceduresFor({ ...given, requestKey: scoped }, env, confirm);
  const { workspace } = given.environments.get(env);
  const runId = await inTurn(scoped, async () => {
    const earlier = scoped && (await (await workspace.store()).history.startedBy(scoped));
    if (earlier) return sameRun(await runs.get({ runId: earlier }), name, own);
    const run = await runs.start({ ...findRunnable(workspace, name), force, choices: own });
    created(response, run.runId, env);
    return run.runId;
  });
  await answer(runs, runId, wait, response);
}

function sameRun(run: RunSummary, name: string, own: RunSummary['choices']): string {
  if (run.name === name && isSameContent(run.choices, own)) return run.runId;
  const message = `This Idempotency-Key started run ${run.runId}, with another request.`;
  throw new RowloomError('conflict', message);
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
  {
    method: 'post',
    path: '/v1/runs/:runId/restart',
    rule: viewer,
    async handle(request, response, context) {
      const { env, wait } = query.parse(request.query);
      const body = await readJson(request, MOST_KILOBYTES);
      const { confirm, ...options } = agreement.extend({ repeat: flag }).parse(body);
      const runs = proceduresFor(context, env, confirm);
      const { runId } = await runs.restart({ ...options, runId: partOf(request, 'runId') });
      await answer(runs, runId, wait, created(response, runId, env));
    },
  },
];
