// Installs and builds whatever is out of date. It runs before any dependency is there.
import { execSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, statSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const env = { ...process.env, TURBO_TELEMETRY_DISABLED: '1', ROWLOOM_SETTING_UP: '1' };
/** npm passes the flags of an install down to the scripts that it runs. */
const HERE =
  '--global=false --location=project --prefix=. --install-links=false --no-audit --no-fund';

function run(command) {
  try {
    // The output goes to standard error, where it cannot mix with that of `npm pack --json`.
    execSync(command, { env, stdio: ['ignore', 2, 2] });
  } catch (error) {
    process.exit(error.status ?? 1);
  }
}

function isInstalled() {
  if (!existsSync('node_modules/turbo')) return false;
  // As npm's `prepare` step, this runs within an install that has not yet left its record.
  if (process.argv.includes('--prepare')) return true;
  const record = 'node_modules/.package-lock.json';
  return existsSync(record) && statSync(record).mtimeMs >= statSync('package-lock.json').mtimeMs;
}

/**
 * To build a package from git, npm installs its clone. With --global, that puts a link to the clone in the place
 * of the package, and the clone is then deleted. So the place is made a folder again. Nothing is being unpacked
 * into it meanwhile only because package.json has `bundleDependencies`: npm unpacks such a package first, and alone.
 */
function reclaimPlace() {
  if (!process.env._PACOTE_NO_PREPARE_) return;
  if (process.env.npm_config_global !== 'true' && process.env.npm_config_location !== 'global')
    return;
  const place = join(execSync('npm root --global', { encoding: 'utf8' }).trim(), 'rowloom');
  if (!lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  unlinkSync(place);
  mkdirSync(place);
}

// The install below calls `prepare`, and so this script, again.
if (!process.env.ROWLOOM_SETTING_UP) {
  reclaimPlace();
  if (!isInstalled()) run(`npm ci --include=dev ${HERE}`);
  run('npm run --silent build');
}
