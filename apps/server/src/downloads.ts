import { pipeline } from 'node:stream/promises';
import { ENVIRONMENT_HEADER } from '@rowloom/mapping';
import type { OpenEnvironments } from '@rowloom/runtime';
import { RowloomError } from '@rowloom/values';
import type { RequestHandler } from 'express';
import { hasToken } from './access.ts';

/** All the rejects of a task of a run or a plan. They can be too many for a procedure's answer. */
export function rejectsAsCsv(
  environments: OpenEnvironments,
  token: string,
): RequestHandler<{ id: string; task: string }> {
  return async (request, response) => {
    if (!hasToken(request, token)) return void response.sendStatus(401);
    const { monitor } = environments.get(request.get(ENVIRONMENT_HEADER));
    const rejects = await monitor.rejects(request.params.id, request.params.task).catch((error) => {
      if (!(error instanceof RowloomError)) throw error;
      response.status(404).type('text').send(error.message);
    });
    if (rejects) await pipeline(await rejects.csv(), response.attachment('rejects.csv'));
  };
}
