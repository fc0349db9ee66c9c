// npm runs `prepare` before every `npx marrow` in a checkout too, where a rebuild would only cost time.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (process.env.npm_command !== 'exec' || !existsSync('dist/lib/cli.js')) {
  // Standard output may be `npm pack`'s, which scripts read.
  execSync('npm run --silent build', { stdio: ['ignore', process.stderr, process.stderr] });
}
