import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { onTestFinished } from 'vitest';

/** Stands between Rowloom and a throwaway server, and can drop a connection. */
export async function proxyFor({ url }) {
  const address = new URL(url);
  const { hostname, port } = address;
  const sockets = new Set();
  let armed: { from: string; text: string } | undefined;

  const relay = (from, input, output) => {
    sockets.add(input);
    input.on('error', () => output.destroy()).on('end', () => output.end());
    input.on('data', (chunk) => {
      if (output.writableEnded) return;
      if (armed?.from === 'answer' && from === 'client' && chunk.includes(armed.text))
        armed = { from: 'server', text: '' };
      const at = armed?.from === from ? chunk.indexOf(armed.text) : -1;
      if (at < 0) return void output.write(chunk);
      // An orderly end is the harder one to tell from the end of the rows.
      output.end(chunk.subarray(0, at));
      input.end();
      armed = undefined;
    });
  };
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    const database = connect({ host: hostname, port: Number(port), noDelay: true });
    relay('client', client, database);
    relay('server', database, client);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });

  address.port = String(server.address().port);
  return {
    url: address.href,
    /** Drops the next connection on which `client` or `server` sends a text, just before that, or before the `answer` to it. */
    dropAt(from, text) {
      armed = { from, text };
    },
  };
}
