import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { defineConfig } from '@playwright/test';

const chromiumOnPath = (process.env.PATH ?? '')
  .split(delimiter)
  .map((folder) => join(folder, 'chromium'))
  .find(existsSync);

// These only end a hang. Software WebGL on a busy machine can take seconds over a frame.
const PATIENCE = 120_000;

export const LAUNCH_OPTIONS = {
  executablePath: process.env.CHROMIUM || chromiumOnPath,
  args: ['--enable-unsafe-swiftshader', '--disable-quic'],
};

export default defineConfig({
  testDir: 'tests/site',
  globalSetup: join(import.meta.dirname, 'tests/site/support/build.ts'),
  workers: 1,
  reporter: 'list',
  timeout: 3 * PATIENCE,
  expect: { timeout: PATIENCE },
  use: {
    viewport: { width: 1000, height: 640 },
    // The character then stands still, and software WebGL draws only when a test changes something.
    reducedMotion: 'reduce',
    // It would fetch the whole release for each test, and hide requests from routes.
    serviceWorkers: 'block',
    launchOptions: LAUNCH_OPTIONS,
  },
});
