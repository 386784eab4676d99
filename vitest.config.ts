import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

/** `.ci/run` installs every program that a suite needs, so there a skip means that something is wrong. */
const failOnSkip = {
  onTestRunEnd(modules) {
    const skipped = modules.flatMap((module) => [...module.children.allTests('skipped')]);
    const suites = new Set(skipped.map((test) => test.fullName.split(' > ')[0]));
    for (const suite of suites) console.log(`Skipped: ${suite}`);
    if (suites.size > 0 && process.env.ROWLOOM_TEST_NO_SKIPS) process.exitCode = 1;
  },
};

/** Files that start servers and processes take longest. Were they last, one core would wait for the other. */
const SLOW_FIRST = [
  /trino|e2e.package/,
  /faults|public-exports/,
  /apps.cli|runtime.test/,
  /engine.test/,
  /./,
];

class SlowFirst extends BaseSequencer {
  async sort(files) {
    const rankOf = ({ moduleId }) => SLOW_FIRST.findIndex((pattern) => pattern.test(moduleId));
    return (await super.sort(files)).sort((a, b) => rankOf(a) - rankOf(b));
  }
}

export default defineConfig({
  test: {
    include: ['{apps,packages}/*/test/**/*.test.ts', 'e2e/*.test.ts'],
    globalSetup: 'packages/testing/src/global-setup.ts',
    reporters: ['default', failOnSkip],
    testTimeout: 90_000,
    hookTimeout: 60_000,
    teardownTimeout: 3000,
    // One more than there are cores in CI, since tests also wait for locks and processes.
    maxWorkers: 3,
    isolate: false,
    sequence: { sequencer: SlowFirst },
    // Far from UTC, and not by whole hours, so that any use of the host's zone shows.
    env: { TZ: 'Asia/Kathmandu' },
  },
});
