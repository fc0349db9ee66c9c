import { execSync } from 'node:child_process';

export default function build(): void {
  if (!process.env.MARROW_IS_BUILT) execSync('npm run --silent build:library');
}
