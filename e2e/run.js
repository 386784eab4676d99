// Runs one of the TypeScript programs in this folder, which Node 20 cannot do by itself.
import { resolve } from 'node:path';
import { createServer } from 'vite';

// It stays open, since a program may import more as it goes.
const vite = await createServer({
  configFile: false,
  server: { middlewareMode: true, ws: false, watch: null },
  optimizeDeps: { noDiscovery: true },
});
try {
  await (await vite.ssrLoadModule(resolve(process.argv[2]))).main(process.argv.slice(3));
} finally {
  await vite.close();
}
