import {
  CONFIRMED_HEADER,
  ENVIRONMENT_HEADER,
  UNCONFIRMED,
  UNCONFIRMED_STATUS,
} from '@rowloom/mapping';
import { type OpenEnvironments, uploadFile } from '@rowloom/runtime';
import { RowloomError } from '@rowloom/values';
import type { RequestHandler } from 'express';
import { hasToken } from './access.ts';
import { requireConfirmation } from './confirmation.ts';

const STATUS_BY_CODE = new Map([
  ['file-exists', 409],
  ['too-large', 413],
  [UNCONFIRMED, UNCONFIRMED_STATUS],
]);

/** Takes a file into a folder connection. It can be too large for a procedure's input. */
export function fileUpload(
  environments: OpenEnvironments,
  token: string,
): RequestHandler<{ connection: string; name: string }> {
  return async (request, response) => {
    if (!hasToken(request, token)) return void response.sendStatus(401);
    try {
      const { workspace } = environments.get(request.get(ENVIRONMENT_HEADER));
      const { connection } = request.params;
      await requireConfirmation(workspace, { connection }, request.get(CONFIRMED_HEADER));
      await uploadFile(workspace, connection, {
        name: request.params.name,
        content: request,
        bytes: Number(request.headers['content-length'] ?? 0),
        replaces: request.query.replace === 'true',
      });
      response.sendStatus(204);
    } catch (error) {
      if (!(error instanceof RowloomError)) throw error;
      response
        .status(STATUS_BY_CODE.get(error.code) ?? 422)
        .type('text')
        .send(error.message);
    }
  };
}
