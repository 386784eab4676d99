import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ALL_DATABASES, COMMAND, SQLITE, temporaryFolder } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { DimensionLoad, start } from './dimension-load.ts';

const BYTES = 65_536;

/** Runs a program with a small disk on a folder, which no other process sees. Lists what it leaves there. */
function withSmallDisk(folder, options, ...program) {
  const script = `mount -t tmpfs -o ${options} none "$0" || exit 99; "$@"; ended=$?; ls -A "$0"; exit $ended`;
  return spawnSync('unshare', ['-rm', 'sh', '-c', script, folder, ...program], {
    encoding: 'utf8',
  });
}

const CAN_MOUNT = withSmallDisk(temporaryFolder(), `size=${BYTES}`, 'true').status === 0;
const CAN_LIMIT = spawnSync('prlimit', ['--version']).status === 0;

function onSmallDisk({ root }, options) {
  const command = [process.execPath, COMMAND, 'run', 'load', '--json', '--project', root];
  return withSmallDisk(join(root, '.rowloom/scratch'), options, ...command);
}

/** Not every system lets a user mount a disk. */
const FAULTS = [
  CAN_MOUNT && ((site) => onSmallDisk(site, `size=${BYTES}`)),
  CAN_MOUNT && ((site) => onSmallDisk(site, 'nr_inodes=1')),
  CAN_MOUNT && ((site) => onSmallDisk(site, 'nr_inodes=2')),
  CAN_LIMIT && ((site) => start(site, 'load', { fileSize: BYTES }).finished),
].filter(Boolean);

for (const kind of ALL_DATABASES) {
  describe.skipIf(!kind.available || FAULTS.length === 0)(`a full disk, with ${kind.name}`, () => {
    test('fails the run, says what to do, and leaves no file', async () => {
      const load = await DimensionLoad.between(kind, kind);
      for (const fault of kind === SQLITE ? FAULTS : FAULTS.slice(0, 1)) {
        const { status, stdout } = await fault(load.site);
        const { error } = JSON.parse(stdout);
        expect(error).toMatch(/no room for the rows in .*scratch.* Free some space/);
        expect([status, await load.expectRecovery()]).toEqual([1, { left: 'old', error }]);
      }
    });
  });
}
