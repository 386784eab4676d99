import { readFileSync } from 'node:fs';
import { defineConfig } from 'vite';

const root = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));

// Everything is bundled but the root package's dependencies, which are native or seldom loaded.
export default defineConfig({
  define: { ROWLOOM_VERSION: JSON.stringify(root.version) },
  ssr: {
    noExternal: true,
    external: Object.keys(root.dependencies),
    // The main file of jsonc-parser is a UMD module, whose imports a bundler cannot follow.
    resolve: { mainFields: ['module', 'main'] },
  },
  build: {
    ssr: true,
    target: 'node20',
    rolldownOptions: {
      // knex would load these drivers for dialects that Rowloom never asks for.
      external: ['mariadb/callback', 'mysql', 'sqlite3', 'pg-query-stream', 'pg-native'],
      input: { main: 'src/main.ts', worker: 'src/worker.ts' },
      output: { chunkFileNames: '[name]-[hash].js' },
      transform: { define: { __filename: 'import.meta.filename' } },
    },
  },
});
