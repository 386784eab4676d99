import { defineConfig } from '@playwright/test';
import { CHROMIUM } from '../packages/testing/src/programs.ts';

export default defineConfig({
  testMatch: '*.spec.ts',
  globalSetup: '../packages/testing/src/global-setup.ts',
  outputDir: '../test-results',
  reporter: [['list'], ['./fail-on-skip.ts']],
  forbidOnly: true,
  // One more than there are cores in CI, since tests also wait for timers and polls.
  workers: 3,
  fullyParallel: true,
  retries: 1,
  timeout: 180_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1700, height: 1000 },
    actionTimeout: 20_000,
    screenshot: 'only-on-failure',
    reducedMotion: 'reduce',
    launchOptions: {
      executablePath: CHROMIUM,
      // A page is closed before its optimised code has paid for itself.
      args: ['--disable-gpu', '--js-flags=--no-turbofan --no-maglev'],
    },
  },
});
