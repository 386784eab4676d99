import { pipeline } from 'node:stream/promises';
import { AUDITED } from '@rowloom/mapping';
import { newFolderOf, uploadFile } from '@rowloom/runtime';
import { requireRole } from '../access/caller.ts';
import { requireConfirmation } from '../access/confirmation.ts';
import { partOf, type RuledRoute } from './route.ts';

/** Takes a file into a folder connection. It can be too large for a procedure's input. */
export const upload: RuledRoute = {
  method: 'put',
  path: '/uploads/:connection/:name',
  rule: { role: 'designer', audit: AUDITED.uploaded },
  async handle(request, response, { environments, environment, confirmed, caller }) {
    const { workspace } = environments.get(environment);
    const connection = partOf(request, 'connection');
    if (connection === newFolderOf(workspace).name)
      requireRole(caller, 'administrator', 'add a connection');
    await requireConfirmation(workspace, { connection }, confirmed);
    await uploadFile(workspace, connection, {
      name: partOf(request, 'name'),
      content: request,
      bytes: Number(request.headers['content-length'] ?? 0),
      replaces: request.query.replace === 'true',
    });
    response.sendStatus(204);
  },
};

/** All the rejects of a task of a run or a plan. They can be too many for a procedure's answer. */
export const rejectsAsCsv: RuledRoute = {
  method: 'get',
  path: '/rejects/:id/:task',
  rule: { role: 'viewer' },
  async handle(request, response, { environments, environment }) {
    const { monitor } = environments.get(environment);
    const rejects = await monitor.rejects(partOf(request, 'id'), partOf(request, 'task'));
    await pipeline(await rejects.csv(), response.attachment('rejects.csv'));
  },
};
