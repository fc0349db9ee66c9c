import { execSync } from 'node:child_process';

/** The tests drive the built page, so it must not be stale. */
export default function build(): void {
  if (!process.env.MARROW_IS_BUILT)
    execSync('npm run --silent build', { stdio: ['ignore', 'ignore', 'inherit'] });
}
