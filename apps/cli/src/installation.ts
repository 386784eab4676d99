import { fileURLToPath } from 'node:url';
import type { Installation } from '@rowloom/runtime';

/** The built files all lie in `apps/cli/dist`, in a checkout and in the package alike. */
function shipped(path: string): string {
  return fileURLToPath(new URL(path, import.meta.url));
}

export const INSTALLATION: Installation = {
  worker: shipped('./worker.js'),
  demo: shipped('../../../examples/demo'),
};

export const DESIGNER: string = shipped('../../web/dist');
