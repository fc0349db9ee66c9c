import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { defineConfig } from '@playwright/test';

const chromiumOnPath = (process.env.PATH ?? '')
  .split(delimiter)
  .map((folder) => join(folder, 'chromium'))
  .find(existsSync);

// These only end a hang. Software WebGL on a busy machine can take seconds over a frame.
const TIMEOUT = 120_000;

export const LAUNCH_OPTIONS = {
  executablePath: process.env.CHROMIUM || chromiumOnPath,
  // The last keeps V8 from optimising ONNX Runtime's start-up code, which runs once a test.
  args: ['--enable-unsafe-swiftshader', '--disable-quic', '--js-flags=--wasm-tiering-budget=300000000'],
};

export default defineConfig({
  testDir: 'tests/site',
  globalSetup: join(import.meta.dirname, 'tests/site/support/build.ts'),
  workers: 1,
  reporter: 'list',
  timeout: 3 * TIMEOUT,
  expect: { timeout: TIMEOUT },
  use: {
    viewport: { width: 1000, height: 640 },
    // A quarter of the pixels for software WebGL to draw. Tests that read pixels ask for them all.
    deviceScaleFactor: 0.5,
    // The character then stands still, and software WebGL draws only when a test changes something.
    reducedMotion: 'reduce',
    // It would fetch the whole release for each test, and hide requests from routes.
    serviceWorkers: 'block',
    launchOptions: LAUNCH_OPTIONS,
  },
});
