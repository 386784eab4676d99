// Installs and builds whatever is out of date. It runs before any dependency is there.
import { execSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';

const env = { ...process.env, TURBO_TELEMETRY_DISABLED: '1', ROWLOOM_SETTING_UP: '1' };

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

// The install below calls `prepare`, and so this script, again.
if (!process.env.ROWLOOM_SETTING_UP) {
  // During a global install from git, npm passes its own flags down and leaves the build tools out.
  if (!isInstalled())
    run('npm ci --include=dev --global=false --install-links=false --no-audit --no-fund');
  run('npm run --silent build');
}
