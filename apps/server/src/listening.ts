import { once } from 'node:events';
import type { Server } from 'node:http';
import { BlockList, isIP, isIPv6 } from 'node:net';
import { hostname } from 'node:os';
import type { Workspace } from '@rowloom/runtime';
import { codeOf, messageOf, RowloomError } from '@rowloom/values';

export const OWN_MACHINE = '127.0.0.1';

const DEFAULT_PORT = 4780;
const PORT_STATE = 'server/port';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

/** Any other name may lead anywhere. */
export function isLoopback(host: string): boolean {
  return (
    host === 'localhost' || (isIP(host) > 0 && LOOPBACK.check(host, isIPv6(host) ? 'ipv6' : 'ipv4'))
  );
}

export function originOf(host: string, port: number): string {
  const name = ['0.0.0.0', '::'].includes(host) ? hostname() : host;
  return `http://${isIPv6(name) ? `[${name}]` : name}:${port}`;
}

async function bind(server: Server, host: string, port: number): Promise<number> {
  await once(server.listen(port, host), 'listening');
  const address = server.address();
  return typeof address === 'object' && address ? address.port : port;
}

/**
 * A browser keeps unsaved edits by address, so a project goes back to the port that it had.
 * @param mayMove whether any free port will do if that one is taken
 */
export async function listen(
  server: Server,
  workspace: Workspace,
  { host, port, mayMove }: { host: string; port?: number; mayMove: boolean },
): Promise<number> {
  const { state } = await workspace.store();
  const wanted = port ?? Number((await state.all())[PORT_STATE] ?? DEFAULT_PORT);
  const bound = await bind(server, host, wanted).catch((error) => {
    if (codeOf(error) !== 'EADDRINUSE')
      throw new RowloomError(
        'cannot-listen',
        `Rowloom cannot listen on ${host}: ${messageOf(error)}.`,
      );
    if (port === undefined && mayMove) return bind(server, host, 0);
    throw new RowloomError('port-taken', `Port ${wanted} is in use. Choose another with --port.`);
  });
  await state.save({ [PORT_STATE]: String(bound) });
  return bound;
}
