/** The package as a user gets it: packed, and installed into an empty folder. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { test as base } from './fixtures.ts';

/** What the examples install beside Marrow, at the versions that this project pins. */
const HOSTS_OWN = ['three', '@babylonjs', 'vite'];

export const run = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();

export const test = base.extend<object, { installed: string }>({
  installed: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const folder = mkdtempSync(join(tmpdir(), 'marrow-'));
      writeFileSync(join(folder, 'package.json'), '{"type":"module"}');
      // The global set-up has just built it.
      const tarball = run('.', 'npm', 'pack', '--silent', '--ignore-scripts', '--pack-destination', folder);
      run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', `./${tarball}`);
      for (const name of HOSTS_OWN)
        symlinkSync(resolve('node_modules', name), join(folder, 'node_modules', name));
      await use(folder);
      rmSync(folder, { recursive: true });
    },
    { scope: 'worker', timeout: 300_000 },
  ],
});
