// Runs one of the TypeScript programs in this folder, which Node 20 cannot do by itself.
import { resolve } from 'node:path';
import { runnerImport } from 'vite';

const { module } = await runnerImport(resolve(process.argv[2]));
await module.main(process.argv.slice(3));
