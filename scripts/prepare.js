// npm runs `prepare` before every `npx marrow` in a checkout too, where a rebuild would only cost time.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const isBuilt =
  process.env.MARROW_IS_BUILT || (process.env.npm_command === 'exec' && existsSync('dist/lib/cli.js'));
if (!isBuilt) {
  // Standard output may be `npm pack`'s, which scripts read. The bundlers' lists matter only on failure.
  console.error('Building Marrow…');
  const { status, stdout, stderr } = spawnSync('npm run --silent build', { shell: true, encoding: 'utf8' });
  if (status !== 0) {
    console.error(stdout, stderr);
    process.exitCode = 1;
  }
}
