import { send } from '../api.ts';

export async function sendJson(method: string, path: string, body: object = {}): Promise<void> {
  await send(path, {
    method,
    body: JSON.stringify(body),
    headers: { 'content-type': 'application/json' },
  });
}
